package coptcluster.provision;

import static coptcluster.batch.BatchFixtures.awaitSolving;
import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.job;
import static coptcluster.batch.BatchFixtures.log;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.submit;
import static coptcluster.kit.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.access.TestAuthority;
import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchReport;
import coptcluster.engines.RealCoptIT;
import coptcluster.kit.LocalSlurm;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Connector;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.Refusal;
import coptcluster.model.format.ModelFiles;
import coptcluster.protocol.Wire;
import coptcluster.run.JobResult;
import coptcluster.session.ClusterSession;
import coptcluster.settings.Credentials;
import coptcluster.settings.PersonalKey;
import coptcluster.settings.ServerAddress;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A root with no token of its own, and a real Slurm of eight CPUs. */
@Timeout(600)
class SlurmIT {
  private static final String WAIT = "WaitTime=300";
  private static final String KEY_EXCHANGED = "the key in its batch script is void";

  private static LocalSlurm slurm;

  @TempDir Path folder;

  private TestDaemon root;

  @BeforeAll
  static void startSlurm() {
    // Slurm itself never ends a job for its time here, so a node that leaves has done so by itself.
    slurm = LocalSlurm.start(8, "MinJobAge=600", "OverTimeLimit=60");
  }

  @AfterAll
  static void stopSlurm() {
    if (slurm != null) {
      slurm.close();
    }
  }

  @AfterEach
  void clearUp() {
    try (TestDaemon unused = root) {
      // Frozen first, so that it starts no sbatch that would put a job into the next test's queue.
      if (root != null && root.program().handle().isAlive()) {
        root.program().signal("STOP");
        root.program().close();
      }
      patiently(
          "an empty queue",
          () -> {
            slurm.run("scancel", "--quiet", "--partition=main");
            return slurm.queue().isEmpty();
          });
      setPartition("UP");
    }
  }

  /** The lines go under {@code [Provision]}, until one of them is a header. */
  private void startRoot(String... lines) {
    List<String> all =
        new ArrayList<>(
            List.of("NumToken = 0", "[Provision]", "Backend = slurm", "MemPerNodeMB = 1024"));
    all.addAll(List.of(lines));
    if (root != null) {
      all.add(0, "Port = " + root.port());
    }
    Map<String, String> environment = new HashMap<>(slurm.environment());
    environment.put("ROOTS_OWN_SECRET", "x");
    environment.put("no_proxy", "licences.example");
    root = TestDaemon.start(folder, environment, all.toArray(String[]::new));
  }

  /** Several JVMs may have to start first, so this waits longer than other tests do. */
  private static void patiently(String what, Callable<Boolean> condition) {
    await(what)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofMinutes(3))
        .until(condition);
  }

  private static void setPartition(String state) {
    slurm.run("scontrol", "update", "PartitionName=main", "State=" + state);
  }

  private JsonNode provision() {
    return root.command("getnodes").required("provision");
  }

  private List<String> allocations(String field) {
    return provision().required("allocations").findValuesAsText(field);
  }

  private String awaitFailure() {
    patiently("a failure", () -> !provision().get("failure").asText().isEmpty());
    return provision().get("failure").asText();
  }

  private String output(String allocation) throws IOException {
    Path file = folder.resolve("logs/nodes").resolve(allocation).resolve("output.txt");
    return Files.exists(file) ? Files.readString(file, ISO_8859_1) : "";
  }

  private void awaitOutput(String allocation, String text) {
    patiently(text, () -> output(allocation).contains(text));
  }

  @Test
  void aSweepGrowsTheClusterToMaxNodesAndItShrinksToNothing() {
    setPartition("DOWN");
    startRoot("MaxNodes = 3", "TokensPerNode = 2", "IdleSeconds = 2");
    BatchClient client = client(root);
    List<String> ids =
        submit(client, IntStream.range(0, 200).mapToObj(size -> scenarioJob("s", size)).toList());
    patiently(
        "three that wait",
        () ->
            allocations("reason")
                .equals(List.of("PartitionDown", "PartitionDown", "PartitionDown")));
    assertThat(root.tool("getnodes").out())
        .contains("Slurm allocations: 3 of at most 3", "PENDING (PartitionDown)");

    setPartition("UP");
    patiently(
        "the end of the sweep",
        () -> {
          assertThat(slurm.queue()).hasSizeLessThanOrEqualTo(3);
          return BatchReport.isOver(client.ask(Wire.JobVerb.JOB_VERB_STATUS, ids.get(199)));
        });

    for (int size = 0; size < ids.size(); size++) {
      Wire.BatchJob job = end(client, ids.get(size));
      assertThat(BatchReport.status(job)).isEqualTo("OPTIMAL");
      assertThat(objective(job)).isEqualTo(3 * size + 2);
    }
    patiently("an empty queue", () -> slurm.queue().isEmpty() && allocations("id").isEmpty());
    assertThat(provision().get("failure").asText()).isEmpty();
  }

  @Test
  void scancelOfABusyNodeLosesNeitherABatchJobNorASolveNorItsHistory() {
    startRoot("MaxNodes = 1", "TokensPerNode = 2");
    BatchClient client = client(root);
    try (ClusterSession session = root.open(WAIT)) {
      RunningSolve solve = RunningSolve.endless(session);
      String id = submit(client, job(SampleProblems.endlessMip()));
      double stored = objective(awaitSolving(client, id, 1));
      double seen = solve.incumbents().get(solve.incumbents().size() - 1);

      slurm.run("scancel", slurm.queue().get(0));

      patiently("the solve's move", () -> solve.jobs().size() == 2);
      awaitSolving(client, id, 2);
      // Stopped any sooner, the second attempt would have no objective of its own for the history.
      patiently(
          "a solution of the second attempt",
          () ->
              root.command("getjobs")
                  .path("below")
                  .valueStream()
                  .anyMatch(
                      holder ->
                          holder.get("job").asText().equals(solve.jobs().get(1))
                              && holder.get("objective").isNumber()));
      client.ask(Wire.JobVerb.JOB_VERB_CANCEL, id);
      assertThat(solve.interrupt().summary().figures().objective())
          .isLessThanOrEqualTo(seen + 1e-6);
      assertThat(objective(end(client, id))).isLessThanOrEqualTo(stored + 1e-6);
      assertThat(log(client, id)).contains("from the best solution so far");
      Program.eventually(
          "both attempts in the root's history",
          () -> root.command("gethistory").findValuesAsText("job").containsAll(solve.jobs()));
      JsonNode last = root.command("gethistory", "job=" + solve.jobs().get(1));
      assertThat(last.findValue("objective").isNumber()).isTrue();
      assertThat(root.command("getusage").findValue("tokenSeconds").asDouble()).isPositive();
      assertThat(root.command("getnodes").required("lost")).isEmpty();
    }
  }

  @Test
  void beforeItsWallTimeANodeDrainsAndThenHandsItsJobOn() throws IOException {
    startRoot("MaxNodes = 1", "WallTime = 10:00:00");
    BatchClient client = client(root);
    String id = submit(client, job(SampleProblems.endlessMip()));
    patiently("an allocation", () -> !allocations("name").isEmpty());
    String name = allocations("name").get(0);
    String slurmId = allocations("id").get(0);
    awaitOutput(name, "s left");
    double stored = objective(awaitSolving(client, id, 1));

    slurm.run("scontrol", "update", "JobId=" + slurmId, "TimeLimit=6");
    root.command("reload");
    awaitOutput(name, "drains, as its wall time is near");
    Program.eventually(
        "the root's knowing it",
        () -> root.command("getnodes").at("/children/0/paused/0").asText().equals("draining"));
    slurm.run("scontrol", "update", "JobId=" + slurmId, "TimeLimit=1");
    root.command("reload");

    patiently("the node's end", () -> !slurm.queue().contains(slurmId));
    assertThat(slurm.run("squeue", "-h", "-t", "all", "-j", slurmId, "-o", "%T"))
        .containsExactly("COMPLETED");
    assertThat(output(name)).contains("leaves, as its wall time is nearly over");
    awaitSolving(client, id, 2);
    client.ask(Wire.JobVerb.JOB_VERB_CANCEL, id);
    assertThat(objective(end(client, id))).isLessThanOrEqualTo(stored + 1e-6);
    assertThat(log(client, id)).contains("its node was shut down", "from the best solution so far");
  }

  @Test
  void aLongRequestKeepsOffANodeThatEndsTooSoon() throws IOException {
    startRoot("MaxNodes = 1", "WallTime = 10:00:00", "IdleSeconds = 300");
    root.open("WaitTime=120", "HoldTime=7200").close();
    awaitOutput(allocations("name").get(0), "s left");
    slurm.run("scontrol", "update", "JobId=" + allocations("id").get(0), "TimeLimit=60");
    root.command("reload");
    patiently(
        "a refusal",
        () -> {
          try {
            root.open("HoldTime=7200").close();
            return false;
          } catch (Refusal refusal) {
            return refusal.getMessage().contains("wall time too soon");
          }
        });
    root.open("HoldTime=1800").close();
  }

  @Test
  void aResultThatWaitsForItsClientKeepsTheNodeUntilItIsFetched() {
    startRoot("MaxNodes = 1", "IdleSeconds = 1");
    TestDaemon.write(
        folder.resolve("client.ini"), WAIT + "\nKeepRunning = true\nCluster = " + root.address());
    ModelFiles.write(folder.resolve("endless.lp"), SampleProblems.endlessMip(), Names.NONE);
    String id;
    try (Program client = Program.start(folder, "copt_cmd", "solve", "endless.lp")) {
      id = client.awaitOutput("job (\\S+) started").group(1);
    }
    Program.eventually(
        "an orphan",
        () -> root.command("getjobs", "--all").findValuesAsText("state").contains("orphaned"));
    root.command("interrupt", id);
    patiently("a free token", () -> root.command("elim").get("freeTokens").asInt() == 1);

    await("a node that outstays its idle time")
        .during(Duration.ofSeconds(3))
        .atMost(Program.PATIENCE)
        .until(() -> slurm.queue().size() == 1);
    Program.Ended attached = root.cmd("attach", id);
    assertThat(attached.code()).isEqualTo(4);
    assertThat(attached.out()).contains("Status: INTERRUPTED");

    patiently("an empty queue", () -> slurm.queue().isEmpty());
  }

  @Test
  void aNodeIsSizedByItsAllocationIsNoHomeAndShowsItsKeyNowhere() throws IOException {
    startRoot(
        "MaxNodes = 1",
        "IdleSeconds = 1",
        "[Memory]",
        "MemPhysicalMB = 64000",
        TestDaemon.LATE_WATERMARKS);
    PersonalKey key;
    Path scratch;
    try (ClusterSession session = root.open(WAIT)) {
      String slurmId = slurm.queue().get(0);
      String script =
          String.join("\n", slurm.run("scontrol", "write", "batch_script", slurmId, "-"));
      key = PersonalKey.parse(find("(?m)^key=(.*)", script).replace("\\", "")).orElseThrow();
      ProcessHandle node =
          ProcessHandle.allProcesses()
              .filter(process -> processFile(process, "environ").contains(key.user()))
              .filter(process -> processFile(process, "cmdline").contains("--elastic-node"))
              .findFirst()
              .orElseThrow();
      assertThat(processFile(node, "cmdline") + processFile(node, "environ") + output(key.user()))
          .doesNotContain(key.secret(), "ROOTS_OWN_SECRET");
      assertThat(processFile(node, "environ")).contains("no_proxy=licences.example");
      Path logs = folder.resolve("logs/nodes").resolve(key.user());
      for (Path path : List.of(logs.getParent(), logs, logs.resolve("output.txt"))) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .as(path.toString())
            .endsWith("------");
      }
      scratch = Path.of(find("TMPDIR=([^\0]*)", processFile(node, "environ")));
      assertThat(output(key.user())).doesNotContain("[ Warn] skipped");
      assertThat(scratch).isDirectoryContaining("glob:**/" + key.user() + ".*");

      BatchClient atNode = client(root, "Cluster=" + session.node());
      assertRefused(ErrorCode.FORBIDDEN, () -> submit(atNode, scenarioJob("", 1)))
          .hasMessageContaining("submit at " + root.address());
      assertThat(root.command("getinfo", "--all").get("nodes").get(1).toString())
          .contains("\"physicalMegabytes\":1024");
      awaitOutput(key.user(), KEY_EXCHANGED);
      assertRefused(ErrorCode.LOGIN_FAILED, () -> link(key)).hasMessageNotContaining("has ended");
    }

    patiently("its end", () -> allocations("id").isEmpty());
    assertRefused(ErrorCode.LOGIN_FAILED, () -> link(key)).hasMessageContaining("has ended");
    assertThat(scratch).isDirectoryNotContaining("glob:**/" + key.user() + ".*");
  }

  private void link(PersonalKey key) throws IOException {
    Connector.connect(
            new ServerAddress("127.0.0.1", root.port()),
            Wire.Role.ROLE_NODE,
            new Credentials("", Optional.of(key), "", Optional.empty()))
        .close();
  }

  private static String find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  private static String processFile(ProcessHandle process, String name) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid(), name), ISO_8859_1);
    } catch (IOException e) {
      return ""; // It has ended, or is another user's.
    }
  }

  @Test
  void aNodeServesTheRootsCoptWithItsPasswordsAndTls() throws Exception {
    String version = RealCoptIT.install(folder, CoptLibraries.newestReal());
    TestAuthority authority = new TestAuthority(folder, "ours");
    List<String> lines =
        new ArrayList<>(List.of("IdleSeconds = 1", "[Main]", "PassWd = pencil", "[Cluster]"));
    lines.addAll(List.of("NodePassWd = pen", "[SSL]", authority.caFile()));
    lines.addAll(authority.issue("node", TestAuthority.valid()));
    startRoot(lines.toArray(String[]::new));

    try (ClusterSession session = root.open(WAIT, authority.caFile(), "Passwd=pencil")) {
      JobResult result = RunningSolve.solveSmall(session);
      assertThat(result.engine()).hasToString("copt:" + version);
      assertThat(result.node()).isNotEqualTo(root.address());
    }

    patiently("its end", () -> slurm.queue().isEmpty());
    assertThat(folder.resolve("data/copt").resolve(version).resolve("libcopt.so")).exists();
  }

  @Test
  void aWrongPartitionGivesSlurmsMessageAndNoStorm() {
    long start = System.nanoTime();
    startRoot("MaxNodes = 50", "SubmitArgs = --partition=nosuch");
    submit(client(root), IntStream.range(0, 50).mapToObj(size -> scenarioJob("s", size)).toList());

    assertThat(awaitFailure()).contains("Invalid partition name specified");
    root.program().awaitOutput("nothing is submitted for 20 s");

    assertThat(root.tool("getnodes").out()).contains("Last failure: sbatch: error: ");
    long tries = root.program().output().lines().filter(line -> line.contains("sbatch:")).count();
    assertThat(tries)
        .isBetween(2L, 1 + Duration.ofNanos(System.nanoTime() - start).toSeconds() / 10);
  }

  @Test
  void anAllocationThatCanNeverStartIsTakenBackWithSlurmsReason() {
    startRoot("CpusPerNode = 99");
    submit(client(root, "Threads=50"), scenarioJob("", 1));

    assertThat(awaitFailure()).contains("could never start: PENDING (PartitionConfig)");
    patiently("an empty queue", () -> slurm.queue().isEmpty());
  }

  @Test
  void aKilledRootAdoptsItsAllocationsAndLeaksNone() {
    String foreign =
        slurm.run("sbatch", "--parsable", "--hold", "-J", "copt-x", "--wrap=true").get(0);
    // There is room for one such node, so the second waits.
    String[] lines = {"MaxNodes = 2", "CpusPerNode = 5", "IdleSeconds = 2"};
    startRoot(lines);
    String id;
    try (ClusterSession session = root.open(WAIT)) {
      id = submit(client(root), scenarioJob("", 4));
      patiently("two allocations", () -> allocations("id").size() == 2);
      List<String> before = allocations("id");
      awaitOutput(allocations("name").get(0), KEY_EXCHANGED);

      root.close();
      startRoot(lines);

      patiently("the node's return", () -> allocations("address").contains(session.node()));
      assertThat(allocations("id")).containsExactlyInAnyOrderElementsOf(before);
      assertThat(slurm.queue()).hasSize(3);
      assertThat(RunningSolve.solveSmall(session).node()).isEqualTo(session.node());
    }

    assertThat(objective(end(client(root), id))).isEqualTo(14);
    patiently("the end of both", () -> slurm.queue().size() == 1);
    assertThat(slurm.queue()).containsExactly(foreign);
  }

  @Test
  void aNodeWhoseRootStaysAwayExits() throws IOException {
    setPartition("DOWN");
    startRoot("IdleSeconds = 1");
    submit(client(root), scenarioJob("", 1));
    patiently("an allocation", () -> !allocations("name").isEmpty());
    String name = allocations("name").get(0);

    root.close();
    setPartition("UP");

    patiently("an empty queue", () -> slurm.queue().isEmpty());
    assertThat(output(name)).contains("[Error] [NODE] cannot join the root at " + root.address());
  }
}
