package coptcluster.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a node keeps for a client that has lost its link, and for how long. */
class ReturningClientIT {
  private static final Task ENDLESS = RunningSolve.task(SampleProblems.endlessMip());

  @TempDir Path folder;
  private final List<RawClient> clients = new ArrayList<>();

  /** A client's first link to a solve. */
  private record Solving(RawClient link, Wire.ResumeSession proof, Wire.Solve solve, String job) {}

  @AfterEach
  void closeClients() throws IOException {
    for (RawClient client : clients) {
      client.close();
    }
  }

  private RawClient connect(TestDaemon daemon, String user) throws IOException {
    RawClient client = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, user);
    clients.add(client);
    return client;
  }

  private Solving start(TestDaemon daemon, Task task) throws IOException {
    RawClient link = connect(daemon, "ann");
    Wire.SessionOpened opened = link.open(Wire.OpenSession.newBuilder()).getSessionOpened();
    link.upload(1, task.model());
    Wire.Solve solve =
        Wire.Solve.newBuilder()
            .setRetryKey(1)
            .setModelId(1)
            .setOrder(Messages.toWire(task))
            .build();
    String job = link.ask(Messages.frame(2).setSolve(solve)).getJobStarted().getJobId();
    link.next(frame -> frame.getJobEvent().hasIncumbent() || frame.getJobEvent().hasResult());
    Wire.ResumeSession proof =
        Wire.ResumeSession.newBuilder()
            .setSessionId(opened.getSessionId())
            .setResumeSecret(opened.getResumeSecret())
            .build();
    return new Solving(link, proof, solve, job);
  }

  private RawClient resume(TestDaemon daemon, Solving solving) throws IOException {
    RawClient link = connect(daemon, "ann");
    assertThat(
            link.ask(Messages.frame(1).setResumeSession(solving.proof))
                .getSessionOpened()
                .getResumeSecret())
        .isEqualTo(solving.proof.getResumeSecret());
    assertThat(link.ask(Messages.frame(2).setSolve(solving.solve)).getJobStarted().getJobId())
        .isEqualTo(solving.job);
    return link;
  }

  private static Wire.JobEvent result(RawClient link) throws IOException {
    return link.next(frame -> frame.getJobEvent().hasResult()).getJobEvent();
  }

  private void assertCannotResume(TestDaemon daemon, String user, Wire.ResumeSession proof)
      throws IOException {
    assertThat(
            connect(daemon, user)
                .ask(Messages.frame(1).setResumeSession(proof))
                .getFailure()
                .getCode())
        .isEqualTo(ErrorCode.SESSION_ENDED.number());
  }

  private static Wire.ResumeSession withWrongSecret(Solving solving) {
    return solving.proof.toBuilder().setResumeSecret(ByteString.copyFrom(new byte[16])).build();
  }

  private static void terminate(TestDaemon daemon) {
    daemon.program().signal("TERM");
    assertThat(daemon.program().awaitEnd().code()).isZero();
  }

  @Test
  void afterAResetASolveOutlastsOneThatWasClosedUntilItsTokenIsWanted() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 2", "IdleRelease = 0")) {
      Solving reset = start(daemon, ENDLESS);
      Solving closed = start(daemon, ENDLESS);
      reset.link.reset();
      closed.link.closeInOrder();

      daemon.awaitLog("job " + closed.job + " waits for its client");
      assertThat(daemon.states()).containsExactly("orphaned");

      assertThat(connect(daemon, "bob").open(Wire.OpenSession.newBuilder()).hasSessionOpened())
          .isTrue();
      // One who will not wait may be turned away before the solve has stopped.
      Program.eventually(
          "the token of the solve that was reset",
          () -> connect(daemon, "bob").open(Wire.OpenSession.newBuilder()).hasSessionOpened());
      assertThat(result(resume(daemon, reset)).getResult().getStopKind())
          .isEqualTo(Wire.StopKind.STOP_KIND_ABSENCE);
    }
  }

  @Test
  void aResultOutlivesADrainAndAKillUntilItsClientHasIt() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon daemon = cluster.add("node", null);
      Solving asleep = start(daemon, RunningSolve.task(SampleProblems.smallLp()));
      daemon.command("drain", "--wait");
      daemon.program().kill();
      daemon = cluster.restart("node");

      assertCannotResume(daemon, "bob", asleep.proof);
      assertCannotResume(daemon, "ann", withWrongSecret(asleep));
      assertThat(daemon.cmd("attach", asleep.job, "--json").json().get("status").asText())
          .isEqualTo("OPTIMAL");
      RawClient link = resume(daemon, asleep);
      assertThat(result(link).getResult().getFigures().getObjective()).isCloseTo(36, within(1e-9));
      link.send(Messages.frame(0).setDrop(Wire.Drop.newBuilder().setFinishedKey(1)));
      Wire.DescribeParameter.Builder question =
          Wire.DescribeParameter.newBuilder().setName("relgap");
      assertThat(
              link.ask(Messages.frame(4).setDescribeParameter(question))
                  .getParameterDescription()
                  .getName())
          .isEqualTo("RelGap");
      link.send(Messages.frame(3).setSolve(asleep.solve.toBuilder().setRetryKey(2)));
      assertThat(link.awaitDismissal().getCode()).isEqualTo(ErrorCode.SESSION_ENDED.number());

      Solving away = start(daemon, ENDLESS);
      away.link.reset();
      terminate(daemon);
      daemon = cluster.restart("node");

      assertCannotResume(daemon, "ann", asleep.proof);
      Wire.JobEvent stopped = result(resume(daemon, away));
      assertThat(stopped.getResult().getStopKind()).isEqualTo(Wire.StopKind.STOP_KIND_SHUTDOWN);
      assertThat(stopped.getData()).isNotEmpty();
    }
  }

  @Test
  void aResultOutlivesAKillThoughItsClientHasNotBeenMissedYet() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon daemon = cluster.add("node", null, "LeaseTime = 600");
      Solving asleep = start(daemon, RunningSolve.task(SampleProblems.smallLp()));
      daemon.awaitLog("job " + asleep.job + " waits for its client");
      assertThat(daemon.states()).containsExactly("idle");

      daemon.program().kill();

      assertThat(
              result(resume(cluster.restart("node"), asleep))
                  .getResult()
                  .getFigures()
                  .getObjective())
          .isCloseTo(36, within(1e-9));
    }
  }

  @Test
  void anAbandonedSessionIsEndedOnceItsNodeIsInTheTree() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon root = cluster.add("root", null, "NumToken = 0");
      TestDaemon next = cluster.add("next", "root", "NumToken = 1");
      TestDaemon cutOff = cluster.add("cutOff", null, "NumToken = 2");
      Solving left = start(cutOff, ENDLESS);
      Solving other = start(cutOff, ENDLESS);
      left.link.reset();

      RawClient movedOn = connect(next, "ann");
      assertThat(movedOn.open(Wire.OpenSession.newBuilder()).hasSessionOpened()).isTrue();
      movedOn.send(
          Messages.frame(0)
              .setDrop(
                  Wire.Drop.newBuilder()
                      .addAbandoned(withWrongSecret(other))
                      .addAbandoned(left.proof)));
      movedOn.ask(Messages.frame(2).setCloseSession(Wire.CloseSession.getDefaultInstance()));
      movedOn.close();
      cutOff.command("setparent", root.address());

      cutOff.awaitInfo("activeClients", 1);
      assertCannotResume(cutOff, "ann", left.proof);
      assertThat(cutOff.states()).containsExactly("solving");

      other.link.send(Messages.frame(0).setDrop(Wire.Drop.newBuilder().addAbandoned(other.proof)));
      cutOff.awaitInfo("activeClients", 0);
    }
  }
}
