package coptcluster.tree;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbsentClientIT {
  @TempDir Path folder;

  /** Starts an endless solve in a real client, kills that, and returns the job's id. */
  private String abandon(TestDaemon daemon, String settings) {
    Path laptop =
        TestDaemon.write(
                folder.resolve("laptop/client.ini"),
                "Cluster = " + daemon.address() + "\n" + settings)
            .getParent();
    ModelFiles.write(folder.resolve("endless.lp"), SampleProblems.endlessMip(), Names.NONE);
    try (Program client = Program.start(laptop, "copt_cmd", "solve", "../endless.lp")) {
      client.awaitOutput("Solving MIP model");
      return client.awaitOutput("job (\\S+) started").group(1);
    }
  }

  @Test
  void withKeepRunningASolveOutlivesItsClientAndIsAttachedFromAnyNode() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon root = cluster.add("root", null, "NumToken = 0");
      TestDaemon child = cluster.add("child", "root", "NumToken = 1");
      cluster.awaitWhole();
      String job = abandon(root, "KeepRunning = true");

      assertRefused(ErrorCode.QUEUE_TIMEOUT, () -> root.open("WaitTime=4"));
      assertThat(child.states()).containsExactly("orphaned");
      ProcessBuilder stranger = Program.launcher(root.folder(), "copt_cmd", "attach", job);
      stranger.environment().put("XDG_CONFIG_HOME", folder.resolve("stranger").toString());
      try (Program reader = Program.interruptible(stranger)) {
        reader.awaitOutput("Solving MIP model");
        reader.signal("INT");
        Program.Ended refused = reader.awaitEnd();

        assertThat(refused.code()).isEqualTo(3);
        assertThat(refused.err()).contains("[Error] job " + job + " was made by another client");
        assertThat(child.states()).containsExactly("orphaned");
      }
      try (Program attached =
          Program.start(
              root.folder(),
              "copt_cmd",
              "attach",
              job,
              "--json",
              "--model",
              "../endless.lp",
              "--sol",
              "best.sol")) {
        attached.awaitOutput("Solving MIP model");
        attached.signal("TERM");
        JsonNode result = attached.awaitEnd().json();

        assertThat(result.get("status").asText()).isEqualTo("INTERRUPTED");
        assertThat(result.get("node").asText()).isEqualTo(child.address());
        assertThat(result.get("warnings")).isEmpty();
        assertThat(root.folder().resolve("best.sol")).content().startsWith("# Objective value");
      }
      child.awaitInfo("availableTokens", 1);
    }
  }

  @Test
  void anOrphanStopsAtItsLimitAndKeepsItsBestSolution() {
    try (TestDaemon daemon = TestDaemon.start(folder, "OrphanLimit = 1")) {
      String job = abandon(daemon, "KeepRunning = yes");
      daemon.awaitInfo("activeClients", 0);

      Program.Ended attached = daemon.cmd("attach", job.toUpperCase(Locale.ROOT) + " ", "--json");

      assertThat(attached.code()).isEqualTo(4);
      assertThat(attached.out()).contains("\"stoppedBy\":\"OrphanLimit\"", "\"hasSolution\":true");
    }
  }

  @Test
  void anIdleSessionYieldsToAWaiterAndQueuesAgainUnnoticed() {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1", "IdleRelease = 0.3");
        ClusterSession idle = daemon.open("WaitTime=0")) {
      RemoteModel model = new RemoteModel(idle);
      Task task = RunningSolve.task(SampleProblems.smallLp());
      RunningSolve.start(model, task).result();
      RunningSolve queued;
      try (ClusterSession waiter = daemon.open("WaitTime=60")) {
        RunningSolve busy = RunningSolve.endless(waiter);
        queued = RunningSolve.start(model, task);
        daemon.awaitInfo("queueSize", 1);

        assertRefused(ErrorCode.QUEUE_TIMEOUT, () -> daemon.open("WaitTime=1.5"));
        assertThat(busy.interrupt().attempts()).isEqualTo(1);
      }
      assertThat(queued.result().summary().figures().objective()).isCloseTo(36, within(1e-9));
      assertThat(queued.result().summary().warnings()).isEmpty();
    }
  }

  @Test
  void yieldingTheTokenDoesNotCostAResultThatIsStillOnItsWay() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1", "IdleRelease = 0.3");
        RawClient slow = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, "slow")) {
      Task task = RunningSolve.task(SampleProblems.smallLp());
      Wire.Frame.Builder solve = solveOf(task);
      slow.open(Wire.OpenSession.newBuilder());
      slow.upload(1, task.model());
      slow.send(solve);
      slow.next(frame -> frame.getJobEvent().hasResult());

      daemon.open("WaitTime=60").close();

      // A dismissal would tell the client to solve again elsewhere.
      assertThat(slow.ask(solve).hasJobStarted()).isTrue();
      assertThat(slow.next(frame -> frame.getJobEvent().hasResult()).getRequestId()).isEqualTo(2);
    }
  }

  @Test
  void aShutdownWaitsForAResultThatIsStillOnItsWay() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder);
        RawClient slow = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, "slow")) {
      // Its result is more than the sockets' buffers hold.
      Task task = RunningSolve.task(SampleProblems.wideLp(400_000));
      slow.open(Wire.OpenSession.newBuilder());
      slow.upload(1, task.model());
      slow.send(solveOf(task));
      daemon.program().awaitOutput("ended OPTIMAL");

      daemon.program().signal("TERM");
      daemon.program().awaitOutput("ended by server shutdown");

      Wire.JobEvent result = slow.next(frame -> frame.getJobEvent().hasResult()).getJobEvent();
      for (long bytes = result.getData().size(); bytes < result.getDataSize(); ) {
        Wire.Frame part = slow.next(frame -> !frame.hasHeartbeat());
        assertThat(part.getBodyCase()).isEqualTo(Wire.Frame.BodyCase.DATA);
        bytes += part.getData().getData().size();
      }
    }
  }

  private static Wire.Frame.Builder solveOf(Task task) {
    return Messages.frame(2)
        .setSolve(
            Wire.Solve.newBuilder().setRetryKey(1).setModelId(1).setOrder(Messages.toWire(task)));
  }
}
