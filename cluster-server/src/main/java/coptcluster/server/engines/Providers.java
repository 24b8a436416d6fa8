package coptcluster.server.engines;

import coptcluster.engine.copt.CoptSolver;
import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.scip.ScipLoader;
import coptcluster.engine.scip.ScipSolver;
import coptcluster.server.worker.WorkerPool;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** The solvers that a node can serve. A new one is added here. */
public final class Providers {
  /**
   * What a provider has to work with.
   *
   * @param installed the solver's folder under {@code DataFolder}, which need not exist
   * @param copies a private folder for copies of libraries, which is emptied at each start
   */
  record Site(EngineSettings settings, Path installed, Path copies, WorkerPool workers) {}

  /** A solver, by the name that clients ask for. */
  record Entry(String name, Function<Site, EngineProvider> create) {}

  static final List<Entry> ALL =
      List.of(
          new Entry(CoptSolver.NAME, CoptProvider::new),
          new Entry(HighsSolver.NAME, HighsProvider::new),
          new Entry(
              ScipSolver.VERSION.name(),
              site -> new BundledProvider("SCIP", ScipLoader::bundled, site.workers())));

  /** The free solvers, in the order in which a worker turns to them for a check or a fallback. */
  static final List<String> PEERS = List.of(ScipSolver.VERSION.name(), HighsSolver.NAME);

  private Providers() {}

  /** Each is also the name of the folder under {@code DataFolder} for installed versions. */
  public static List<String> names() {
    return ALL.stream().map(Entry::name).toList();
  }
}
