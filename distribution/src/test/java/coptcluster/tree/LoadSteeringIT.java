package coptcluster.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each daemon gets one processor as its machine, and an outside program keeps one of them busy. */
class LoadSteeringIT {
  @TempDir Path folder;

  private TestDaemon pinned(int processor, String... lines) {
    Path home = folder.resolve("node" + processor);
    ProcessBuilder builder = TestDaemon.configure(home, lines);
    builder.command().addAll(0, List.of("taskset", "-c", "" + processor));
    return TestDaemon.start(home, builder);
  }

  private static double cpuLoad(TestDaemon daemon) {
    return daemon.command("getnodes").get("load").get("cpu").asDouble();
  }

  @Test
  void sessionsGoToTheNodeThatReportsTheLighterLoad() {
    Prerequisites.program("taskset");
    Prerequisites.require(
        Program.run(new ProcessBuilder("taskset", "-c", "1", "true")).code() == 0,
        "processors 0 and 1");
    try (TestDaemon root = pinned(0, "[Cluster]", "ReportInterval = 1");
        TestDaemon child =
            pinned(1, "[Cluster]", "ReportInterval = 1", "Parent = " + root.address())) {
      List<TestDaemon> nodes = List.of(root, child);
      for (int busy = 0; busy < 2; busy++) {
        TestDaemon loaded = nodes.get(busy);
        TestDaemon quiet = nodes.get(1 - busy);
        try (Program unused =
            new Program(
                new ProcessBuilder(
                    "taskset",
                    "-c",
                    "" + busy,
                    "timeout",
                    "100",
                    "sh",
                    "-c",
                    "while :; do :; done"))) {
          // Twice, since taking turns would also hit the quiet node once.
          for (int round = 0; round < 2; round++) {
            await()
                .atMost(Program.PATIENCE)
                .pollInterval(Duration.ofMillis(300))
                .until(
                    () ->
                        quiet.command("getnodes").get("load").get("jobs").asInt() == 0
                            && cpuLoad(loaded) > cpuLoad(quiet) + 0.5);
            try (ClusterSession session = root.open()) {
              assertThat(session.node()).isEqualTo(quiet.address());
            }
            Program.eventually(
                "the session's report",
                () -> quiet.command("getnodes").get("load").get("jobs").asInt() == 1);
          }
        }
      }
    }
  }
}
