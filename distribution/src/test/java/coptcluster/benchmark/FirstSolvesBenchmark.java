package coptcluster.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.clients.PythonProject;
import coptcluster.engines.RealCoptIT;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.opentest4j.TestAbortedException;

/** Small solves from Python on daemons that have just started, beside local highspy and coptpy. */
final class FirstSolvesBenchmark implements Benchmark {
  private static final int DAEMONS = 3;

  @Override
  public String name() {
    return "first-solves";
  }

  @Override
  public void run(Path folder) throws Exception {
    onHighs(folder);
    onCopt(folder);
  }

  private static void onHighs(Path folder) throws Exception {
    List<JsonNode> runs = new ArrayList<>();
    for (int run = 0; run < DAEMONS; run++) {
      runs.add(onNewDaemon(folder.resolve("highs" + run), script("highs")));
    }
    String first = "afiro from Python, median of the first 200 on a new daemon";
    reportMiddle(runs, first, "first", "local highspy", "firstLocal", "at most 5");
    String later = "the same after 2,000 solves";
    reportMiddle(runs, later, "later", "local highspy", "laterLocal", "at most 3");
  }

  private static void onCopt(Path folder) throws Exception {
    Path coptpy =
        Prerequisites.fromEnvironment(
            "COPTCLUSTER_TEST_COPTPY", "a folder with the coptpy of libcopt's version");
    List<Path> libraries = CoptLibraries.real();
    if (libraries.isEmpty()) {
      throw new TestAbortedException("needs libcopt in $COPTCLUSTER_TEST_LIBCOPT");
    }
    List<JsonNode> runs = new ArrayList<>();
    for (int run = 0; run < DAEMONS; run++) {
      Path home = Files.createDirectory(folder.resolve("copt" + run));
      RealCoptIT.install(home, libraries.get(libraries.size() - 1));
      ProcessBuilder script = script("copt");
      script
          .environment()
          .merge("PYTHONPATH", coptpy.toString(), (ours, its) -> its + File.pathSeparator + ours);
      runs.add(onNewDaemon(home, script));
    }
    String first = "the first solve on libcopt from Python, on an idle daemon";
    JsonNode middle = reportMiddle(runs, first, "first", "the next 20", "later", "at most 10");
    System.out.printf(
        Locale.ROOT, "Envr() before that solve: %.3f ms%n", millis(middle, "opening"));
    String cutting = "the cutting-stock example's re-solves on libcopt";
    reportMiddle(runs, cutting, "cutting", "local coptpy", "cuttingLocal", "at most 2.5");
  }

  private static ProcessBuilder script(String engine) {
    String afiro = Prerequisites.publicModels().resolve("afiro.mps").toString();
    return PythonProject.command("benchmark_first_solves.py", engine, afiro)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /** The figures that the script writes. */
  private static JsonNode onNewDaemon(Path folder, ProcessBuilder script)
      throws IOException, InterruptedException {
    Path output = folder.resolve("figures.json");
    try (TestDaemon daemon = TestDaemon.start(folder, Map.of("COPT_JAVA_OPTS", ""))) {
      Benchmark.letDaemonSettle();
      script.environment().put("COPT_LICENSE_DIR", daemon.folder().toString());
      script.command().add(output.toString());
      if (script.start().waitFor() != 0) {
        throw new IllegalStateException("benchmark_first_solves.py failed");
      }
    }
    return new ObjectMapper().readTree(output.toFile());
  }

  /** Prints and returns the run whose ratio is the median, so that both figures are from one. */
  private static JsonNode reportMiddle(
      List<JsonNode> runs, String work, String ours, String peer, String theirs, String target) {
    JsonNode middle =
        runs.stream()
            .sorted(Comparator.comparingDouble(run -> millis(run, ours) / millis(run, theirs)))
            .toList()
            .get(runs.size() / 2);
    Benchmark.report(work, millis(middle, ours), peer, millis(middle, theirs), target);
    return middle;
  }

  private static double millis(JsonNode run, String name) {
    return run.required(name).asDouble();
  }
}
