package coptcluster.daemon;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Protocol;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifeCycleIT {
  @TempDir Path folder;

  @Test
  void theDemoSolvesAnExampleThroughALinkFromAnyFolder() throws IOException {
    Path link =
        Files.createSymbolicLink(
            folder.resolve("cluster"), Prerequisites.checkout().resolve("copt_cluster"));

    Program.Ended ended =
        Program.run(new ProcessBuilder(link.toString(), "--demo").directory(folder.toFile()));

    assertThat(ended.code()).as(ended.all()).isZero();
    assertThat(ended.out())
        .contains("Status: OPTIMAL", "Objective: 1460", "# of available tokens is 3 / 3");
  }

  @Test
  void itStartsWithTheManualsLinesAndStopsAtQ() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumTokn = 5")) {
      daemon.program().type("quit?\n");
      assertThat(daemon.info("totalTokens")).isEqualTo(3);
      daemon.program().type("Q\n");
      Program.Ended ended = daemon.program().awaitEnd();

      assertThat(ended.code()).isZero();
      assertThat(ended.out())
          .startsWith(
              "[ Info] start COPT Compute Cluster, v"
                  + Protocol.productVersion()
                  + "\n[ Info] [NODE] node has been initialized\n[ Info] server started at port "
                  + daemon.port()
                  + "\n")
          .contains("unknown key [Main] NumTokn is ignored; did you mean NumToken?");
      assertThat(folder.resolve("logs/copt_cluster.log"))
          .content()
          .contains("[ Info] server started at port", "[ Info] server stopped");
    }
  }

  @Test
  void aClosedInputDoesNotStopItAndSigtermHandsBackTheBestSolution() {
    try (TestDaemon daemon = TestDaemon.start(folder);
        ClusterSession session = daemon.open("Failovers=0")) {
      daemon.program().closeInput();
      RunningSolve solve = RunningSolve.endless(session);
      List<ProcessHandle> workers = daemon.workers();

      daemon.program().signal("TERM");

      assertThat(solve.result().stoppedBy()).isEqualTo("server shutdown");
      assertThat(solve.result().summary().hasSolution()).isTrue();
      assertThat(daemon.program().awaitEnd().code()).isZero();
      assertThat(workers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }
  }

  @Test
  void killingTheDaemonLeavesNoWorker() {
    try (TestDaemon daemon = TestDaemon.start(folder);
        ClusterSession session = daemon.open("Failovers=0")) {
      RunningSolve solve = RunningSolve.endless(session);
      List<ProcessHandle> workers = daemon.workers();
      assertThat(workers).isNotEmpty();

      daemon.program().kill();

      // An orphan that nobody has reaped yet counts as alive, but no longer has a command.
      Program.eventually(
          "no worker",
          () ->
              workers.stream()
                  .noneMatch(worker -> worker.isAlive() && worker.info().command().isPresent()));
      assertRefused(ErrorCode.CONNECTION_LOST, solve::result)
          .hasMessageContaining(daemon.address());
    }
  }

  @Test
  void killingAWorkerFailsOnlyItsJob() {
    try (TestDaemon daemon = TestDaemon.start(folder);
        ClusterSession first = daemon.open("Failovers=0");
        ClusterSession second = daemon.open("Failovers=0")) {
      List<RunningSolve> solves =
          List.of(RunningSolve.endless(first), RunningSolve.endless(second));

      daemon.workers().stream()
          .max(Comparator.comparing(worker -> worker.info().totalCpuDuration().orElseThrow()))
          .orElseThrow()
          .destroyForcibly();

      Program.eventually("a failure", () -> solves.stream().anyMatch(RunningSolve::hasEnded));
      int victim = solves.get(0).hasEnded() ? 0 : 1;
      assertRefused(ErrorCode.ENGINE_CRASHED, solves.get(victim)::result)
          .hasMessageContaining("KILL");
      RunningSolve.solveSmall(victim == 0 ? first : second);
      assertThat(solves.get(1 - victim).interrupt().summary().hasSolution()).isTrue();
    }
  }

  @Test
  void aHundredInterruptsLeaveNothingBehind() throws IOException {
    // Large enough to be spooled, and stopped at seeded moments from the upload to the search.
    List<Task> tasks =
        List.of(
            RunningSolve.task(SampleProblems.wideLp(20_000)),
            RunningSolve.task(SampleProblems.endlessMip()));
    Random random = new Random(1);
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1")) {
      try (ClusterSession session = daemon.open()) {
        RunningSolve.solveSmall(session);
      }
      assertThat(daemon.workers()).hasSize(1);
      int interrupted = 0;
      while (interrupted < 100) {
        try (ClusterSession session = daemon.open()) {
          RunningSolve solve =
              RunningSolve.start(new RemoteModel(session), tasks.get(random.nextInt(2)));
          LockSupport.parkNanos(random.nextInt(20_000_000));
          SolveStatus status = solve.interrupt().summary().status();
          assertThat(status).isIn(SolveStatus.INTERRUPTED, SolveStatus.OPTIMAL);
          interrupted += status == SolveStatus.INTERRUPTED ? 1 : 0;
          RunningSolve.solveSmall(session);
        }
      }

      assertThat(daemon.info("availableTokens")).isEqualTo(1);
      Program.eventually("an empty spool", () -> daemon.spoolFiles().isEmpty());
      await().atMost(Program.PATIENCE).untilAsserted(() -> assertThat(daemon.workers()).hasSize(1));
    }
  }

  @Test
  void aBusyPortOrFolderIsNamed() {
    try (TestDaemon daemon = TestDaemon.start(folder.resolve("first"))) {
      Program.Ended samePort =
          Program.run(TestDaemon.configure(folder.resolve("second"), "Port = " + daemon.port()));
      Program.Ended sameFolder =
          Program.run(TestDaemon.configure(folder.resolve("third"), "DataFolder = ../first/data"));

      assertThat(samePort.code()).isEqualTo(2);
      assertThat(samePort.err())
          .contains("cannot listen on port " + daemon.port(), "already in use")
          .doesNotContain("\tat ");
      assertThat(sameFolder.code()).isEqualTo(2);
      assertThat(sameFolder.err()).contains("another copt_cluster is using");
    }
  }

  @Test
  void aBadValueIsNamed() {
    Program.Ended ended = Program.run(TestDaemon.configure(folder, "NumToken = three"));

    assertThat(ended.code()).isEqualTo(2);
    assertThat(ended.err())
        .startsWith("[Error] ")
        .contains("cls.ini: [Main] NumToken = three: it must be a whole number")
        .hasLineCount(1);
  }

  @Test
  void anUnreachableServerIsRetriedUntilWaitTimeAndThenNamed() {
    int port = TestDaemon.closedPort();
    TestDaemon.write(
        folder.resolve("client.ini"), "cluster =\nPORT = " + port + "\nQueueTime = 3\n");

    Program.Ended client =
        Program.run(
            folder,
            "copt_cmd",
            "solve",
            Prerequisites.checkout().resolve("docs/examples/warehouses.lp").toString());
    Program.Ended tool = Program.run(folder, "copt_clstool", "-p", "" + port, "getinfo");

    assertThat(client.code()).isEqualTo(3);
    assertThat(client.all())
        .contains(
            "[ Info] initialize cluster client with ./client.ini",
            "[ Info] wait for license in  2 / 3 secs",
            "[Error] timeout at waiting for server approval",
            "localhost:" + port + " (Connection refused)");
    assertThat(tool.code()).isEqualTo(3);
    assertThat(tool.err()).contains("localhost:" + port + " (Connection refused)");
  }

  @Test
  void aClientGetsInWhenItsServerComesUp() {
    int port = TestDaemon.closedPort();
    ClientSettings settings =
        ClientSettings.of(Map.of("Cluster", "127.0.0.1:" + port, "WaitTime", "60"), notice -> {});
    CompletableFuture<ClusterSession> early =
        CompletableFuture.supplyAsync(
            () -> ClusterSession.open(settings, notice -> {}, new StopSignal()));

    try (TestDaemon unused = TestDaemon.start(folder, "Port = " + port);
        ClusterSession session = early.join()) {
      RunningSolve.solveSmall(session);
    }
  }
}
