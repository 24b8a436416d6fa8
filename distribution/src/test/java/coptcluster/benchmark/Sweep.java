package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A folder of small models, each in a file of its own: 1.mps, 2.mps and so on. */
record Sweep(Path folder, int jobs) {
  /** Ours as tokens, and each peer's as CPUs. */
  static final int AT_ONCE = 4;

  /** What is done with a client while it runs. */
  interface Watcher {
    void watch(Process client) throws InterruptedException;
  }

  static Sweep ofAfiro(Path folder, int jobs) throws IOException {
    Sweep sweep = new Sweep(Files.createDirectory(folder), jobs);
    for (String name : sweep.names()) {
      Files.copy(Prerequisites.publicModels().resolve("afiro.mps"), folder.resolve(name));
    }
    return sweep;
  }

  private List<String> names() {
    return IntStream.rangeClosed(1, jobs).mapToObj(job -> job + ".mps").toList();
  }

  /** A daemon with default settings but for its tokens. */
  static TestDaemon daemon(Path folder, Map<String, String> environment) {
    ProcessBuilder builder = TestDaemon.configure(folder, "NumToken = " + AT_ONCE);
    builder.environment().remove("COPT_JAVA_OPTS");
    builder.environment().putAll(environment);
    return TestDaemon.start(folder, builder);
  }

  /** One that has settled, and has run no job. */
  static TestDaemon readyDaemon(Path folder) throws InterruptedException {
    TestDaemon daemon = daemon(folder, Map.of());
    Benchmark.letDaemonSettle();
    return daemon;
  }

  double submitMillis(TestDaemon daemon) throws IOException, InterruptedException {
    return submitMillis(daemon, Map.of(), client -> {});
  }

  /** The whole of {@code copt_cmd submit --wait}, from its start to its end. */
  double submitMillis(TestDaemon daemon, Map<String, String> environment, Watcher watcher)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("submit", "--wait"));
    arguments.addAll(names());
    Path results = daemon.folder().resolve("results");
    ProcessBuilder builder =
        Program.launcher(folder, "copt_cmd", arguments.toArray(String[]::new))
            .redirectOutput(results.toFile())
            .redirectError(daemon.folder().resolve("remarks").toFile());
    builder.environment().put("COPT_LICENSE_DIR", daemon.folder().toString());
    builder.environment().putAll(environment);

    long start = System.nanoTime();
    Process client = builder.start();
    watcher.watch(client);
    int code = client.waitFor();
    double millis = (System.nanoTime() - start) / 1e6;

    assertThat(code).as("copt_cmd's exit code").isZero();
    assertThat(Files.readAllLines(results))
        .hasSize(jobs)
        .allSatisfy(
            line ->
                assertThat(line)
                    .contains("OPTIMAL", "Objective: -464.753142857", "Checked: certificate"));
    return millis;
  }

  /** For a peer: the time from a start until the last of its outputs, which must all be right. */
  double millisUntilSolved(long startMillis, Path outputs) throws IOException {
    for (int job = 1; job <= jobs; job++) {
      assertThat(outputs.resolve(job + ".out")).content().contains("Optimal", "-4.6475314286e+02");
    }
    return millisUntilWritten(startMillis, outputs);
  }

  double millisUntilWritten(long startMillis, Path outputs) throws IOException {
    long end = startMillis;
    for (int job = 1; job <= jobs; job++) {
      end = Math.max(end, Files.getLastModifiedTime(outputs.resolve(job + ".out")).toMillis());
    }
    return (double) (end - startMillis);
  }
}
