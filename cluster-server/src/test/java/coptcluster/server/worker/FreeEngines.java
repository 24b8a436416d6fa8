package coptcluster.server.worker;

import coptcluster.engine.Engine;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.highs.HighsLoader;
import coptcluster.engine.highs.HighsTrial;
import coptcluster.engine.scip.ScipLoader;
import java.nio.file.Path;
import java.util.List;

/** The free engines in workers, for tests. */
public final class FreeEngines {
  /**
   * Names a folder such as {@code DataFolder/highs/1.16.1}, to test that HiGHS in place of ours.
   */
  private static final String INSTALLED_HIGHS = "COPTCLUSTER_TEST_LIBHIGHS";

  private FreeEngines() {}

  static SolverRecipe highsRecipe(Path unpackTo) {
    String installed = System.getenv(INSTALLED_HIGHS);
    return installed == null
        ? HighsLoader.bundled(unpackTo)
        : HighsLoader.installed(
            Path.of(installed, HighsTrial.LIBRARY_NAME),
            Path.of(installed).getFileName().toString());
  }

  /** Gives the pool's workers the peers that a daemon's have. */
  public static void addPeers(WorkerPool pool) {
    Path folder = pool.libraryFolder();
    pool.setPeers(List.of(ScipLoader.bundled(folder), highsRecipe(folder)));
  }

  public static Engine scip(WorkerPool pool) {
    return pool.freeEngine(ScipLoader.bundled(pool.libraryFolder()));
  }

  public static Engine highs(WorkerPool pool) {
    return pool.freeEngine(highsRecipe(pool.libraryFolder()));
  }
}
