package coptcluster.benchmark;

import coptcluster.server.config.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.opentest4j.TestAbortedException;

/** Runs the benchmarks that the arguments name, or all of them. */
public final class Benchmarks {
  private static final List<Benchmark> ALL =
      List.of(
          new SweepBenchmark(),
          new GrowthBenchmark(),
          new SessionsBenchmark(),
          new FirstSolvesBenchmark(),
          new WarmSolveBenchmark(),
          new ChecksBenchmark(),
          new TransferBenchmark(),
          new SlowLinkBenchmark(),
          new CrowdBenchmark(),
          new TreeSimulationBenchmark(),
          new DecisionBenchmark(),
          new HandOverBenchmark(),
          new HistoryBenchmark(),
          new StartUpBenchmark(),
          new ReaderBenchmark(),
          new ThreadBudgetBenchmark(),
          new RaceBenchmark(),
          new TuneBenchmark(),
          new PythonBenchmark(),
          new CLibraryBenchmark(),
          new CallbackBenchmark());

  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    List<String> names = ALL.stream().map(Benchmark::name).toList();
    if (!names.containsAll(List.of(arguments))) {
      System.err.println("the benchmarks are: " + String.join(" ", names));
      System.exit(2);
    }
    Path scratch = Files.createTempDirectory("copt-benchmark");
    try {
      ClassCaches.fill(scratch);
    } finally {
      Folders.discard(scratch);
    }
    boolean failed = false;
    for (Benchmark benchmark : ALL) {
      if (arguments.length == 0 || List.of(arguments).contains(benchmark.name())) {
        failed |= !run(benchmark);
      }
    }
    System.exit(failed ? 1 : 0);
  }

  /** False if it broke. One that lacks a tool has not. */
  private static boolean run(Benchmark benchmark) throws IOException {
    System.out.println("== " + benchmark.name());
    Path folder = Files.createTempDirectory("copt-benchmark");
    try {
      benchmark.run(folder);
    } catch (TestAbortedException missing) {
      System.out.println("the rest is skipped: it " + missing.getMessage());
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      return false;
    } finally {
      Folders.discard(folder);
    }
    return true;
  }
}
