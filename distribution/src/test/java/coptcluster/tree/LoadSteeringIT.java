package coptcluster.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each daemon gets one processor as its machine, and the test makes one of them seem busy. */
class LoadSteeringIT {
  @TempDir Path folder;

  private TestDaemon pinned(SimulatedProcessors processors, int processor, String... lines) {
    Path home = folder.resolve("node" + processor);
    return TestDaemon.start(home, processors.pin(TestDaemon.configure(home, lines), processor));
  }

  /** The root's own load, and the child's as the root knows it. */
  private static void awaitLoads(TestDaemon root, int busy) {
    List<Double> expected = List.of(busy == 0 ? 1.0 : 0.0, busy == 1 ? 1.0 : 0.0);
    await()
        .atMost(Program.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(root.command("getnodes").findValues("load"))
                    .allMatch(load -> load.required("jobs").asInt() == 0)
                    .map(load -> load.required("cpu").asDouble())
                    .isEqualTo(expected));
  }

  @Test
  void sessionsGoToTheNodeThatReportsTheLighterLoad() throws IOException {
    Prerequisites.program("taskset");
    Prerequisites.require(
        Program.run(new ProcessBuilder("taskset", "-c", "1", "true")).code() == 0,
        "processors 0 and 1");
    try (SimulatedProcessors processors = new SimulatedProcessors(folder);
        TestDaemon root = pinned(processors, 0, "[Cluster]", "ReportInterval = 1");
        TestDaemon child =
            pinned(
                processors, 1, "[Cluster]", "ReportInterval = 1", "Parent = " + root.address())) {
      // Each twice, since taking turns would also hit the quiet node once.
      for (int busy : new int[] {0, 0, 1, 1}) {
        processors.setBusy(busy);
        awaitLoads(root, busy);
        try (ClusterSession session = root.open()) {
          assertThat(session.node()).isEqualTo((busy == 0 ? child : root).address());
        }
        // The next reports of a busy processor are then newer than this session.
        processors.setBusy(SimulatedProcessors.NONE);
        awaitLoads(root, SimulatedProcessors.NONE);
      }
    }
  }
}
