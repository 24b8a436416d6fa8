package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.cmdAs;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.scenario;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.Program;
import coptcluster.kit.Refusals;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Wire;
import coptcluster.server.store.Database;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store's limits, and stores of earlier releases. */
@Timeout(300)
class StoreIT {
  @TempDir Path folder;

  private void copyToData(String release) throws IOException {
    Path fixture =
        Prerequisites.checkout().resolve("distribution/src/test/resources/stores").resolve(release);
    PathUtils.copyDirectory(fixture, Files.createDirectory(folder.resolve("data")));
  }

  /** Each release adds the DataFolder that it wrote, and none is ever changed. */
  @ParameterizedTest
  @ValueSource(strings = "0.1.0")
  void aStoreOfAnEarlierReleaseOpens(String release) throws IOException {
    copyToData(release);
    try (TestDaemon daemon =
        TestDaemon.start(folder, "[Batch]", "KeepDays = 36500", "HistoryDays = 36500")) {
      // One job had ended, one was cancelled, and one, whose model is a file, still waited.
      assertThat(cmdAs(daemon, "ann", "wait", "--sweep", "kept").out().lines())
          .satisfiesExactly(
              line -> assertThat(line).contains("OPTIMAL", "ended.lp", "Objective: 5"),
              line -> assertThat(line).contains("INTERRUPTED", "cancelled.lp"),
              line -> assertThat(line).contains("OPTIMAL", "waiting.lp", "Objective: 11"));
      String ended = kept(daemon, "ended.lp").get("job").asText();
      assertThat(kept(daemon, "ended.lp").get("checked").isNull()).isTrue();
      assertThat(daemon.command("gethistory", "job=" + ended).findValue("checked").isNull())
          .isTrue();
      assertThat(daemon.command("gethistory", "search=ENDED.LP").findValuesAsText("job"))
          .as("an old entry gets its job's name")
          .containsExactly(ended);
      assertThat(cmdAs(daemon, "bob", "status", ended).code())
          .as("its id can be guessed")
          .isEqualTo(2);
      assertThat(cmdAs(daemon, "ann", "fetch", ended, "--sol", "ended.sol").code()).isZero();
      assertThat(Files.readString(folder.resolve("ended.sol"))).containsPattern("(?m)^x +1$");
      assertThat(daemon.command("getusage", "user=ann").findValue("jobs").asInt()).isEqualTo(3);

      // Of another user's, one had failed, and one, built with the API, waited.
      assertThat(kept(daemon, "prose.lp").get("error").asText()).contains("prose.lp:1");
      Program.eventually("its optimum", () -> kept(daemon, "built").get("objective").asInt() == 14);
      // One was running, with a resource, when the daemon was killed.
      Program.eventually(
          "its reason", () -> kept(daemon, "split.lp").get("reason").asText().contains("seat"));
      JsonNode running = kept(daemon, "split.lp");
      assertThat(running.at("/parameters/TimeLimit").asInt()).isEqualTo(3600);
      String id = running.get("job").asText();
      assertThat(cmdAs(daemon, "bob", "fetch", id, "--sol", "split.sol").code()).isZero();
      assertThat(Files.readString(folder.resolve("split.sol"))).containsPattern("(?m)^x0 +[01]$");
    }
  }

  @Test
  void aSweepOfShortJobsKeepsEveryLogWithFewFilesAndOneLineInTheDaemonsLog() throws IOException {
    List<String> ids;
    try (TestDaemon daemon = TestDaemon.start(folder)) {
      BatchClient client = BatchFixtures.client(daemon);
      ids =
          BatchFixtures.submit(
              client,
              IntStream.range(1, 101).mapToObj(n -> BatchFixtures.scenarioJob("s", n)).toList());
      client.ask(Wire.JobVerb.JOB_VERB_WAIT, ids, job -> {});
      ids.forEach(id -> daemon.awaitLog(id));
      assertThat(daemon.log().lines().filter(line -> line.contains(ids.get(99)))).hasSize(1);
      assertThat(daemon.info("activeClients")).isZero();
    }
    // The daemon was killed, so this is what was on disk when the client heard of the ends.
    try (TestDaemon daemon = TestDaemon.start(folder)) {
      BatchClient client = BatchFixtures.client(daemon);
      for (String id : ids) {
        assertThat(BatchFixtures.log(client, id))
            .startsWith("[ Info] attempt 1 starts")
            .containsOnlyOnce("Running HiGHS")
            .contains("Checked: ");
      }
    }
    assertThat(ids)
        .anyMatch(id -> !Files.exists(folder.resolve("data/store/logs").resolve(id + ".log")));
  }

  private static JsonNode kept(TestDaemon daemon, String name) {
    return daemon.command("getbatch", "search=" + name).at("/jobs/0");
  }

  /** It fails when a released step of the schema is edited, instead of followed by a new one. */
  @Test
  void anUpgradedStoreHasTheLayoutOfANewOne() throws IOException {
    copyToData("0.1.0");
    assertThat(layout(folder.resolve("data/store")))
        .isNotEmpty()
        .isEqualTo(layout(folder.resolve("new")));
  }

  private static List<String> layout(Path store) {
    try (Database database = new Database(store)) {
      return database.read(
          sql -> sql.query("SELECT sql FROM sqlite_master ORDER BY name", row -> row.getString(1)));
    }
  }

  @Test
  void jobsOutliveANodeIdThatIsOlderOrLost() throws IOException {
    Path identity = folder.resolve("data/node.id");
    String first;
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      first = submit(client(daemon), scenarioJob("", 1));
    }
    Files.writeString(identity, BatchIds.home(first) + " 0\n");
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      assertThat(submit(client(daemon), scenarioJob("", 2))).isNotEqualTo(first);
    }
    Files.delete(identity);
    try (TestDaemon daemon = TestDaemon.start(folder)) {
      assertThat(objective(end(client(daemon), first))).isEqualTo(5);
    }
  }

  @Test
  void aFullStoreRefusesNewWorkAndFinishesTheOld() {
    Path file =
        TestDaemon.write(folder.resolve("large.lp"), "\\ a remark\n".repeat(60_000) + scenario(2));
    Submission second = new Submission("second", "large", "", Submission.fileTask(file));
    String id;
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1", "[Batch]", "QuotaMB = 1")) {
      BatchClient client = client(daemon);
      try (ClusterSession unusedToken = daemon.open()) {
        id = submit(client, new Submission("first", "large", "", Submission.fileTask(file)));
        Refusals.assertRefused(ErrorCode.STORAGE, () -> submit(client, second))
            .hasMessageContaining("QuotaMB");
      }
      assertThat(objective(end(client, id))).isEqualTo(8);
    }
    try (TestDaemon daemon =
        TestDaemon.start(folder, "[Batch]", "QuotaMB = 1", "KeepDays = 0.00001")) {
      Program.eventually(
          "the job's expiry", () -> daemon.command("getbatch").get("jobs").isEmpty());
      assertThat(submit(client(daemon), second)).isNotEqualTo(id);
      assertThat(daemon.command("gethistory").findValuesAsText("job")).contains(id);
    }
  }

  @Test
  void aResultThatTheDiskDoesNotTakeIsHeldAndNotComputedAgain() throws IOException {
    // Packed, the model needs no file on the server. Its solution does.
    List<String> names = IntStream.range(0, 20_000).mapToObj(column -> "x" + column).toList();
    Path model = folder.resolve("wide.lp.gz");
    try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(model))) {
      String sum = String.join("\n + ", names);
      packed.write(
          ("Maximize\n obj: " + sum + "\nSubject To\n c: " + sum + " <= 7\nGeneral\n x0\nEnd\n")
              .getBytes(UTF_8));
    }
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1")) {
      Path spool = folder.resolve("data/spool");
      Path away = Files.move(spool, folder.resolve("away"));
      BatchClient client = client(daemon);
      String id = submit(client, new Submission("", "wide", "", Submission.fileTask(model)));
      Program.eventually(
          "the held result", () -> BatchReport.remark(status(client, id)).contains("is held"));
      Files.move(away, spool);
      Wire.BatchJob job = end(client, id);
      assertThat(objective(job)).isEqualTo(7);
      assertThat(job.getAttempts()).isOne();
      assertThat(client.fetch(id).arrays().get(Section.VALUES).limit()).isEqualTo(names.size());
    }
  }

  @Test
  void aFullDiskRefusesBatchJobsAndServesSessions() {
    try (TestDaemon daemon = TestDaemon.start(folder, "[Batch]", "MinFreeMB = 2000000000");
        ClusterSession session = daemon.open()) {
      assertThat(folder.resolve("data/store"))
          .as("nothing is loaded before it is needed")
          .doesNotExist();
      Refusals.assertRefused(ErrorCode.STORAGE, () -> submit(client(daemon), scenarioJob("", 1)))
          .hasMessageContaining("too full");
      RunningSolve.solveSmall(session);
    }
  }
}
