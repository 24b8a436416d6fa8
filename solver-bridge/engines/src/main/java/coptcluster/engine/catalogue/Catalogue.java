package coptcluster.engine.catalogue;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the folders {@code <root>/<version>}, each with a library of one solver. One thread at a
 * time.
 *
 * @param <V> a version that has started
 */
public final class Catalogue<V extends Listing.Usable> {
  /** A fault can pass with no change to the files, as when a licence server comes back. */
  static final Duration RETRY_INTERVAL = Duration.ofMinutes(1);

  /** Files that change within this time are still being copied, and are left to a later scan. */
  private static final Duration SETTLE_TIME = Duration.ofMillis(100);

  private record Attempt(Installation installation, Instant time, Listing.@Nullable Fault fault) {}

  private final Path root;
  private final Installer<V> installer;
  private final InstantSource clock;
  private final Map<Path, Attempt> attempts = new HashMap<>();
  private final Map<Path, V> usable = new HashMap<>();

  /** Nothing is read before the first scan. */
  public Catalogue(Path root, Installer<V> installer, InstantSource clock) {
    this.root = root;
    this.installer = installer;
    this.clock = clock;
  }

  /** Starts what is new or changed, which may take long. */
  public Listing<V> scan() throws InterruptedException {
    List<Installation> seen;
    List<Installation> settled;
    try {
      seen = installations();
      settled = seen;
      if (seen.stream().anyMatch(this::isDue)) {
        Thread.sleep(SETTLE_TIME.toMillis());
        settled = installations();
      }
    } catch (IOException | UncheckedIOException e) {
      String cause = "the folder cannot be read: " + e;
      return listing(List.of(new Listing.Fault(root, ErrorCode.ENGINE_UNAVAILABLE, cause)));
    }
    Set<Path> folders = seen.stream().map(Installation::folder).collect(Collectors.toSet());
    attempts.keySet().retainAll(folders);
    usable.keySet().retainAll(folders);
    List<Listing.Fault> faults = new ArrayList<>();
    for (Installation installation : seen) {
      if (settled.contains(installation) && isDue(installation)) {
        attempts.put(installation.folder(), attempt(installation));
      }
      Attempt latest = attempts.get(installation.folder());
      if (latest == null) {
        faults.add(fault(installation, ErrorCode.ENGINE_UNAVAILABLE, "it is still being copied"));
      } else if (latest.fault != null) {
        faults.add(latest.fault);
      }
    }
    return listing(faults);
  }

  private Listing<V> listing(List<Listing.Fault> faults) {
    Comparator<V> byAge =
        Comparator.comparing(version -> version.engine().version(), EngineVersion.BY_AGE);
    return new Listing<>(
        usable.values().stream().sorted(byAge.reversed()).toList(), List.copyOf(faults));
  }

  private List<Installation> installations() throws IOException {
    if (Files.notExists(root, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(root)) {
      return entries
          .filter(this::isMeantAsVersion)
          .sorted()
          .map(folder -> Installation.of(folder, installer))
          .toList();
    }
  }

  /** A library in the wrong place, or a dangling link, counts: it must be reported. */
  private boolean isMeantAsVersion(Path entry) {
    String name = entry.getFileName().toString();
    return !name.startsWith(".")
        && (!Files.isRegularFile(entry) || name.equals(installer.libraryName()));
  }

  private boolean isDue(Installation installation) {
    Attempt latest = attempts.get(installation.folder());
    return latest == null
        || !latest.installation.equals(installation)
        || (latest.fault != null && !clock.instant().isBefore(latest.time.plus(RETRY_INTERVAL)));
  }

  private Attempt attempt(Installation installation) throws InterruptedException {
    Listing.Fault fault = null;
    try {
      usable.put(installation.folder(), start(installation));
    } catch (Refusal e) {
      fault = fault(installation, e.code(), e.getMessage());
    } catch (IOException e) {
      fault = fault(installation, ErrorCode.STORAGE, "it cannot be copied and tried: " + e);
    }
    return new Attempt(installation, clock.instant(), fault);
  }

  private V start(Installation installation) throws IOException, InterruptedException {
    if (!Files.isRegularFile(installation.library())) {
      throw new Refusal(
          ErrorCode.ENGINE_UNAVAILABLE,
          "no library; it goes in " + root.resolve("VERSION").resolve(installer.libraryName()));
    }
    return installer.start(installation.library());
  }

  private static Listing.Fault fault(Installation installation, ErrorCode code, String cause) {
    return new Listing.Fault(installation.folder(), code, cause);
  }
}
