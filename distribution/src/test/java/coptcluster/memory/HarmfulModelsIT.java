package coptcluster.memory;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.engines.RealCoptIT;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.run.JobResult;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes with real libcopt and the default settings, each in a cgroup of its own. */
class HarmfulModelsIT {
  private static final int NODE_MEGABYTES = 600;

  /** Crashes libcopt 8.0.4 when it is solved as an LP with {@code LpMethod} 6. */
  private static final String CRASHING =
      "Maximize\n x\nSubject To\nBounds\n -2 <= x <= 1\nSOS\n s: S2:: x:1\nEnd\n";

  @TempDir Path folder;
  private final List<TestCgroup> cgroups = new ArrayList<>();
  private final List<TestDaemon> nodes = new ArrayList<>();

  @AfterEach
  void stop() {
    nodes.forEach(node -> node.program().close());
    cgroups.forEach(TestCgroup::close);
    nodes.forEach(TestDaemon::close);
  }

  private TestDaemon addNode(Path library, String... lines) throws Exception {
    cgroups.add(TestCgroup.create(NODE_MEGABYTES));
    Path home = folder.resolve("node" + nodes.size());
    RealCoptIT.install(home, library);
    // An empty section keeps the kit from moving the watermarks.
    ProcessBuilder builder = TestDaemon.configure(home, String.join("\n", lines), "[Memory]");
    nodes.add(TestDaemon.start(home, cgroups.get(nodes.size()).confine(builder)));
    return nodes.get(nodes.size() - 1);
  }

  /** A small file, but the barrier method's factor of it is dense. */
  private static String overgrown() {
    int size = 9_900;
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("Maximize\n");
    IntStream.range(0, size).forEach(column -> text.append(" + x").append(column).append('\n'));
    text.append("Subject To\n");
    for (int row = 0; row < size; row++) {
      text.append(
          IntStream.concat(IntStream.of(row), random.ints(13, 0, size))
              .distinct()
              .boxed()
              .toList()
              .stream()
              .map(column -> (1 + random.nextInt(9)) + " x" + column)
              .collect(Collectors.joining(" + ", " ", " <= 100\n")));
    }
    return text.append("End\n").toString();
  }

  @Test
  void aCrashingModelAndAnOvergrownOneEachFailAlone() throws Exception {
    Path library = CoptLibraries.newestReal();
    Prerequisites.require(library.getParent().endsWith("8.0.4"), "libcopt 8.0.4 from .ci/run");
    TestDaemon root = addNode(library);
    for (int child = 0; child < 2; child++) {
      addNode(library, "[Cluster]", "Parent = 127.0.0.1", "PPort = " + root.port())
          .program()
          .awaitOutput("linked to parent");
    }
    TestDaemon.write(root.folder().resolve("crashing.lp"), CRASHING);
    TestDaemon.write(root.folder().resolve("overgrown.lp"), overgrown());

    // One neighbour on each node, so that the models have one wherever they are sent.
    List<ClusterSession> sessions = new ArrayList<>();
    try {
      for (int node = 0; node < nodes.size(); node++) {
        nodes.forEach(each -> each.command("drain"));
        nodes.get(node).command("resume");
        sessions.add(nodes.get(node).open("WaitTime=60"));
      }
      nodes.forEach(each -> each.command("resume"));
      assertThat(sessions).extracting(ClusterSession::node).doesNotHaveDuplicates();
      List<RunningSolve> neighbours = sessions.stream().map(RunningSolve::endless).toList();

      Program.Ended crashed = root.cmd("-c", "read crashing.lp; set LpMethod 6; optimizelp; quit");
      assertThat(crashed.code()).as(crashed.all()).isEqualTo(1);
      assertThat(crashed.all()).contains("the worker process");

      Program.Ended capped = root.cmd("solve", "overgrown.lp", "--set", "LpMethod=2");
      assertThat(capped.code()).as(capped.all()).isEqualTo(4);
      assertThat(capped.all()).containsAnyOf("the server's memory cap", "the memory guard");

      for (RunningSolve neighbour : neighbours) {
        JobResult result = neighbour.interrupt();
        assertThat(result.stoppedBy()).isEqualTo("client");
        assertThat(result.attempts()).isOne();
        assertThat(result.summary().hasSolution()).isTrue();
      }
      sessions.forEach(RunningSolve::solveSmall);
    } finally {
      sessions.forEach(ClusterSession::close);
    }
  }
}
