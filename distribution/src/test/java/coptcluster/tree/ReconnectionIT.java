package coptcluster.tree;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchFixtures;
import coptcluster.batch.Submission;
import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReconnectionIT {
  private static final int COLUMNS = 50_000;

  @TempDir static Path folder;
  private static TestDaemon daemon;
  private FaultyProxy proxy;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "NumToken = 1", "LeaseTime = 1.5");
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  @BeforeEach
  void interpose() throws IOException {
    proxy = new FaultyProxy(daemon.port());
  }

  @AfterEach
  void theTokenComesBack() throws IOException {
    proxy.close();
    daemon.awaitInfo("availableTokens", 1);
  }

  private ClusterSession open() {
    return daemon.open("Cluster=" + proxy.address(), "Failovers=0");
  }

  private static long jobsRun(JobResult result) {
    String session = sessionOf(result);
    daemon.awaitLog("job " + result.job() + " .* ended");
    return daemon.log().lines().filter(line -> line.contains("job " + session)).count();
  }

  /** The session's id, and the dash that follows it in the ids of its jobs. */
  private static String sessionOf(JobResult result) {
    return result.job().substring(0, result.job().lastIndexOf('-') + 1);
  }

  @ParameterizedTest
  @CsvSource({"CUT, true", "STALL, true", "CUT, false", "STALL, false"})
  void aFaultDuringUploadOrDownloadRunsTheJobOnce(FaultyProxy.Fault fault, boolean upload) {
    try (ClusterSession session = open()) {
      proxy.plan(fault, upload, 300_000);

      RunningSolve solve =
          RunningSolve.start(
              new RemoteModel(session), RunningSolve.task(SampleProblems.wideLp(COLUMNS)));
      JobResult result = solve.result();

      assertThat(proxy.faults()).isEqualTo(1);
      assertThat(result.arrays().get(Section.VALUES).array()).hasSize(COLUMNS).containsOnly(1);
      assertThat(jobsRun(result)).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT", "STALL"})
  void aFaultDuringTheSolveLosesNoLineOfItsLog(FaultyProxy.Fault fault) {
    try (ClusterSession session = open()) {
      proxy.plan(fault, false, 400);
      Task task =
          RunningSolve.task(SampleProblems.endlessMip())
              .withParameters(Parameters.NONE.with("TimeLimit", 2.5));

      RunningSolve solve = RunningSolve.start(new RemoteModel(session), task);
      JobResult result = solve.result();

      assertThat(proxy.faults()).isEqualTo(1);
      assertThat(result.summary().status()).isEqualTo(SolveStatus.TIMEOUT);
      assertThat(jobsRun(result)).isEqualTo(1);
      for (String line :
          List.of("Running HiGHS", "Presolving model", "Solving MIP model", "Solving report")) {
        assertThat(solve.logLines()).filteredOn(logged -> logged.contains(line)).hasSize(1);
      }
    }
  }

  @Test
  void aSolveGoesOnWhenItsLinkIsBackTenSecondsAfterAReset() {
    try (ClusterSession session = daemon.open("Cluster=" + proxy.address())) {
      RunningSolve solve = RunningSolve.endless(session);

      proxy.setAway(true);
      LockSupport.parkNanos(Duration.ofSeconds(10).toNanos());
      proxy.setAway(false);

      Program.eventually("its return", () -> daemon.states().equals(List.of("solving")));
      JobResult result = solve.interrupt();
      assertThat(result.stoppedBy()).isEqualTo("client");
      assertThat(result.attempts()).isEqualTo(1);
      assertThat(jobsRun(result)).isEqualTo(1);
    }
  }

  @Test
  void fetchGetsALargeResultThroughAGatewayThatCutsEachConnection() {
    Task task = RunningSolve.task(SampleProblems.wideLp(COLUMNS));
    BatchClient batch =
        new BatchClient(daemon.settings("Cluster=" + proxy.address()), notice -> {});
    String job =
        BatchFixtures.submit(batch, List.of(new Submission("key", "wide", "", task))).get(0);
    BatchFixtures.end(batch, job);
    proxy.limitDownwards(FaultyProxy.Fault.CUT, 200_000);

    assertThat(batch.fetch(job).arrays().get(Section.VALUES).array())
        .hasSize(COLUMNS)
        .containsOnly(1);
    assertThat(proxy.faults()).isGreaterThan(1);
  }

  @Test
  void aGatewayThatCutsQuietConnectionsCutsNeitherAWaitNorASolve() {
    proxy.cutWhenIdle(Duration.ofSeconds(1));
    try (ClusterSession session = open()) {
      Task quiet =
          RunningSolve.task(SampleProblems.endlessMip())
              .withParameters(Parameters.NONE.with("TimeLimit", 4).with("Logging", 0));
      RunningSolve solve = RunningSolve.start(new RemoteModel(session), quiet);

      assertRefused(
          ErrorCode.QUEUE_TIMEOUT, () -> daemon.open("Cluster=" + proxy.address(), "WaitTime=4"));

      assertThat(solve.result().summary().status()).isEqualTo(SolveStatus.TIMEOUT);
      assertThat(proxy.faults()).isZero();
    }
  }

  @Test
  void anIdleSessionKeepsItsTokenOverACutAndLosesItToSilence() {
    try (ClusterSession session = open()) {
      String before = sessionOf(RunningSolve.solveSmall(session));
      proxy.strike(FaultyProxy.Fault.CUT);
      assertThat(sessionOf(RunningSolve.solveSmall(session))).isEqualTo(before);

      proxy.setAsleep(true);
      daemon.awaitInfo("availableTokens", 1);
      proxy.setAsleep(false);

      assertThat(sessionOf(RunningSolve.solveSmall(session))).isNotEqualTo(before);
    }
  }

  @Test
  void aSolveRunsOnWhileItsLaptopSleepsAndItsResultWaits() {
    try (ClusterSession session = open()) {
      Task task =
          RunningSolve.task(SampleProblems.endlessMip())
              .withParameters(Parameters.NONE.with("TimeLimit", 6));
      RunningSolve solve = RunningSolve.start(new RemoteModel(session), task);
      solve.awaitIncumbent();

      proxy.setAsleep(true);
      Program.eventually("an orphan", () -> daemon.states().equals(List.of("orphaned")));
      daemon.awaitInfo("availableTokens", 1);
      JsonNode attached = daemon.cmd("attach", solve.jobs().get(0), "--json").json();
      proxy.setAsleep(false);

      assertThat(attached.get("status").asText()).isEqualTo("TIMEOUT");
      assertThat(solve.result().summary().figures().objective())
          .isEqualTo(attached.get("objective").asDouble());
      assertThat(solve.result().attempts()).isEqualTo(1);
      RunningSolve.solveSmall(session);
    }
  }

  @Test
  void aClientThatQueuesToStartAgainReturnsToItsSolveWhenItCan() throws IOException {
    try (ClusterSession session =
        daemon.open("Cluster=" + proxy.address() + ";" + daemon.address(), "KeepRunning=true")) {
      RunningSolve solve = RunningSolve.endless(session);
      proxy.close();
      daemon.awaitInfo("queueSize", 1);

      proxy = new FaultyProxy(daemon.port(), proxy.port());

      Program.eventually("its return", () -> daemon.states().equals(List.of("solving")));
      daemon.awaitInfo("queueSize", 0);
      JobResult result = solve.interrupt();
      assertThat(result.attempts()).isEqualTo(1);
      assertThat(jobsRun(result)).isEqualTo(1);
    }
  }
}
