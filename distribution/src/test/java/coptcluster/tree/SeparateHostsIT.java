package coptcluster.tree;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.clients.PythonProject;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.kit.TestNetwork;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A root, two children and a laptop, each with an address and a cable of its own. */
class SeparateHostsIT {
  private static final int PORT = 7001;

  private static final String PYTHON_CLIENT =
      """
      import sys
      import coptcluster as cp

      config = cp.EnvrConfig()
      config.set("Cluster", sys.argv[1])
      with cp.Envr(config) as env:
          model = env.createModel("small")
          model.setObjective(model.addVar(ub=7), cp.COPT.MAXIMIZE)
          model.solve()
          print("the optimum is", model.objval)
      """;

  private record Node(TestNetwork.Host host, TestDaemon daemon) {
    String address() {
      return host.address() + ":" + PORT;
    }

    JsonNode ask(String... command) {
      ProcessBuilder tool =
          Program.launcher(
              daemon.folder(), "copt_clstool", "-s", "127.0.0.1", "-p", "" + PORT, "--json");
      tool.command().addAll(List.of(command));
      return Program.run(host.run(tool)).json();
    }

    int freeTokens() {
      return ask("getinfo").required("availableTokens").asInt();
    }
  }

  @TempDir Path folder;
  private TestNetwork network;
  private final List<Node> nodes = new ArrayList<>();

  @BeforeEach
  void makeNetwork() {
    network = new TestNetwork();
  }

  @AfterEach
  void stop() {
    try (TestNetwork unused = network) {
      nodes.forEach(node -> node.daemon.program().close());
      nodes.forEach(node -> node.daemon.close());
    }
  }

  /** It listens on all interfaces, and so must work out which address to give to clients. */
  private Node start(String name, int tokens, String parentLine) {
    TestNetwork.Host host = network.add(name);
    Path home = folder.resolve(name);
    ProcessBuilder builder =
        TestDaemon.configure(
            home,
            "Bind = 0.0.0.0",
            "Port = " + PORT,
            "NumToken = " + tokens,
            "LeaseTime = 4",
            "[Cluster]",
            "NodePassWd = only for this test",
            parentLine);
    nodes.add(new Node(host, TestDaemon.start(home, host.run(builder))));
    return nodes.get(nodes.size() - 1);
  }

  @Test
  void aSolveOutlivesPulledCablesAndTheTreeStopsTheAttemptThatWasLeftBehind() {
    ProcessBuilder python = PythonProject.command("-c", PYTHON_CLIENT);
    ModelFiles.write(folder.resolve("endless.mps"), SampleProblems.endlessMip(), Names.NONE);
    TestNetwork.Host laptop = network.add("laptop");
    Node root = start("root", 0, "");
    Node left = start("left", 1, "Parent = " + root.address());
    Node right = start("right", 1, "Parent = " + root.address());
    Program.eventually(
        "one tree", () -> root.ask("getinfo", "--all").findValues("totalTokens").size() == 3);

    ProcessBuilder solve =
        Program.launcher(
            folder, "copt_cmd", "solve", "endless.mps", "--json", "-cluster", root.address());
    try (Program client = new Program(laptop.run(solve))) {
      // The laptop knows only the root, which sends each client on to a child.
      String opened = client.awaitOutput("session opened on (\\S+)").group(1);
      assertThat(opened).isIn(left.address(), right.address());
      Node first = opened.equals(left.address()) ? left : right;
      Node second = opened.equals(left.address()) ? right : left;
      python.command().add(root.address());
      assertThat(Program.run(laptop.run(python)).all())
          .contains("session opened on " + second.address(), "the optimum is 7.0");
      client.awaitOutput("Solving MIP model");

      laptop.setPlugged(false);
      Program.eventually(
          "the client's absence",
          () -> first.ask("getjobs").findValuesAsText("state").contains("orphaned"));
      laptop.setPlugged(true);
      client.awaitOutput("reconnected to cluster server " + first.address());
      assertThat(first.daemon.log()).doesNotContainPattern("job .* ended");

      first.host.setPlugged(false);
      client.awaitOutput("session opened on " + second.address());
      Program.eventually(
          "the second attempt", () -> client.output().split("Solving MIP model", -1).length > 2);
      client.signal("TERM");
      JsonNode result = client.awaitEnd().json();
      assertThat(result.required("node").asText()).isEqualTo(second.address());
      assertThat(result.required("attempts").asInt()).isEqualTo(2);
      assertThat(result.required("hasSolution").asBoolean()).isTrue();
      assertThat(first.freeTokens()).isZero();

      // Not even a late packet of the laptop's can now tell the first node anything.
      laptop.setPlugged(false);
      first.host.setPlugged(true);
      first.daemon.awaitLog("job .* ended INTERRUPTED");
      Program.eventually("free tokens", () -> first.freeTokens() + second.freeTokens() == 2);
    }
  }
}
