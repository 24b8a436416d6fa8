package coptcluster.engine.highs;

import static java.util.Objects.requireNonNull;

import coptcluster.engine.Solver;
import coptcluster.engine.SolverLoader;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.common.BundledLibrary;
import java.nio.file.Path;
import java.util.Map;

/** Makes a HiGHS solver, on the bundled library or on an installed one. */
public final class HighsLoader implements SolverLoader {
  private static final String FOLDER = "folder";
  private static final String LIBRARY = "library";
  private static final String VERSION = "version";

  /** See {@link HighsSolver#HighsSolver(Path)}. */
  public static SolverRecipe bundled(Path folder) {
    return SolverRecipe.of(HighsLoader.class, Map.of(FOLDER, folder.toString()));
  }

  /** See {@link HighsSolver#installed}. */
  public static SolverRecipe installed(Path library, String version) {
    return SolverRecipe.of(
        HighsLoader.class, Map.of(LIBRARY, library.toString(), VERSION, version));
  }

  @Override
  public void unpack(Map<String, String> settings) {
    String folder = settings.get(FOLDER);
    if (folder != null) {
      BundledLibrary.HIGHS.unpack(Path.of(folder));
    }
  }

  @Override
  public Solver load(Map<String, String> settings) {
    String folder = settings.get(FOLDER);
    return folder != null
        ? new HighsSolver(Path.of(folder))
        : HighsSolver.installed(
            Path.of(requireNonNull(settings.get(LIBRARY))), requireNonNull(settings.get(VERSION)));
  }
}
