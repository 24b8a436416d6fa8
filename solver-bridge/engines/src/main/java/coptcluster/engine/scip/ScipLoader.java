package coptcluster.engine.scip;

import static java.util.Objects.requireNonNull;

import coptcluster.engine.Solver;
import coptcluster.engine.SolverLoader;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.common.BundledLibrary;
import java.nio.file.Path;
import java.util.Map;

/** Makes the bundled SCIP. */
public final class ScipLoader implements SolverLoader {
  private static final String FOLDER = "folder";

  /** See {@link ScipSolver#ScipSolver(Path)}. */
  public static SolverRecipe bundled(Path folder) {
    return SolverRecipe.of(ScipLoader.class, Map.of(FOLDER, folder.toString()));
  }

  @Override
  public void unpack(Map<String, String> settings) {
    BundledLibrary.SCIP.unpack(folder(settings));
  }

  @Override
  public Solver load(Map<String, String> settings) {
    return new ScipSolver(folder(settings));
  }

  private static Path folder(Map<String, String> settings) {
    return Path.of(requireNonNull(settings.get(FOLDER)));
  }
}
