package coptcluster.daemon;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.SolveStatus;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.session.ClusterSession;
import coptcluster.settings.Notice;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensIT {
  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "NumToken = 1", "LeaseTime = 2");
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  @AfterEach
  void tokenIsBack() {
    daemon.awaitInfo("activeClients", 0);
    assertThat(daemon.info("availableTokens")).isEqualTo(1);
    assertThat(daemon.info("queueSize")).isZero();
  }

  @Test
  void fiveHundredCyclesOnOneTokenSeeNoRefusal() {
    Set<String> jobs = new HashSet<>();
    for (int cycle = 0; cycle < 500; cycle++) {
      try (ClusterSession session = daemon.open("WaitTime=0")) {
        jobs.add(RunningSolve.solveSmall(session).job());
      }
    }
    assertThat(jobs).hasSize(500);
  }

  @Test
  void withoutWaitingTheRefusalIsTheManuals() {
    try (ClusterSession unused = daemon.open()) {
      Program.Ended ended =
          daemon.cmd(
              "solve", Prerequisites.checkout().resolve("docs/examples/warehouses.lp").toString());

      assertThat(ended.code()).isEqualTo(3);
      assertThat(ended.all())
          .contains(
              "[ Warn] server error: \"no more token available\", code = 129", "set WaitTime");
    }
  }

  @Test
  void aWaitPrintsTheManualsLinesAndOutlastsTheLeaseUntilItsTimeIsUp() {
    List<String> lines = new ArrayList<>();
    try (ClusterSession holder = daemon.open()) {
      assertRefused(
              ErrorCode.QUEUE_TIMEOUT,
              () ->
                  ClusterSession.open(
                      daemon.settings("WaitTime=3"),
                      notice -> lines.add(notice.toString()),
                      new StopSignal()))
          .hasMessageStartingWith("timeout at waiting for server approval");

      assertThat(lines)
          .containsExactly(
              "[ Info] wait for server in 0 / 3 secs",
              "[ Info] connecting to cluster server " + daemon.address(),
              "[ Warn] wait in queue of size 1",
              "[ Info] place 1 in the queue: all tokens are in use",
              "[ Info] wait for license in  2 / 3 secs");
      // The holder was as quiet for as long, and is still on its first connection.
      RunningSolve.solveSmall(holder);
      assertThat(holder.traffic().roundTrips()).isEqualTo(2);
    }
  }

  @Test
  void priorityGoesFirstAndThenArrival() {
    List<String> order = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> waiters = new ArrayList<>();
    try (ClusterSession unused = daemon.open()) {
      for (String name : List.of("0a", "7a", "0b", "9a", "7b")) {
        Runnable wait =
            () -> {
              try (ClusterSession unusedSession =
                  daemon.open("WaitTime=60", "Priority=" + name.charAt(0))) {
                order.add(name);
              }
            };
        waiters.add(CompletableFuture.runAsync(wait, task -> new Thread(task).start()));
        daemon.awaitInfo("queueSize", waiters.size());
      }
    }
    waiters.forEach(CompletableFuture::join);

    assertThat(order).containsExactly("9a", "7a", "7b", "0a", "0b");
  }

  @Test
  void aKilledClientsSolveStopsAndItsTokenIsFreeWithinFiveSeconds() {
    Path model = folder.resolve("endless.lp");
    ModelFiles.write(model, SampleProblems.endlessMip(), Names.NONE);
    try (Program client = Program.start(folder, "copt_cmd", "solve", model.toString())) {
      client.awaitOutput("Solving MIP model");
      client.kill();

      try (ClusterSession next = daemon.open("WaitTime=5")) {
        RunningSolve.solveSmall(next);
      }
      daemon
          .program()
          .awaitOutput("INTERRUPTED after \\d+ ms, stopped by loss of the client's connection");
    }
  }

  @Test
  void aSignalThatArrivesWithTheTokenGivesItBack() {
    StopSignal cancel = new StopSignal();
    Consumer<Notice> notices =
        notice -> {
          if (notice.text().startsWith("session opened")) {
            cancel.raise(StopReason.CLIENT);
          }
        };

    assertRefused(
        ErrorCode.CANCELLED, () -> ClusterSession.open(daemon.settings(), notices, cancel));
  }

  @Test
  void aShellThatGetsSigtermWithItsTokenEnds() {
    TestDaemon.write(
        folder.resolve("patient/client.ini"), "Cluster = " + daemon.address() + "\nWaitTime = 60");
    ClusterSession holder = daemon.open();
    try (Program shell = Program.start(folder.resolve("patient"), "copt_cmd")) {
      shell.awaitOutput("wait in queue");
      shell.signal("STOP");
      holder.close();
      shell.signal("TERM");
      shell.signal("CONT");

      assertThat(shell.awaitEnd().code()).isNotZero();
    }
  }

  @Test
  void closingDuringASolveReturnsItsBestSolutionAndThenTheToken() {
    ClusterSession session = daemon.open();
    RunningSolve solve = RunningSolve.endless(session);

    session.close();
    session.close();

    assertThat(daemon.info("availableTokens")).isEqualTo(1);
    assertThat(solve.result().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(solve.result().summary().hasSolution()).isTrue();
    assertRefused(ErrorCode.SESSION_ENDED, () -> RunningSolve.solveSmall(session));
  }

  @Test
  void loweringTheTokensEndsNoSessionAndRaisingThemAdmitsAWaiter() {
    try (ClusterSession session = daemon.open()) {
      assertThat(daemon.tool("SetToken", "0").out())
          .contains("[ Info] [cluster] total token was 1 and now set to 0\n");
      RunningSolve.solveSmall(session);
      assertThat(daemon.tool("GetInfo").out())
          .contains(
              "[ Info] [cluster] general info\n  # of available tokens is 0 / 0, queue size is 0\n  # of active clients is 1\n");
    }
    CompletableFuture<ClusterSession> waiter =
        CompletableFuture.supplyAsync(() -> daemon.open("WaitTime=60"));
    daemon.awaitInfo("queueSize", 1);

    daemon.command("settoken", "1");

    waiter.join().close();
  }

  @Test
  void theToolListsIdleAndSolvingSessionsAndInterruptsByEitherId() {
    try (ClusterSession session = daemon.open()) {
      assertThat(daemon.states()).containsExactly("idle");
      RunningSolve first = RunningSolve.endless(session);
      List<String> lines = daemon.tool("getjobs").out().lines().toList();
      assertThat(lines.get(lines.size() - 2))
          .matches(
              "ThreadID +Duration\\(s\\) +MemUsage\\(MB\\) +MemPeak\\(MB\\) +MemLimit\\(MB\\) +ClientID .*");
      String row = lines.get(lines.size() - 1);
      assertThat(row).contains("solving", first.jobs().get(0));

      assertThat(daemon.tool("interrupt", row.split(" ", 2)[0]).code()).isZero();
      assertThat(first.result().stoppedBy()).startsWith("administrator");
      assertThat(first.result().summary().hasSolution()).isTrue();

      RunningSolve second = RunningSolve.endless(session);
      daemon.command("interrupt", second.jobs().get(0));
      assertThat(second.result().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
      assertRefused(ErrorCode.NOT_FOUND, () -> daemon.command("interrupt", "99999"));
    }
  }
}
