package coptcluster.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.access.TestAuthority;
import coptcluster.kit.CProgram;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.kit.TestNetwork;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.testing.SampleProblems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the bytes that pass a slow cable, which shows whether frames were compressed. */
class SlowLinkIT {
  private static final int COLUMNS = 100_000;
  private static final int PORT = 7001;
  private static final int MEGABITS = 60;

  /** Each column has a cost and two bounds at least. */
  private static final long LEAST_MODEL_BYTES = 24L * COLUMNS;

  /** Each column has a value and a reduced cost at least. */
  private static final long LEAST_RESULT_BYTES = 16L * COLUMNS;

  private static final String PYTHON_CLIENT =
      """
      import sys
      import numpy as np
      import coptcluster as cp

      config = cp.EnvrConfig()
      config.set("Cluster", sys.argv[1])
      limits = np.arange(int(sys.argv[2])) % 7 + 1.0
      with cp.Envr(config) as env:
          model = env.createModel()
          x = model.addMVar(limits.size, ub=limits)
          model.setObjective(x.sum(), cp.COPT.MAXIMIZE)
          model.solve()
          assert list(model.getValues()) == list(limits)
      """;

  @TempDir Path folder;
  private TestNetwork network;
  private final List<TestDaemon> daemons = new ArrayList<>();

  @BeforeEach
  void makeNetwork() {
    network = new TestNetwork();
  }

  @AfterEach
  void stop() {
    try (TestNetwork unused = network) {
      daemons.forEach(daemon -> daemon.program().close());
      daemons.forEach(TestDaemon::close);
    }
  }

  private TestNetwork.Host slowHost(String name) {
    TestNetwork.Host host = network.add(name);
    host.limit(MEGABITS);
    host.shrinkSendBuffers();
    return host;
  }

  private void start(TestNetwork.Host host, List<String> lines) {
    List<String> all = new ArrayList<>(List.of("Bind = 0.0.0.0", "Port = " + PORT));
    all.addAll(lines);
    Path home = folder.resolve(host.address());
    daemons.add(
        TestDaemon.start(home, host.run(TestDaemon.configure(home, all.toArray(String[]::new)))));
  }

  private static void solveFromPython(TestNetwork.Host host, String server) {
    ProcessBuilder python =
        PythonProject.command("-c", PYTHON_CLIENT, server + ":" + PORT, "" + COLUMNS);
    Program.Ended ended = Program.run(host.run(python));
    assertThat(ended.code()).as(ended.all()).isZero();
  }

  private Program.Ended cmd(TestNetwork.Host host, String... arguments) {
    return Program.run(host.run(Program.launcher(folder, "copt_cmd", arguments)));
  }

  @Test
  void bothClientsCompressOverASlowCableAndNeitherOverAnEquallySlowLoopback() {
    TestNetwork.Host server = slowHost("server");
    server.limitLoopback(MEGABITS);
    start(server, List.of());
    ModelFiles.write(folder.resolve("wide.mps"), SampleProblems.wideLp(COLUMNS), Names.NONE);

    TestNetwork.Host python = slowHost("python");
    solveFromPython(python, server.address());
    assertCompressed(python);
    TestNetwork.Host java = slowHost("java");
    JsonNode far = solveFromJava(java, server.address());
    assertCompressed(java);

    solveFromPython(server, "127.0.0.1");
    long fromPython = server.bytes("lo", "tx");
    JsonNode near = solveFromJava(server, server.address());
    assertThat(List.of(fromPython, server.bytes("lo", "tx") - fromPython))
        .allMatch(bytes -> bytes > LEAST_MODEL_BYTES + LEAST_RESULT_BYTES);
    assertThat(far.required("status").asText()).isEqualTo("OPTIMAL");
    assertThat(far.required("objective")).isEqualTo(near.required("objective"));
  }

  @Test
  void theNativeClientCompressesOverASlowCable() throws Exception {
    CProgram driver = CProgram.compile(CProgram.source("scenario_driver.c"), folder);
    TestNetwork.Host server = slowHost("server");
    start(server, List.of());
    Files.writeString(folder.resolve("client.ini"), "Cluster = " + server.address() + ":" + PORT);

    TestNetwork.Host laptop = slowHost("laptop");
    try (Program client = new Program(laptop.run(driver.command(folder)))) {
      client.type("open\nwide " + COLUMNS + "\nsolve\n");
      client.awaitOutput("solve done status 1 objective " + COLUMNS);
    }
    assertCompressed(laptop);
  }

  private JsonNode solveFromJava(TestNetwork.Host host, String server) {
    return cmd(host, "solve", "wide.mps", "--json", "-cluster", server + ":" + PORT).json();
  }

  private static void assertCompressed(TestNetwork.Host client) {
    assertThat(client.bytes("eth0", "tx")).isLessThan(LEAST_MODEL_BYTES);
    assertThat(client.bytes("eth0", "rx")).isLessThan(LEAST_RESULT_BYTES);
  }

  @Test
  void aBatchJobIsCompressedToItsHomeOnToItsNodeAndBackUnderTls() throws Exception {
    TestAuthority authority = new TestAuthority(folder, "ours");
    TestNetwork.Host home = slowHost("home");
    TestNetwork.Host node = slowHost("node");
    TestNetwork.Host laptop = slowHost("laptop");
    String root = home.address() + ":" + PORT;
    start(home, treeLines(authority, home, "NumToken = 0", ""));
    start(node, treeLines(authority, node, "NumToken = 1", "Parent = " + root));
    Files.writeString(
        folder.resolve("client.ini"), "Cluster = " + root + "\n" + authority.caFile());
    List<String> names =
        IntStream.range(0, COLUMNS)
            .mapToObj(week -> "tonnes_of_steel_sent_from_the_north_works_" + week)
            .toList();
    Files.writeString(
        folder.resolve("named.lp"),
        "Minimize\n obj: %s\nSubject To\n least: %s >= 1\nEnd\n"
            .formatted(String.join("\n + ", names), names.get(0)));
    Program.eventually("the node has joined", () -> daemons.get(0).log().contains(node.address()));

    JsonNode job = cmd(laptop, "submit", "named.lp", "--wait", "--json").json();
    assertThat(job.required("status").asText()).isEqualTo("OPTIMAL");
    Program.Ended fetched =
        cmd(laptop, "fetch", job.required("job").asText(), "--sol", "named.sol");
    assertThat(fetched.code()).as(fetched.all()).isZero();
    assertThat(Files.readAllLines(folder.resolve("named.sol"))).hasSizeGreaterThan(COLUMNS);
    // The model and the solution both hold all the names.
    long nameBytes = names.stream().mapToLong(String::length).sum();
    for (TestNetwork.Host host : List.of(laptop, node)) {
      assertThat(List.of(host.bytes("eth0", "tx"), host.bytes("eth0", "rx")))
          .allMatch(bytes -> bytes < nameBytes * 2 / 3);
    }
  }

  private static List<String> treeLines(
      TestAuthority authority, TestNetwork.Host host, String tokens, String parent)
      throws Exception {
    List<String> lines =
        new ArrayList<>(
            List.of(tokens, "[Cluster]", "NodePassWd = only for this test", parent, "[SSL]"));
    lines.add(authority.caFile());
    lines.addAll(
        authority.issue(host.address(), TestAuthority.valid().addSanIpAddress(host.address())));
    return lines;
  }
}
