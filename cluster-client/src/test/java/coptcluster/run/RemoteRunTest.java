package coptcluster.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.fake.FakeClock;
import coptcluster.fake.FakeLink;
import coptcluster.fake.FakeNode;
import coptcluster.fake.Script;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Section;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a client makes of each kind of fault, under default settings unless a test says otherwise.
 */
@Timeout(120)
class RemoteRunTest {
  private static final StopReason ABSENCE =
      new StopReason(StopReason.Kind.ABSENCE, "loss of the client's connection");

  private final FakeClock clock = new FakeClock();

  private FakeClient client(FakeNode... nodes) {
    return new FakeClient(clock, Map.of(), nodes);
  }

  private static Script search() {
    return new Script().incumbent(10).log("fault").result(SolveStatus.OPTIMAL, 13);
  }

  private static Script rest() {
    return new Script().result(SolveStatus.OPTIMAL, 14);
  }

  /** Cuts the link once, at the line "fault" of a job's log, and then does more. */
  private static void atFault(FakeNode node, Runnable more) {
    node.path =
        (link, frame) -> {
          boolean due = frame.getJobEvent().getLog().getLinesList().contains("fault");
          if (due) {
            node.path = FakeLink.Path.CLEAR;
            more.run();
          }
          return due;
        };
  }

  private static double timeLimit(FakeNode.Job job) {
    return Messages.fromWire(job.solve.getOrder().getParameters()).get("TimeLimit").orElseThrow();
  }

  @Test
  void aLinkThatIsBackTenSecondsAfterAResetKeepsItsSolve() {
    FakeNode node = new FakeNode("a", clock, search());
    atFault(node, () -> node.cutOff(Duration.ofSeconds(10)));

    JobResult result = client(node).solve();

    assertThat(result.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(result.attempts()).isEqualTo(1);
    assertThat(node.jobs).hasSize(1);
  }

  @Test
  void aSolveThatWasStoppedForItsClientsAbsenceGoesOnFromItsBestSolution() {
    FakeNode node =
        new FakeNode("a", clock, new Script().incumbent(10).stopped(ABSENCE, 11), rest());
    FakeClient client = new FakeClient(clock, Map.of("Failovers", "0"), node);

    JobResult result = client.solve();

    assertThat(result.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(result.attempts()).isEqualTo(2);
    assertThat(result.summary().figures().seconds()).isEqualTo(60);
    assertThat(result.summary().warnings())
        .containsExactly("the solve was started again after this client was away");
    FakeNode.Job second = node.jobs.get(1);
    assertThat(second.startsFrom(11)).isTrue();
    assertThat(timeLimit(second)).isEqualTo(970);
    assertThat(second.solve.getOrder().getFailedOver()).isFalse();
    assertThat(node.sessions()).containsExactly("a2");
    assertThat(client.notices)
        .contains(
            "[ Warn] job a1-1 was stopped because this client was away; attempt 2 starts on a:1 from the best solution so far, 11.0");
  }

  @Test
  void aSolveThatIsAlwaysStoppedForAbsenceEndsAllTheSame() {
    FakeNode node = new FakeNode("a", clock, new Script().stopped(ABSENCE, 11));

    JobResult result = client(node).solve();

    assertThat(result.attempts()).isEqualTo(21);
    assertThat(result.stopReason()).isEqualTo(ABSENCE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoneNodeIsWaitedForWhenItRestarts(boolean orderly) {
    FakeNode node =
        new FakeNode(
            "a", clock, orderly ? new Script().stopped(StopReason.SHUTDOWN, 10) : search(), rest());
    node.path =
        (link, frame) -> {
          boolean due = node.jobs.size() == 1 && (frame.hasDone() || frame.getJobEvent().hasLog());
          if (due) {
            node.restart(Duration.ofSeconds(200));
          }
          return due && !orderly;
        };
    FakeClient client = client(node);

    JobResult result = client.solve();

    assertThat(result.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(node.jobs.get(1).startsFrom(10)).isTrue();
    assertThat(node.jobs.get(1).solve.getOrder().getFailedOver()).isEqualTo(!orderly);
    assertThat(client.notices)
        .filteredOn(line -> line.endsWith("; trying again for 300 s"))
        .hasSize(1);
  }

  @Test
  void aResultThatANodeStoresAsItShutsDownIsFetchedAndNotSolvedAgain() {
    FakeNode node = new FakeNode("a", clock, search());
    node.path =
        (link, frame) -> {
          if (frame.getJobEvent().hasResult() && node.links == 1) {
            node.closePort(Duration.ofSeconds(6));
            link.dismiss(new Refusal(ErrorCode.SHUTTING_DOWN, "the server is shutting down"));
          }
          return false;
        };

    assertThat(client(node).solve().summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(node.jobs).hasSize(1);
  }

  @Test
  void aSolveThatCannotGoOnAfterAnAbsenceIsUnfinished() {
    FakeNode node = new FakeNode("a", clock, new Script().stopped(ABSENCE, 11));
    node.path =
        (link, frame) -> {
          if (frame.hasDone()) {
            node.restart(Duration.ofDays(1));
          }
          return false;
        };

    JobResult result = client(node).solve();

    assertThat(result.summary().status()).isEqualTo(SolveStatus.UNFINISHED);
    assertThat(result.summary().figures().objective()).isEqualTo(11);
    assertThat(result.summary().warnings()).singleElement().asString().contains("cannot reach");
  }

  @Test
  void aSolveThatIsStoppedAndClosedDuringAnOutageIsEndedAfterIt() {
    FakeNode node = new FakeNode("a", clock, search());
    try (FakeClient client = client(node)) {
      atFault(node, () -> node.cutOff(Duration.ofMinutes(10)));
      clock.later(5_000, () -> client.stop.raise(StopReason.CLIENT));
      assertThat(client.solve().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
    }

    clock.pass(Duration.ofMinutes(11));

    assertThat(node.sessions()).isEmpty();
  }

  @Test
  void aSolveThatIsStoppedDuringAnOutageIsEndedThoughItsSessionStaysOpen() {
    FakeNode node = new FakeNode("a", clock, search(), rest());
    FakeClient client = client(node);
    atFault(node, () -> node.cutOff(Duration.ofMinutes(10)));
    clock.later(5_000, () -> client.stop.raise(StopReason.CLIENT));
    assertThat(client.solve().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);

    clock.pass(Duration.ofMinutes(11));

    assertThat(node.sessions()).isEmpty();
    assertThat(client.model.run(Script.task(), false, JobMonitor.NONE, new StopSignal()).job())
        .isEqualTo("a2-2");
  }

  @Test
  void closingLeavesAResultThatTheUserWasToldToAttach() {
    FakeNode node = behindAGateway();
    try (FakeClient client = client(node)) {
      client.solve();
    }

    clock.pass(Duration.ofHours(1));

    assertThat(node.sessions()).containsExactly("a1");
  }

  @Test
  void aNodeThatStaysDownLeavesTheBestSolutionAfterReconnectTime() {
    FakeNode node = new FakeNode("a", clock, search());
    atFault(node, () -> node.restart(Duration.ofDays(1)));

    JobResult result = client(node).solve();

    assertThat(clock.millis()).isBetween(300_000L, 302_000L);
    assertThat(result.summary().status()).isEqualTo(SolveStatus.UNFINISHED);
    assertThat(result.stoppedBy()).isEqualTo("loss of the server");
    assertThat(result.arrays().get(Section.VALUES).get(0)).isEqualTo(10);
  }

  @Test
  void aSessionOnANodeThatWasOnlyCutOffIsEndedOnceItCanBeReached() {
    FakeNode first = new FakeNode("a", clock, search());
    FakeNode second = new FakeNode("b", clock, rest());
    atFault(first, () -> first.cutOff(Duration.ofHours(1)));

    JobResult result = client(first, second).solve();

    assertThat(result.node()).isEqualTo("b:1");
    assertThat(result.summary().warnings())
        .containsExactly("the solve was started again after losing a:1");
    assertThat(second.abandoned).containsExactly("a1");
    clock.pass(Duration.ofMinutes(59));
    assertThat(first.sessions()).containsExactly("a1");
    clock.pass(Duration.ofMinutes(2));
    assertThat(first.sessions()).isEmpty();
    assertThat(clock.hasTasks()).isFalse();
  }

  @Test
  void aNodeWhosePortStaysClosedIsNotTriedForLong() {
    FakeNode first = new FakeNode("a", clock, search());
    atFault(first, () -> first.restart(Duration.ofDays(1)));
    client(first, new FakeNode("b", clock, rest())).solve();

    clock.pass(Duration.ofMinutes(1));

    assertThat(clock.hasTasks()).isFalse();
  }

  /** Each link lasts for minutes, and never brings the whole result. */
  private FakeNode behindAGateway() {
    FakeNode node = new FakeNode("a", clock, search());
    node.resumesEvents = false;
    node.path =
        (link, frame) -> {
          boolean cut = node.bestDelivered == 10 && frame.hasData();
          clock.pass(Duration.ofMinutes(cut ? 2 : 0));
          return cut;
        };
    return node;
  }

  @Test
  void aResultThatNeverGetsThroughIsGivenUpHoweverOldItsJob() {
    FakeNode node = behindAGateway();

    JobResult result = client(node).solve();

    assertThat(node.links).isEqualTo(22);
    assertThat(clock.millis() - 22 * 120_000).as("the pauses").isEqualTo(33_000);
    assertThat(result.summary().status()).isEqualTo(SolveStatus.UNFINISHED);
    assertThat(result.summary().figures().objective()).isEqualTo(10);
    assertThat(result.summary().warnings())
        .singleElement()
        .asString()
        .contains("too many times", "copt_cmd attach a1-1");
  }

  @Test
  void ctrlCEndsTheRetriesAndTheNextSolveFirstStopsTheJob() {
    FakeNode node = behindAGateway();
    FakeClient client = client(node);
    clock.later(Duration.ofMinutes(5).toMillis(), () -> client.stop.raise(StopReason.CLIENT));

    JobResult result = client.solve();

    assertThat(node.links).isEqualTo(5);
    assertThat(result.summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(result.summary().figures().objective()).isEqualTo(10);

    node.path = FakeLink.Path.CLEAR;
    node.jobs.get(0).interrupted = false;
    client.model.run(Script.task(), false, JobMonitor.NONE, new StopSignal());
    assertThat(node.jobs).extracting(job -> job.interrupted).containsExactly(true, false);
  }

  @Test
  void aQuietSolveOutlastsAnyNumberOfLinksThatCarriedAHeartbeat() {
    FakeNode node =
        new FakeNode("a", clock, new Script().log("late").result(SolveStatus.OPTIMAL, 13));
    node.path =
        (link, frame) -> {
          boolean cut = frame.hasJobEvent() && node.links <= 50;
          if (cut) {
            link.answer(Messages.HEARTBEAT.toBuilder());
          }
          return cut;
        };

    assertThat(client(node).solve().summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(node.links).isEqualTo(51);
  }

  @Test
  void heartbeatsDuringAnUploadThatIsAlwaysCutAreNoNews() {
    FakeNode node = new FakeNode("a", clock, search());
    node.path = (link, frame) -> frame.hasSolve() && link.answer(Messages.HEARTBEAT.toBuilder());

    assertThatThrownBy(client(node)::solve).hasMessageEndingWith("too many times");
  }

  @Test
  void aCrashedSolverIsStartedAgainFromItsBestSolution() {
    FakeNode node =
        new FakeNode(
            "a", clock, new Script().incumbent(10).failure(ErrorCode.ENGINE_CRASHED), rest());

    JobResult result = client(node).solve();

    assertThat(result.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(result.job()).isEqualTo("a1-2");
    assertThat(node.jobs.get(1).startsFrom(10)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"ENGINE_CRASHED, 3", "OUT_OF_MEMORY, 1"})
  void aJobThatFailsForGoodLeavesItsBestSolution(ErrorCode code, int attempts) {
    JobResult result =
        client(new FakeNode("a", clock, new Script().incumbent(10).failure(code))).solve();

    assertThat(result.attempts()).isEqualTo(attempts);
    assertThat(result.summary().status()).isEqualTo(SolveStatus.UNFINISHED);
    assertThat(result.stoppedBy()).isEqualTo("a failure of the job");
    assertThat(result.summary().warnings()).contains("it broke");
    assertThat(result.engine()).isEqualTo(new EngineVersion("scip", "1"));
    assertThat(result.arrays().get(Section.VALUES).get(0)).isEqualTo(10);
  }

  @Test
  void aCrashWithNoSolutionIsAnError() {
    FakeNode node = new FakeNode("a", clock, new Script().failure(ErrorCode.ENGINE_CRASHED));

    assertThatThrownBy(client(node)::solve).isInstanceOf(Refusal.class).hasMessage("it broke");
    assertThat(node.jobs).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"no bundle, 9", "too much, 7"})
  void aJobWhoseEventsCannotBeReadIsStoppedAtOnce(String data, int announced) {
    FakeNode node = new FakeNode("a", clock, new Script().garbled(data, announced));

    assertThatThrownBy(client(node)::solve).isInstanceOf(Refusal.class);
    assertThat(node.jobs).extracting(job -> job.interrupted).containsExactly(true);
  }

  @Test
  void aMonitorThatThrowsAnErrorLeavesNoJobInTheWayOfTheNext() {
    FakeNode node = new FakeNode("a", clock, search());
    FakeClient client = client(node);
    JobMonitor failing =
        new JobMonitor() {
          @Override
          public void log(List<String> lines) {
            throw new AssertionError("the listener's");
          }
        };

    assertThatThrownBy(() -> client.model.run(Script.task(), false, failing, new StopSignal()))
        .hasMessage("the listener's");

    assertThat(client.session.strayIn(client.session.connected(false, new StopSignal())))
        .isPresent();
    assertThat(client.solve().summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    assertThat(node.jobs).extracting(job -> job.interrupted).containsExactly(true, false);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void attachFollowsAJobOverCutLinks(boolean resumesEvents) {
    FakeNode node =
        new FakeNode(
            "a", clock, new Script().log("one").log("two").result(SolveStatus.OPTIMAL, 13));
    FakeClient client = client(node);
    client.solve();
    client.log.clear();
    node.resumesEvents = resumesEvents;
    node.path = (link, frame) -> link.bytesDown() > 1_500 && (resumesEvents || node.links < 5);

    JobResult result =
        new Attachment(
                FakeClient.settings(Map.of(), node), FakeNode.dialler(node), clock, notice -> {})
            .follow("a1-1", client, new StopSignal());

    assertThat(node.links).isGreaterThan(3);
    assertThat(client.log).containsExactly("one", "two");
    assertThat(result.arrays().get(Section.VALUES))
        .isEqualTo(Script.solution(13).get(Section.VALUES));
  }
}
