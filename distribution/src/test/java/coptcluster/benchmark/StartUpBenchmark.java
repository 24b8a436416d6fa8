package coptcluster.benchmark;

import coptcluster.kit.LocalSlurm;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The tools as whole processes, launcher included, beside a JVM that does nothing. */
final class StartUpBenchmark implements Benchmark {
  private static final int ROUNDS = 21;

  /** The baseline. It runs from a folder of its own, with the JVM's default settings. */
  static final class EmptyProgram {
    private EmptyProgram() {}

    public static void main(String[] arguments) {}
  }

  @Override
  public String name() {
    return "start-up";
  }

  @Override
  public void run(Path folder) throws Exception {
    String afiro = Prerequisites.publicModels().resolve("afiro.mps").toString();
    String classes =
        Prerequisites.checkout().resolve("distribution/target/test-classes").toString();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    try (TestDaemon daemon = WarmSolveBenchmark.daemon(folder, "")) {
      String port = Integer.toString(daemon.port());
      Work empty =
          process(folder, new ProcessBuilder(java, "-cp", classes, EmptyProgram.class.getName()));
      Work info = process(folder, Program.launcher(folder, "copt_clstool", "-p", port, "getinfo"));
      Work solve = process(folder, Program.launcher(folder, "copt_cmd", "solve", afiro));

      double[] first = Benchmark.medians(1, 1, info, solve);
      Benchmark.medians(1, 1, info, solve); // A second run has the class archive made.
      Program.eventually("both class archives", () -> archives(folder) == 2);
      double[] millis = Benchmark.medians(ROUNDS, 1, empty, info, solve);

      Benchmark.report("copt_clstool getinfo", millis[1], "empty JVM", millis[0], "at most 5");
      Benchmark.report("copt_cmd solve afiro.mps", millis[2], "empty JVM", millis[0], "at most 7");
      Benchmark.report("getinfo, first run ever", first[0], "empty JVM", millis[0], "none");
      Benchmark.report("solve, first run ever", first[1], "empty JVM", millis[0], "none");

      String highs = SlurmBaseline.highs().toString();
      try (LocalSlurm slurm = SlurmBaseline.start()) {
        ProcessBuilder srun = new ProcessBuilder("srun", highs, afiro).directory(folder.toFile());
        srun.environment().putAll(slurm.environment());
        double[] beside = Benchmark.medians(ROUNDS, 1, solve, process(folder, srun));
        Benchmark.report("copt_cmd solve afiro.mps", beside[0], "srun highs", beside[1], "none");
      }
    }
  }

  static Work process(Path folder, ProcessBuilder builder) {
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("TMPDIR", folder.toString());
    builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.redirectError(ProcessBuilder.Redirect.DISCARD);
    return () -> {
      if (builder.start().waitFor() != 0) {
        throw new IllegalStateException(builder.command() + " failed");
      }
    };
  }

  private static long archives(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.endsWith("classes.jsa")).count();
    } catch (UncheckedIOException e) {
      return 0; // A file was renamed during the walk.
    }
  }
}
