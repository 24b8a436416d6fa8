package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.cmdAs;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.scenario;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Parameters;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Batch jobs under the scheduler's policies. */
@Timeout(300)
class BatchPolicyIT {
  @TempDir Path folder;

  @Test
  void onlyAJobWhoseTimeLimitFitsTheGapUsesWhatIsEarmarked() {
    try (TestDaemon daemon =
        TestDaemon.start(
            folder,
            "NumToken = 3",
            "[Policy]",
            "MaxStarve = 0.1",
            "[Resources]",
            "Cluster = seat:2")) {
      BatchClient client = client(daemon, "Use=seat");
      List<String> held;
      try (ClusterSession unusedSeat = daemon.open("Use=seat", "HoldTime=3600", "WaitTime=30")) {
        String large = submit(client(daemon, "Use=seat=2"), scenarioJob("", 1));
        Program.eventually(
            "the earmark", () -> BatchReport.remark(status(client, large)).contains("earmarked"));
        held = List.of(large, submit(client, scenarioJob("", 2)), submit(client, limited(7200)));
        assertThat(objective(end(client, submit(client, limited(600))))).isEqualTo(11);
        assertThat(held).allMatch(id -> status(client, id).getAttempts() == 0);
      }
      assertThat(held).extracting(id -> objective(end(client, id))).containsExactly(5.0, 8.0, 11.0);
      Program.eventually(
          "the seats", () -> daemon.command("getresources").findValue("inUse").asInt() == 0);
    }
  }

  private static Submission limited(int seconds) {
    Parameters limit = Parameters.NONE.with(Parameters.TIME_LIMIT, seconds);
    return new Submission("", "limited", "", scenarioJob("", 3).task().withParameters(limit));
  }

  @Test
  void aSweepWaitsInTheOrderOfItsSubmission() {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      List<String> ids =
          submit(
              client(daemon),
              IntStream.range(0, 500).mapToObj(size -> scenarioJob("", size)).toList());
      daemon.awaitInfo("queueSize", ids.size());
      assertThat(daemon.command("getqueue").findValuesAsText("job")).isEqualTo(ids);
    }
  }

  @Test
  void aSubmissionThatMaxWaitingCutsShortSaysHowToFinishIt() {
    try (TestDaemon daemon =
        TestDaemon.start(folder, "NumToken = 0", "[Policy]", "MaxWaiting = 2")) {
      TestDaemon.write(folder.resolve("plan.lp"), scenario(1));
      Program.Ended first = daemon.cmd("submit", "plan.lp", "--grid", "TimeLimit=100,200,300");
      assertThat(first.code()).isEqualTo(3);
      assertThat(first.err()).contains("MaxWaiting", "2 of 3 jobs are submitted", "--key ");
      daemon.command("settoken", "1");
      List<String> ids = first.out().lines().toList();
      ids.forEach(id -> end(client(daemon), id));

      String key = first.err().substring(first.err().lastIndexOf("--key ") + 6).strip();
      Program.Ended second =
          daemon.cmd("submit", "plan.lp", "--grid", "TimeLimit=100,200,300", "--key", key);
      assertThat(second.out().lines()).hasSize(3).containsAll(ids);
    }
  }

  @Test
  void submitWarnsThatAnAllocationDoesNotServeItsJobs() {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1")) {
      TestDaemon.write(folder.resolve("plan.lp"), scenario(1));
      String cmd = Prerequisites.checkout().resolve("copt_cmd").toString();
      Program.Ended ended = daemon.cmd("alloc", "-n", "1", "--", cmd, "submit", "plan.lp");
      assertThat(ended.err()).contains("outside this allocation");
      assertThat(objective(end(client(daemon), ended.out().strip()))).isEqualTo(5);
    }
  }

  @Test
  void aChildListsItsRequestsWithTheirPlacesInTheWholeQueue() {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon root = cluster.add("root", null, "NumToken = 0", "[Policy]", "FairShare = true");
      TestDaemon child = cluster.add("child", "root", "NumToken = 0");
      TestDaemon.write(child.folder().resolve("plan.lp"), scenario(1));
      submit(client(root, "Priority=5"), scenarioJob("", 1));
      List<String> sweep = submit(client(child), List.of(scenarioJob("", 1), scenarioJob("", 2)));
      String colleague = cmdAs(child, "colleague", "submit", "plan.lp").out().strip();
      Program.eventually(
          "the users' turns",
          () ->
              child.command("getqueue").findValuesAsText("place").equals(List.of("2", "3", "4"))
                  && child
                      .command("getqueue")
                      .findValuesAsText("job")
                      .equals(List.of(colleague, sweep.get(0), sweep.get(1))));
    }
  }
}
