package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.awaitSolving;
import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.cmdAs;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.job;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.scenario;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.client.BatchQueue;
import coptcluster.client.BatchStatus;
import coptcluster.client.CoptException;
import coptcluster.client.DblParam;
import coptcluster.client.Envr;
import coptcluster.client.EnvrConfig;
import coptcluster.client.Model;
import coptcluster.client.NoResultException;
import coptcluster.kit.Program;
import coptcluster.kit.Refusals;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Wire;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Batch jobs as their users meet them, on one daemon with one token. */
@Timeout(300)
class BatchCommandsIT {
  @TempDir static Path folder;
  private static TestDaemon daemon;
  private static BatchClient client;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "NumToken = 1");
    client = client(daemon);
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  @Test
  void severalFilesAreTunedTogetherAndTheResultIsFetchedAndUsed() throws IOException {
    TestDaemon.write(folder.resolve("one.lp"), scenario(1));
    TestDaemon.write(folder.resolve("two.lp"), scenario(2));
    // Any machine meets this target, so the run ends after the defaults' first trials.
    Program.Ended tuned =
        daemon.cmd(
            "tune one.lp two.lp --time 9000 --par best.par --json --set TuneTargetTime=900 --set RelGap=0.5 --set TuneOutputLevel=3"
                .split(" "));
    assertThat(tuned.code()).as(tuned.all()).isZero();
    String id = tuned.json().get("job").asText();
    assertThat(tuned.json().at("/tuning/verdict").asText()).isEqualTo("defaults");
    assertThat(tuned.all())
        .contains("copt_cmd attach " + id + " --par best.par", "on two.lp: OPTIMAL")
        .containsOnlyOnce("Tuning: 3 trials");
    assertThat(folder.resolve("best.par")).content().matches("RelGap +0.5\\n");

    assertThat(daemon.cmd("fetch", id).out()).contains("one.lp and 1 more", "Best: the defaults");
    assertThat(folder.resolve(id + ".par")).hasSameTextualContentAs(folder.resolve("best.par"));
    assertThat(daemon.cmd("submit", "one.lp", "--par", "best.par", "--wait").out())
        .contains("OPTIMAL", "RelGap=0.5");
  }

  @Test
  void aSweepIsSubmittedOnceSummedUpAndFetched() throws IOException {
    TestDaemon.write(folder.resolve("=small.lp"), scenario(1));
    // Beyond one frame, so that it is kept as a file, which both of its jobs share.
    TestDaemon.write(folder.resolve("large.lp"), "\\ a remark\n".repeat(40_000) + scenario(2));
    String[] submit = {
      "submit",
      "=small.lp",
      "large.lp",
      "--grid",
      "RelGap=0,1e-6",
      "--set",
      "ConfirmTime=60",
      "--sweep",
      "week"
    };

    List<String> ids = daemon.cmd(submit).out().lines().toList();
    assertThat(ids).hasSize(4).doesNotHaveDuplicates().allMatch(BatchIds::matches);
    assertThat(daemon.cmd(submit).out().lines()).containsExactlyElementsOf(ids);

    Program.Ended waited = daemon.cmd("wait", "--sweep", "week", "--json", "--csv", "week.csv");
    assertThat(waited.code()).as(waited.all()).isZero();
    List<JsonNode> results =
        new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(waited.out()).readAll();
    assertThat(results).extracting(result -> result.get("job").asText()).isEqualTo(ids);
    assertThat(results)
        .extracting(result -> result.get("objective").asDouble())
        .containsExactly(5.0, 5.0, 8.0, 8.0);
    assertThat(results)
        .extracting(result -> result.get("checked").asText())
        .containsOnly("second search");
    assertThat(Files.readAllLines(folder.resolve("week.csv")))
        .hasSize(5)
        .element(1)
        .asString()
        .startsWith(ids.get(0) + ",'=small.lp,week,OPTIMAL,5,")
        .contains(",second search,");

    assertThat(daemon.cmd("fetch", ids.get(3), "--sol", "large.sol").code()).isZero();
    assertThat(Files.readString(folder.resolve("large.sol"))).containsPattern("(?m)^x +2$");
    assertThat(daemon.cmd("logs", "-f", ids.get(0)).out()).contains("attempt 1 starts on", "HiGHS");
    assertThat(daemon.cmd("attach", ids.get(2), "--json").json().get("objective").asDouble())
        .isEqualTo(8);

    Path files = folder.resolve("data/store/files");
    assertThat(files.toFile().list()).hasSize(1);
    client.ask(Wire.JobVerb.JOB_VERB_DELETE, ids.get(2));
    assertThat(files.toFile().list()).hasSize(1);
    assertThat(daemon.cmd("delete", "--sweep", "week").out().lines()).hasSize(3);
    assertThat(files).isEmptyDirectory();
  }

  @Test
  void cancellingKeepsTheBestSolutionAndOnlyWhatFellShortRunsAgain() {
    String done = submit(client, scenarioJob("mixed", 1));
    String endless = submit(client, job(SampleProblems.endlessMip()));
    String behind = submit(client, scenarioJob("mixed", 2));
    awaitSolving(client, endless, 1);

    JsonNode waiting = daemon.cmd("status", behind, "--json").json();
    assertThat(waiting.get("status").asText()).isEqualTo("QUEUED");
    assertThat(waiting.get("reason").asText()).contains("tokens");
    assertThat(daemon.command("getjobs").findValuesAsText("job")).containsExactly(endless);

    Program.Ended stranger = cmdAs(daemon, "stranger", "cancel", endless);
    assertThat(stranger.code()).isEqualTo(3);
    assertThat(stranger.err()).contains(endless + " was made by another client");
    assertThat(cmdAs(daemon, "stranger", "status").out()).isEmpty();

    assertThat(daemon.cmd("cancel", "--sweep", "mixed").out().lines()).containsExactly(behind);
    daemon.command("canceljob", endless);
    Wire.BatchJob stopped = end(client, endless);
    assertThat(BatchReport.status(stopped)).isEqualTo("INTERRUPTED");
    assertThat(stopped.getSummary().getStoppedBy()).startsWith("administrator");
    assertThat(client.fetch(endless).arrays().has(Section.VALUES)).isTrue();
    assertThat(status(client, behind).getAttempts()).isZero();

    assertThat(daemon.cmd("rerun", "--sweep", "mixed").out().lines()).containsExactly(behind);
    assertThat(objective(end(client, behind))).isEqualTo(8);
    assertThat(status(client, done).getAttempts()).isOne();
  }

  @Test
  void whatCanNeverRunIsRefusedAndNotKept() {
    TestDaemon.write(folder.resolve("good.lp"), scenario(1));
    TestDaemon.write(folder.resolve("bad.lp"), "Dear Sir,\n");
    Program.Ended unreadable = daemon.cmd("submit", "good.lp", "bad.lp", "--sweep", "never");
    assertThat(unreadable.code()).isEqualTo(2);
    assertThat(unreadable.err()).contains("bad.lp:1");

    Submission good = scenarioJob("never", 1);
    Submission misspelt =
        new Submission(
            "", "typo", "never", good.task().withParameters(Parameters.NONE.with("TimeLimt", 1)));
    Refusals.assertRefused(ErrorCode.INVALID, () -> submit(client, misspelt))
        .hasMessageContaining("did you mean TimeLimit");
    Refusals.assertRefused(
        ErrorCode.ENGINE_UNAVAILABLE, () -> submit(client(daemon, "Engine=copt:1"), good));
    Refusals.assertRefused(ErrorCode.NOT_FOUND, () -> client.sweep("never"));
  }

  @Test
  void submitCanWaitForItsJobAndWriteItsSolution() throws IOException {
    TestDaemon.write(folder.resolve("one.lp"), scenario(3));
    assertThat(
            daemon
                .cmd("submit", "one.lp", "--sol", "one.sol", "--json")
                .json()
                .get("objective")
                .asInt())
        .isEqualTo(11);
    assertThat(Files.readString(folder.resolve("one.sol"))).containsPattern("(?m)^x +3$");

    TestDaemon.write(folder.resolve("none.lp"), "Maximize\n x\nSubject To\n x <= -1\nEnd\n");
    assertThat(daemon.cmd("submit", "none.lp", "--sol", "one.sol").out()).contains("INFEASIBLE");
    assertThat(folder.resolve("one.sol")).doesNotExist();
  }

  @Test
  void likeFilesInTwoFoldersAreTwoJobs() {
    TestDaemon.write(folder.resolve("north/plan.lp"), scenario(1));
    TestDaemon.write(folder.resolve("south/plan.lp"), scenario(1));
    assertThat(
            daemon
                .cmd("submit", "north/plan.lp", "south/plan.lp", "--sweep", "regions", "--wait")
                .out()
                .lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("OPTIMAL", "north/plan.lp"),
            line -> assertThat(line).contains("OPTIMAL", "south/plan.lp"));
  }

  @Test
  void theJavaApiSubmitsFilesAndModels() throws CoptException {
    EnvrConfig config = new EnvrConfig();
    config.set("Cluster", daemon.address());
    BatchQueue queue = new BatchQueue(config);
    Path file = TestDaemon.write(folder.resolve("api.lp"), scenario(4));
    String built;
    try (Envr env = new Envr(config)) {
      Model model = env.createModel("built");
      model.read(file.toString());
      model.setDblParam(DblParam.ConfirmTime, 60);
      built = queue.submit(model);
      assertThat(queue.getStatus(built).isDone()).isFalse();
      assertThatThrownBy(() -> queue.getValues(built)).isInstanceOf(NoResultException.class);
    }
    BatchStatus ended = queue.waitFor(built);
    assertThat(ended.getObjVal()).isEqualTo(14);
    assertThat(ended.getChecked()).hasValue("second search");
    assertThat(ended.getEngine().orElseThrow()).startsWith("highs:");
    assertThat(queue.getValues(built)).isEqualTo(Map.of("x", 4.0, "y", 1.0));

    BatchStatus failed =
        queue.waitFor(
            queue.submit(TestDaemon.write(folder.resolve("prose.lp"), "Dear Sir,\n"), Map.of()));
    assertThat(failed.getStatus()).isEqualTo("FAILED");
    assertThat(failed.getRemark()).contains("prose.lp:1");
  }
}
