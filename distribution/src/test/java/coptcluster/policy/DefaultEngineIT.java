package coptcluster.policy;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A root and a child, of which only one has COPT, played by the stand-in. */
class DefaultEngineIT {
  @TempDir Path folder;

  private void start(TestCluster cluster, String withCopt) throws IOException {
    CoptLibraries.standIn(folder.resolve(withCopt).resolve("data/copt/8.0.5"), "8.0.5");
    cluster.add("root", null, "NumToken = 1");
    cluster.add("child", "root", "NumToken = 1");
    cluster.awaitWhole();
  }

  @Test
  void whatEntersAtAChildWithoutCoptGetsTheRootsCopt() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      start(cluster, "root");
      TestDaemon child = cluster.node("child");
      try (ClusterSession first = child.open()) {
        assertThat(first.engine().name()).isEqualTo("copt");
        assertRefused(ErrorCode.NO_TOKEN, child::open)
            .hasMessageContaining("the nodes that have engine copt");
        child.open("Engine=highs").close();
      }
      assertThat(child.command("getinfo").get("defaultEngine").asText()).isEqualTo("copt");

      // The child's own HiGHS does not know this parameter.
      TestDaemon.write(child.folder().resolve("tiny.lp"), "Maximize\n x\nBounds\n x <= 4\nEnd\n");
      Program.Ended submitted =
          child.cmd("submit", "tiny.lp", "--set", CoptLibraries.MISCHIEF + "=0");
      assertThat(submitted.code()).as(submitted.all()).isZero();
      assertThat(child.cmd("wait", submitted.out().strip(), "--json").out())
          .contains("\"engine\":\"copt\"", "\"status\":\"OPTIMAL\"");
    }
  }

  @Test
  void aRootWaitsForItsChildsCoptAlsoAfterBothWereDown() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      start(cluster, "child");
      Program.eventually(
          "the root's note", () -> Files.exists(folder.resolve("root/data/default-engine.json")));
      cluster.node("child").program().kill();
      TestDaemon root = cluster.restart("root");
      assertRefused(ErrorCode.NO_TOKEN, root::open)
          .hasMessageContaining("no node that has engine copt");

      cluster.restart("child");
      try (ClusterSession session = root.open("WaitTime=60")) {
        assertThat(session.engine().name()).isEqualTo("copt");
      }
    }
  }
}
