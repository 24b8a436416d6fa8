package coptcluster.server.worker;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import coptcluster.engine.highs.HighsLoader;
import coptcluster.engine.local.TinyProblem;
import coptcluster.engine.scip.ScipLoader;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.Task;
import coptcluster.server.config.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * An archive of a worker's classes, which halves its start. The launcher names the file, in its
 * class cache, and runs {@link #main} in the background if the file is missing. A JVM ignores an
 * archive that was made for another Java or other jars.
 */
public final class WorkerArchive {
  private static final String FILE_PROPERTY = "coptcluster.workerArchive";

  private WorkerArchive() {}

  /**
   * The options for a worker that starts now.
   *
   * @param ours any file of the daemon's user
   */
  static List<String> options(Path ours) {
    String named = System.getProperty(FILE_PROPERTY, "");
    return !named.isEmpty() && isTrusted(Path.of(named), ours)
        ? List.of("-XX:SharedArchiveFile=" + named)
        : List.of();
  }

  /**
   * An archive is code. The cache, two levels above it, may have been cleared away since the
   * launcher looked, and made again by another user.
   */
  static boolean isTrusted(Path archive, Path ours) {
    try {
      Path cache = archive.resolveSibling("..").normalize();
      return Files.isDirectory(cache, NOFOLLOW_LINKS)
          && Files.getOwner(cache, NOFOLLOW_LINKS).equals(Files.getOwner(ours))
          && Files.isRegularFile(archive, NOFOLLOW_LINKS);
    } catch (IOException missing) {
      return false;
    }
  }

  /** Makes the archive that the argument names. It gets that name only once it is complete. */
  public static void main(String[] arguments) throws IOException {
    Path archive = Path.of(arguments[0]).toAbsolutePath();
    Path folder = Files.createTempDirectory(archive.getParent(), "");
    try {
      Path part = folder.resolve("part.jsa");
      rehearse(folder, List.of("-XX:ArchiveClassesAtExit=" + part));
      try (FileChannel written = FileChannel.open(part)) {
        written.force(true);
      }
      Files.move(part, archive, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Folders.discard(folder);
    }
  }

  private static void rehearse(Path folder, List<String> options) throws IOException {
    WorkerWire.Load load =
        FreeSolver.of(HighsLoader.bundled(folder)).load().toBuilder()
            .addPeers(FreeSolver.of(ScipLoader.bundled(folder)).load())
            .build();
    ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
    WorkerProcess worker = new WorkerProcess(folder, load, 1, timers, options);
    try {
      worker.awaitReady(() -> true);
      Rehearsal.run(
          worker,
          Task.of(
              Action.SOLVE, ProblemPacking.pack(TinyProblem.mip(), Hints.NONE), Parameters.NONE));
      if (!worker.exitsCleanly(WorkerPool.START_LIMIT)) {
        throw new IOException("the worker did not finish its archive");
      }
    } finally {
      worker.end();
      timers.shutdownNow();
    }
  }
}
