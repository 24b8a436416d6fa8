package coptcluster.server.tree;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.server.config.AtomicFiles;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the roster over a restart, so that a node which does not come back is missed. */
final class RosterFile {
  private static final Logger LOG = LoggerFactory.getLogger(RosterFile.class);

  record Stored(
      @JsonSetter(nulls = Nulls.FAIL, contentNulls = Nulls.FAIL) List<String> route,
      @JsonSetter(nulls = Nulls.FAIL) String address,
      Member.@Nullable Loss loss) {
    Stored {
      if (route.isEmpty()) {
        throw new IllegalArgumentException("a node has no route");
      }
    }
  }

  record Content(@JsonSetter(nulls = Nulls.FAIL, contentNulls = Nulls.FAIL) List<Stored> nodes) {}

  private final Path path;
  private final Executor blocking;
  private final Roster roster;
  private final AtomicBoolean due = new AtomicBoolean();

  RosterFile(Path dataFolder, Executor blocking) {
    this.path = dataFolder.resolve("nodes.json");
    this.blocking = blocking;
    roster =
        new Roster(
            () -> NANOSECONDS.toMillis(System.nanoTime()), InstantSource.system(), this::writeSoon);
    if (Files.exists(path)) {
      read().forEach(node -> roster.recall(node.route, node.address, node.loss));
    }
  }

  Roster roster() {
    return roster;
  }

  /** No job depends on the file, so damage to it is no reason to refuse the start. */
  private List<Stored> read() {
    try {
      Content content =
          new ObjectMapper()
              .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(path.toFile(), Content.class);
      return content == null ? List.of() : content.nodes;
    } catch (IOException e) {
      LOG.warn("cannot read {}, so nodes that stay away will not be shown as lost", path);
      return List.of();
    }
  }

  private void writeSoon() {
    if (!due.getAndSet(true)) {
      blocking.execute(this::write);
    }
  }

  /** Writes what has changed. It blocks. */
  synchronized void write() {
    if (!due.getAndSet(false)) {
      return;
    }
    List<Stored> nodes =
        roster.members().stream()
            .filter(member -> member.loss() != null || !member.temporary())
            .map(member -> new Stored(member.route(), member.address(), member.loss()))
            .toList();
    try {
      AtomicFiles.replace(path, new ObjectMapper().writeValueAsBytes(new Content(nodes)));
    } catch (IOException e) {
      LOG.warn("cannot write {}: {}", path, Failures.describe(e));
    }
  }
}
