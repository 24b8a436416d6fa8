package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.CProgram;
import coptcluster.kit.LocalSlurm;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.List;

/** C programs on our client library: a whole small solve, and a model built row by row. */
final class CLibraryBenchmark implements Benchmark {
  private static final int SOLVES = 21;
  private static final int WARMING_SOLVES = 500;
  private static final int BUILDS = 7;
  private static final String ROWS = "1000000";

  @Override
  public String name() {
    return "c-library";
  }

  @Override
  public void run(Path folder) throws Exception {
    addRows(folder.resolve("building"));
    solveAfiro(folder.resolve("solving"));
  }

  private static void addRows(Path folder) {
    Path source = CProgram.source("benchmark/add_rows.c");
    Path served = folder.resolve("ours");
    Path alone = folder.resolve("real");
    CProgram ours = CProgram.compile(source, served);
    CProgram real = CProgram.compile(source, alone, CoptLibraries.newestReal());
    // Building is local, so no server listens.
    TestDaemon.write(
        served.resolve("client.ini"), "Cluster = 127.0.0.1\nPort = " + TestDaemon.closedPort());
    compare("1,000,000 COPT_AddRow", ours.command(served, ROWS), real.command(alone, ROWS));
    compare(
        "the same with names",
        ours.command(served, ROWS, "named"),
        real.command(alone, ROWS, "named"));
  }

  private static void compare(String work, ProcessBuilder ours, ProcessBuilder real) {
    double[] ourMillis = new double[BUILDS];
    double[] realMillis = new double[BUILDS];
    for (int build = 0; build < BUILDS; build++) {
      ourMillis[build] = statedMillis(ours);
      realMillis[build] = statedMillis(real);
    }
    Benchmark.report(
        work,
        Benchmark.percentile(ourMillis, 0.5),
        "libcopt",
        Benchmark.percentile(realMillis, 0.5),
        "at most 1.5");
  }

  private static double statedMillis(ProcessBuilder program) {
    Program.Ended ended = Program.run(program);
    assertThat(ended.code()).as("%s", ended.all()).isZero();
    List<String> lines = ended.out().lines().toList();
    return Double.parseDouble(lines.get(lines.size() - 1));
  }

  private static void solveAfiro(Path folder) throws Exception {
    String afiro = Prerequisites.publicModels().resolve("afiro.mps").toString();
    CProgram program = CProgram.compile(CProgram.source("benchmark/solve_file.c"), folder);
    Work ours = StartUpBenchmark.process(folder, program.command(folder, afiro));
    ProcessBuilder srun = new ProcessBuilder("srun", SlurmBaseline.highs().toString(), afiro);
    try (LocalSlurm slurm = SlurmBaseline.start()) {
      srun.directory(folder.toFile()).environment().putAll(slurm.environment());
      Work baseline = StartUpBenchmark.process(folder, srun);
      // A new Slurm keeps its first job waiting for seconds.
      baseline.run();
      try (TestDaemon daemon = WarmSolveBenchmark.daemon(folder, "")) {
        Benchmark.letDaemonSettle();
        compare("a C program that solves afiro, on a new daemon", ours, baseline);
        Benchmark.medians(1, WARMING_SOLVES, ours);
        compare("the same after " + WARMING_SOLVES + " runs", ours, baseline);
        daemon.awaitInfo("activeClients", 0);
      }
    }
  }

  private static void compare(String work, Work ours, Work baseline) throws Exception {
    double[] millis = Benchmark.medians(SOLVES, 1, ours, baseline);
    Benchmark.reportGain(work, millis[0], "srun highs", millis[1], "at least 2");
  }
}
