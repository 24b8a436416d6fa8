package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.cmdAs;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.scenario;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.Program;
import coptcluster.kit.Refusals;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.session.ClusterSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the administrator learns of each job, afterwards and around it. */
@Timeout(300)
class HistoryAndHooksIT {
  @TempDir Path folder;

  @Test
  void historyHasEveryJobAndOutlivesARestart() {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon daemon = cluster.add("node", null, "NumToken = 1");
      String batch;
      try (ClusterSession session = daemon.open()) {
        batch = submit(client(daemon), scenarioJob("", 1));
        RunningSolve.endless(session);
        daemon.command("interrupt", "1");
        Program.eventually("the interrupt", () -> daemon.states().equals(List.of("idle")));
      }
      end(client(daemon), batch);
      TestDaemon.write(daemon.folder().resolve("small.lp"), scenario(1));
      assertThat(cmdAs(daemon, "ann", "solve", "small.lp", "--set", "ConfirmTime=60").code())
          .isZero();
      daemon.program().signal("TERM");
      daemon.program().awaitEnd();

      TestDaemon again = cluster.restart("node");
      JsonNode history = again.command("gethistory").get("history");
      assertThat(history.findValuesAsText("kind"))
          .containsExactly("interactive", "batch", "interactive");
      assertThat(history.findValuesAsText("status"))
          .containsExactly("OPTIMAL", "OPTIMAL", "INTERRUPTED");
      assertThat(history.findValuesAsText("checked")).startsWith("second search");
      assertThat(history.get(2).get("stoppedBy").asText()).startsWith("administrator");
      assertThat(history.get(1).get("waitSeconds").asDouble()).isPositive();
      assertThat(history.findValues("peakMegabytes")).allMatch(JsonNode::isNumber);
      assertThat(history.findValuesAsText("engine"))
          .allMatch(engine -> engine.startsWith("highs:"));

      assertThat(again.command("gethistory", "User=ann", "since=1h").get("history")).hasSize(1);
      assertThat(again.command("gethistory", "status=interrupted").get("history")).hasSize(1);
      assertThat(again.command("gethistory", "until=2020-01-01").get("history")).isEmpty();
      assertThat(again.tool("getusage").out()).containsPattern("(?m)^ann +1 +0 ");
      Refusals.assertRefused(
          ErrorCode.INVALID, () -> again.command("gethistory", "since=01/02/2026"));
    }
  }

  @Test
  void hooksGetFactsAsTextAndAPrologCanRefuse() throws IOException {
    Path trace = folder.resolve("trace");
    program(
        "prolog",
        "echo \"before $COPT_JOB_KIND $COPT_JOB_USER\" >> '"
            + trace
            + "'\ncase $COPT_JOB_PRIORITY in 1) exit 7;; esac");
    program(
        "epilog", "echo \"after $COPT_JOB_STATUS ($COPT_JOB_CHECKED)\" >> '" + trace + "'\nexit 1");
    try (TestDaemon daemon =
        TestDaemon.start(folder, "Prolog = prolog", "Epilog = epilog", "HookTimeLimit = 60")) {
      TestDaemon.write(folder.resolve("small.lp"), scenario(1));
      assertThat(cmdAs(daemon, "$(id);`id`", "solve", "small.lp", "--set", "ConfirmTime=60").code())
          .isZero();
      assertThat(Files.readAllLines(trace))
          .containsExactly("before interactive $(id);`id`", "after OPTIMAL (second search)");
      daemon.awaitLog("ended OPTIMAL after .*, engine highs:.*, checked: second search");

      BatchClient client = client(daemon, "Priority=1");
      assertThat(BatchReport.remark(end(client, submit(client, scenarioJob("", 1)))))
          .contains("Prolog", "code 7");
      assertThat(Files.readAllLines(trace)).hasSize(4).endsWith("after FAILED ()");
      assertThat(daemon.command("getusage", "status=FAILED").findValue("seconds").asDouble())
          .as("a failed job has used its token too")
          .isPositive();
    }
  }

  @Test
  void aPrologThatHangsIsKilled() throws IOException {
    program("prolog", "sleep 600");
    try (TestDaemon daemon = TestDaemon.start(folder, "Prolog = prolog", "HookTimeLimit = 0.5")) {
      BatchClient client = client(daemon);
      assertThat(BatchReport.remark(end(client, submit(client, scenarioJob("", 1)))))
          .contains("HookTimeLimit");
    }
  }

  private void program(String name, String script) throws IOException {
    Files.setPosixFilePermissions(
        TestDaemon.write(folder.resolve(name), "#!/bin/sh\n" + script + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }
}
