package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What a sweep takes on HyperQueue, whose server and worker are running when the time starts. */
final class HyperQueueBaseline {
  private HyperQueueBaseline() {}

  static double solvesMillis(Path folder, Sweep sweep) throws IOException {
    Path outputs = Files.createTempDirectory(folder, "hyperqueue");
    return sweep.millisUntilSolved(run(SlurmBaseline.highs().toString(), sweep, outputs), outputs);
  }

  /** With a program that does nothing, which leaves HyperQueue's own work and the processes. */
  static double emptyTasksMillis(Path folder, Sweep sweep) throws IOException {
    Path outputs = Files.createTempDirectory(folder, "hyperqueue");
    return sweep.millisUntilWritten(run("true", sweep, outputs), outputs);
  }

  /** Returns when the tasks were submitted, in milliseconds since 1970. */
  private static long run(String program, Sweep sweep, Path outputs) throws IOException {
    Path python =
        Prerequisites.fromEnvironment("COPTCLUSTER_TEST_HYPERQUEUE", "a Python with hyperqueue");
    Prerequisites.require(
        Program.run(new ProcessBuilder("unshare", "--net", "--uts", "true")).code() == 0,
        "the right to make a network namespace");
    Path script = Prerequisites.checkout().resolve("distribution/src/test/resources/hq-sweep.py");
    // Its server listens on every address there is, so it gets a network with only loopback.
    ProcessBuilder builder =
        new ProcessBuilder(
            "unshare",
            "--net",
            "--uts",
            "sh",
            "-c",
            "ip link set lo up && hostname localhost && exec \"$@\"",
            "-",
            python.toString(),
            script.toString(),
            program,
            sweep.folder().toString(),
            Integer.toString(sweep.jobs()),
            Integer.toString(Sweep.AT_ONCE));
    try (Program peer = new Program(builder.directory(outputs.toFile()))) {
      Program.Ended ended = peer.awaitEnd(Duration.ofMinutes(10));
      assertThat(ended.code()).as(ended.all()).isZero();
    }
    return Long.parseLong(Files.readString(outputs.resolve("submitted")));
  }
}
