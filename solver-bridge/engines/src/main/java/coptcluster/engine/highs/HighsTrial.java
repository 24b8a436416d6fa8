package coptcluster.engine.highs;

import coptcluster.engine.Solver;
import coptcluster.engine.local.LibraryTrial;
import coptcluster.engine.local.TinyProblem;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The {@link LibraryTrial} of a HiGHS that someone has installed. */
public final class HighsTrial {
  public static final String LIBRARY_NAME = System.mapLibraryName("highs");

  private static final LibraryTrial TRIAL = new LibraryTrial(LIBRARY_NAME, output -> List.of());

  private HighsTrial() {}

  /**
   * Blocks until the trial has ended, and returns the version of the library in the folder.
   *
   * @throws Refusal that says why the library cannot be used
   */
  public static String run(Path folder) throws IOException, InterruptedException {
    return TRIAL.run(folder, HighsTrial.class).get(0);
  }

  /** The trial's own process, which is given the folder. */
  public static void main(String[] arguments) {
    LibraryTrial.perform(() -> List.of(test(Path.of(arguments[0], LIBRARY_NAME))));
  }

  private static String test(Path library) {
    String version = HighsApi.load(() -> library).version();
    if (HighsApi.Highs_getSizeofHighsInt(0) != Integer.BYTES) {
      throw new Refusal(
          ErrorCode.ENGINE_UNAVAILABLE,
          "the library has 64-bit indices; build it without HIGHSINT64");
    }
    Solver solver = HighsSolver.installed(library, version);
    TRIAL.requireSolves(solver, TinyProblem.lp());
    TRIAL.requireSolves(solver, TinyProblem.mip());
    return version;
  }
}
