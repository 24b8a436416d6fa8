package coptcluster.benchmark;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import coptcluster.engine.common.BundledLibrary;
import coptcluster.model.Columns;
import coptcluster.model.Problem;
import java.nio.Buffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;

/**
 * The baseline of the benchmarks: the bundled library called directly, with its output off and none
 * of the product's code in the way. It takes linear problems whose arrays are plain ones.
 */
final class InProcessHighs {
  private static final int OPTIMAL = 7;

  static {
    Path library = BundledLibrary.HIGHS.unpack(Path.of("target")).toAbsolutePath();
    Native.register(InProcessHighs.class, NativeLibrary.getInstance(library.toString()));
  }

  private InProcessHighs() {}

  /** Creates, loads, solves and destroys, and returns the optimum. */
  static double solve(Problem problem) {
    long highs = create();
    try {
      pass(highs, problem);
      require(Highs_run(highs) >= 0 && Highs_getModelStatus(highs) == OPTIMAL, "solve the problem");
      return Highs_getObjectiveValue(highs);
    } finally {
      Highs_destroy(highs);
    }
  }

  /** Creates, loads and destroys. */
  static void load(Problem problem) {
    long highs = create();
    try {
      pass(highs, problem);
    } finally {
      Highs_destroy(highs);
    }
  }

  /** The time that HiGHS's own reader takes over an MPS or LP file. */
  static Duration timeReading(Path file) {
    long highs = create();
    try {
      long start = System.nanoTime();
      int returned = Highs_readModel(highs, file.toString());
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      require(returned >= 0 && Highs_getNumCol(highs) > 0, "read " + file);
      return time;
    } finally {
      Highs_destroy(highs);
    }
  }

  private static long create() {
    long highs = Highs_create();
    Highs_setBoolOptionValue(highs, "output_flag", 0);
    return highs;
  }

  private static void pass(long highs, Problem problem) {
    Columns columns = problem.columns();
    int[] integrality =
        problem.isMip()
            ? IntStream.range(0, columns.count()).map(i -> columns.isInteger(i) ? 1 : 0).toArray()
            : null;
    int returned =
        Highs_passMip(
            highs,
            columns.count(),
            problem.rows().count(),
            problem.matrix().entryCount(),
            /* matrixFormat= */ 1,
            problem.objective().maximize() ? -1 : 1,
            problem.objective().constant(),
            problem.objective().costs(),
            columns.lower(),
            columns.upper(),
            problem.rows().lower(),
            problem.rows().upper(),
            problem.matrix().starts(),
            problem.matrix().indices(),
            problem.matrix().values(),
            integrality);
    require(returned >= 0, "load the problem");
  }

  private static void require(boolean done, String what) {
    if (!done) {
      throw new IllegalStateException("HiGHS did not " + what);
    }
  }

  private static native long Highs_create();

  private static native void Highs_destroy(long highs);

  private static native int Highs_setBoolOptionValue(long highs, String name, int value);

  private static native int Highs_readModel(long highs, String file);

  private static native int Highs_getNumCol(long highs);

  private static native int Highs_run(long highs);

  private static native int Highs_getModelStatus(long highs);

  private static native double Highs_getObjectiveValue(long highs);

  private static native int Highs_passMip(
      long highs,
      int columns,
      int rows,
      int entries,
      int matrixFormat,
      int sense,
      double constant,
      Buffer costs,
      Buffer columnLower,
      Buffer columnUpper,
      Buffer rowLower,
      Buffer rowUpper,
      Buffer starts,
      Buffer indices,
      Buffer values,
      int[] integrality);
}
