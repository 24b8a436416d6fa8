package coptcluster.tree;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailoverIT {
  @TempDir Path folder;
  private TestCluster cluster;

  @BeforeEach
  void start() {
    cluster = new TestCluster(folder);
    cluster.add("root", null, "NumToken = 1");
    cluster.add("middle", "root", "NumToken = 1");
    cluster.add("leaf", "middle", "NumToken = 1");
    cluster.awaitWhole();
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private ClusterSession open(String... settings) {
    return cluster
        .node("leaf")
        .open(
            Stream.concat(Stream.of(cluster.everyNode()), Stream.of(settings))
                .toArray(String[]::new));
  }

  @Test
  void aSolveOutlivesItsNodeUnlessFailoverIsOff() {
    try (ClusterSession session = open()) {
      Task task =
          RunningSolve.task(SampleProblems.endlessMip())
              .withParameters(Parameters.NONE.with("TimeLimit", 6));
      RunningSolve solve = RunningSolve.start(new RemoteModel(session), task);
      Program.eventually("better solutions", () -> solve.incumbents().size() >= 2);
      String first = session.node();
      double streamed = Collections.min(solve.incumbents());

      cluster.nodeAt(first).program().kill();
      JobResult result = solve.result();

      assertThat(result.attempts()).isEqualTo(2);
      assertThat(result.node()).isNotEqualTo(first);
      assertThat(result.summary().status()).isEqualTo(SolveStatus.TIMEOUT);
      assertThat(result.summary().figures().objective()).isLessThanOrEqualTo(streamed);
      assertThat(result.summary().warnings())
          .anyMatch(warning -> warning.contains("after losing " + first));
      assertThat(solve.logLines())
          .anyMatch(line -> line.contains("MIP start solution is feasible"));

      // It has moved with its engine's version, and has still named none.
      Problem miqp = DenseProblem.minimize().column('I', -2.8, 0, 9).term(1, 0, 0).build();
      JobResult later =
          RunningSolve.start(new RemoteModel(session), RunningSolve.task(miqp)).result();
      assertThat(later.summary().engine()).startsWith("scip:");
    }
    try (ClusterSession session = open("Failovers=0")) {
      RunningSolve solve = RunningSolve.endless(session);

      cluster.nodeAt(session.node()).program().kill();

      assertRefused(ErrorCode.CONNECTION_LOST, solve::result);
    }
  }

  @Test
  void aModelThatKillsItsHostsDoesNotVisitThemAll() {
    try (ClusterSession session = open("Failovers=1")) {
      RunningSolve solve = RunningSolve.endless(session);
      cluster.nodeAt(session.node()).program().kill();
      Program.eventually("a second attempt", () -> solve.jobs().size() == 2);
      cluster.nodeAt(session.node()).program().kill();

      JobResult result = solve.result();

      assertThat(result.attempts()).isEqualTo(2);
      assertThat(result.summary().status()).isEqualTo(SolveStatus.UNFINISHED);
      assertThat(result.stoppedBy()).isEqualTo("loss of the server");
      assertThat(result.summary().figures().objective())
          .isEqualTo(Collections.min(solve.incumbents()));
    }
  }

  @Test
  void theTreeServesWithoutItsRootAndFormsAgain() {
    cluster.node("root").command("settoken", "0");
    try (ClusterSession first = open();
        ClusterSession second = open()) {
      RunningSolve solve = RunningSolve.endless(first);
      CompletableFuture<ClusterSession> senior =
          CompletableFuture.supplyAsync(
              () -> open("WaitTime=60"), task -> new Thread(task).start());
      cluster.node("root").awaitInfo("queueSize", 1);
      CompletableFuture<ClusterSession> junior =
          CompletableFuture.supplyAsync(
              () -> cluster.node("leaf").open("WaitTime=60"), task -> new Thread(task).start());
      cluster.node("leaf").awaitInfo("queueSize", 1);

      cluster.node("root").program().kill();
      cluster.node("middle").awaitInfo("queueSize", 1);
      second.close();

      try (ClusterSession moved = senior.join()) {
        assertThat(junior).isNotDone();
        RunningSolve.solveSmall(moved);
        cluster.restart("root");
        cluster.awaitWhole();
        try (ClusterSession last = junior.join()) {
          assertThat(RunningSolve.solveSmall(last).node())
              .isEqualTo(cluster.node("root").address());
        }
      }
      JobResult untouched = solve.interrupt();
      assertThat(untouched.attempts()).isEqualTo(1);
      assertThat(untouched.stoppedBy()).isEqualTo("client");
    }
  }

  @Test
  void drainingAndRestartingEachNodeInTurnUnderLoadFailsNoJob() {
    AtomicBoolean done = new AtomicBoolean();
    Map<String, AtomicInteger> solved = new ConcurrentHashMap<>();
    ClientSettings settings = cluster.node("root").settings(cluster.everyNode(), "WaitTime=60");
    Runnable client =
        () -> {
          for (int job = 0; job < 5_000 && !done.get(); job++) {
            try (ClusterSession session =
                ClusterSession.open(settings, notice -> {}, new StopSignal())) {
              JobResult result = RunningSolve.solveSmall(session);
              assertThat(result.attempts()).isEqualTo(1);
              solved
                  .computeIfAbsent(result.node(), unused -> new AtomicInteger())
                  .incrementAndGet();
              LockSupport.parkNanos(30_000_000);
            }
          }
        };
    List<CompletableFuture<Void>> clients =
        Stream.generate(() -> CompletableFuture.runAsync(client, task -> new Thread(task).start()))
            .limit(4)
            .toList();
    try {
      for (String name : List.of("leaf", "middle", "root")) {
        cluster.node(name).command("drain", "--wait");
        cluster.node(name).program().signal("TERM");
        assertThat(cluster.node(name).program().awaitEnd().code()).isZero();
        solved.clear();
        TestDaemon restarted = cluster.restart(name);
        restarted.command("resume");
        cluster.awaitWhole();
        Program.eventually(
            "work on " + name,
            () ->
                solved.containsKey(restarted.address())
                    || clients.stream().anyMatch(CompletableFuture::isDone));
      }
    } finally {
      done.set(true);
    }
    clients.forEach(CompletableFuture::join);
  }

  @Test
  void aSignalThatReachesTheWorkerFirstMovesTheSolveAndALostUploadKeepsItsSolution()
      throws IOException {
    TestDaemon first = cluster.node("leaf");
    first.command("setparent", "none");
    cluster.node("middle").command("setparent", "none");
    FaultyProxy proxy = new FaultyProxy(cluster.node("root").port());
    try (ClusterSession session =
        open("Cluster=" + first.address() + ";" + proxy.address(), "ReconnectTime=3")) {
      RunningSolve solve = RunningSolve.endless(session);
      proxy.plan(FaultyProxy.Fault.STALL, true, 1_000);

      List<ProcessHandle> workers = first.workers();
      workers.forEach(ProcessHandle::destroy);
      Program.eventually("its end", () -> workers.stream().noneMatch(ProcessHandle::isAlive));
      first.program().signal("TERM");
      Program.eventually("a stalled upload", () -> proxy.faults() == 1 || solve.hasEnded());
      proxy.close();

      JobResult result = solve.result();
      assertThat(result.summary().status()).isEqualTo(SolveStatus.UNFINISHED);
      assertThat(result.job()).isEqualTo(solve.jobs().get(0));
      assertThat(result.summary().figures().objective())
          .isEqualTo(Collections.min(solve.incumbents()));
    } finally {
      proxy.close();
    }
  }
}
