package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.engine.catalogue.CoptCatalogue;
import coptcluster.engine.catalogue.Listing;
import coptcluster.engine.copt.CoptSolver;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.command.Reply;
import coptcluster.server.config.Folders;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Offering;
import coptcluster.server.worker.WorkerPool;
import coptcluster.settings.Notice;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The engines that this node can serve. Safe for many threads. */
public final class InstalledEngines implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InstalledEngines.class);
  private static final Duration SCAN_INTERVAL = Duration.ofSeconds(1);

  private final EngineSettings settings;
  private final Engine highs;
  private final Path copies;
  private final CoptPlacement placement;
  private final CoptCatalogue catalogue;
  private final ScheduledExecutorService scanner =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("engines", true));

  /** Also those whose folder has gone, since a session may have been granted one just before. */
  private final Map<EngineVersion, Engine> everListed = new ConcurrentHashMap<>();

  private final List<Routine> routines = new CopyOnWriteArrayList<>();

  private volatile @Nullable Engine spare;
  private volatile Listing listing = Listing.EMPTY;
  private volatile Runnable changeListener = () -> {};

  /** Looks at nothing until it is started. */
  public InstalledEngines(EngineSettings settings, Path dataFolder, WorkerPool workers) {
    this.settings = settings;
    highs = workers.highs();
    everListed.put(highs.version(), highs);
    copies = dataFolder.resolve("loaded");
    placement = new CoptPlacement(workers, settings.isolation());
    catalogue =
        new CoptCatalogue(
            dataFolder.resolve(CoptSolver.NAME),
            copies,
            settings.license()::current,
            placement,
            InstantSource.system());
  }

  /**
   * Starts what is installed, and returns what the administrator should know of it.
   *
   * @throws Refusal if libcopt refuses a configured licence
   */
  public List<Notice> start() {
    Folders.discard(copies);
    try {
      // The copies hold the licence, and on Windows they inherit who may read them.
      Folders.createPrivate(copies);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "cannot make the folder " + copies + ": " + e, e);
    }
    scan();
    Optional<Listing.Fault> failed = listing.failedLicense();
    if (failed.isPresent()) {
      throw new Refusal(ErrorCode.CONFIGURATION, failed.get().toString());
    }
    List<Notice> notices = new ArrayList<>(settings.license().notices());
    notices.addAll(EngineReport.notices(listing));
    if (!serves("")) {
      notices.add(
          Notice.warning(
              "the default engine, %s, is not available: only clients that name another are served"
                  .formatted(defaultEngine(listing))));
    }
    return notices;
  }

  /** Follows the folders from now on, and runs {@code onChange} when the offering has changed. */
  public void watch(Runnable onChange) {
    changeListener = onChange;
    routines.add(Routine.startOn(scanner, "engines", SCAN_INTERVAL, this::rescan));
  }

  /** Keeps a worker of the tree's default engine ready from now on, whichever that becomes. */
  public void keepSpare(Supplier<String> treeDefault) {
    chooseSpare(treeDefault.get());
    routines.add(
        Routine.startOn(
            scanner, "spare-worker", SCAN_INTERVAL, () -> chooseSpare(treeDefault.get())));
  }

  /** A node that lacks the default engine gets the jobs that name one of its own. */
  private void chooseSpare(String wanted) {
    List<EngineVersion> all = EngineReport.all(listing, highs.version());
    Engine chosen =
        engine(all.stream().filter(each -> each.matches(wanted)).findFirst().orElse(all.get(0)));
    if (!chosen.equals(spare)) {
      spare = chosen;
      chosen.keepSpare();
    }
  }

  /**
   * Says why this node cannot serve a request for {@code wanted}, if it knows more about that than
   * "not installed". A request that it can serve never waits for another version to start.
   */
  public Optional<Refusal> refreshAndCheck(String wanted) {
    boolean highsForWantOfCopt =
        wanted.isEmpty() && settings.defaultEngine().isEmpty() && !listing.hasFolders();
    if (highsForWantOfCopt || !serves(wanted)) {
      rescan();
    }
    Listing now = listing;
    String named = wanted.isEmpty() ? defaultEngine(now) : wanted;
    if (serves(wanted)) {
      return Optional.empty();
    }
    return now.faults().stream()
        .filter(fault -> folderVersion(fault).matches(named))
        .findFirst()
        .map(
            fault ->
                new Refusal(
                    ErrorCode.ENGINE_UNAVAILABLE,
                    "%s is installed but does not start: %s\npresent: %s"
                        .formatted(
                            folderVersion(fault),
                            fault.cause(),
                            EngineReport.all(now, highs.version()).stream()
                                .map(EngineVersion::toString)
                                .collect(Collectors.joining(", ")))));
  }

  private static EngineVersion folderVersion(Listing.Fault fault) {
    return new EngineVersion(CoptSolver.NAME, fault.folder().getFileName().toString());
  }

  private boolean serves(String wanted) {
    Listing now = listing;
    String named = wanted.isEmpty() ? defaultEngine(now) : wanted;
    return EngineReport.all(now, highs.version()).stream().anyMatch(each -> each.matches(named));
  }

  /** A COPT folder counts even when it is broken: nobody who installed COPT expects HiGHS. */
  private String defaultEngine(Listing now) {
    if (!settings.defaultEngine().isEmpty()) {
      return settings.defaultEngine();
    }
    return now.hasFolders() ? CoptSolver.NAME : highs.version().name();
  }

  private synchronized void rescan() {
    Listing before = listing;
    scan();
    if (!listing.equals(before)) {
      logChanges(before);
      changeListener.run();
    }
  }

  private void logChanges(Listing before) {
    List<Listing.Usable> started = new ArrayList<>(listing.versions());
    List<Listing.Fault> faults = new ArrayList<>(listing.faults());
    started.removeAll(before.versions());
    faults.removeAll(before.faults());
    for (Notice notice : EngineReport.notices(new Listing(started, faults))) {
      LOG.atLevel(notice.level() == Notice.Severity.INFO ? Level.INFO : Level.WARN)
          .log("{}", notice.text());
    }
  }

  private synchronized void scan() {
    try {
      Listing found = catalogue.scan();
      found.versions().forEach(copt -> everListed.put(copt.engine().version(), copt.engine()));
      listing = found;
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  /** The offering with the engines last seen, newest first, and the default. It never blocks. */
  public Offering describe(Offering offering) {
    Listing now = listing;
    // With no wish of its own, a root leaves the choice to what the nodes below have.
    boolean hasWish = !settings.defaultEngine().isEmpty() || now.hasFolders();
    return offering.withEngines(
        EngineReport.all(now, highs.version()), hasWish ? defaultEngine(now) : "");
  }

  /** An engine that {@link #describe} has listed. It never blocks. */
  public Engine engine(EngineVersion version) {
    return Objects.requireNonNull(everListed.get(version));
  }

  /** Adds the engines' lines and facts to {@code getinfo}. */
  public void addInfo(Reply reply, String treeDefault) {
    EngineReport.addInfo(reply, listing, highs.version(), treeDefault);
  }

  @Override
  public void close() {
    changeListener = () -> {};
    routines.forEach(Routine::close);
    // Also ends the trial of a library that a scan is waiting for.
    scanner.shutdownNow();
    placement.close();
    Folders.discard(copies);
  }
}
