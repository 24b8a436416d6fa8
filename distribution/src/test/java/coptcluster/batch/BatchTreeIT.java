package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.awaitSolving;
import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.job;
import static coptcluster.batch.BatchFixtures.log;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.Refusals;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Wire;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A home that has no token of its own, and the nodes that run its jobs. */
@Timeout(300)
class BatchTreeIT {
  @TempDir Path folder;

  @Test
  void aJobRunsAnywhereAndIsAskedForAnywhere() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon root = cluster.add("root", null, "NumToken = 0");
      TestDaemon home = cluster.add("home", "root", "NumToken = 0");
      TestDaemon first = cluster.add("first", "root", "NumToken = 1");
      cluster.awaitWhole();
      BatchClient atRoot = client(root);

      String small = submit(client(home), scenarioJob("far", 3));
      assertThat(end(atRoot, small).getNode()).isEqualTo(first.address());
      assertThat(atRoot.sweep("far")).extracting(Wire.BatchJob::getJobId).containsExactly(small);
      assertThat(submit(atRoot, scenarioJob("far", 3))).as("at another node").isEqualTo(small);
      assertThat(atRoot.fetch(small).arrays().get(Section.VALUES).get(0)).isEqualTo(3);
      assertThat(root.command("gethistory", "--all", "job=" + small).findValuesAsText("job"))
          .containsExactly(small);

      // Only a list's first job looks for its sweep's home, so this puts one name at two.
      String near = submit(client(home), scenarioJob("split", 1));
      List<String> apart = submit(atRoot, List.of(scenarioJob("", 2), scenarioJob("split", 4)));
      for (BatchClient asker : List.of(atRoot, client(home), client(first))) {
        Refusals.assertRefused(ErrorCode.INVALID, () -> asker.sweep("split"))
            .hasMessageContainingAll(root.address(), home.address());
      }
      assertThat(List.of(near, apart.get(0), apart.get(1)))
          .map(id -> objective(end(atRoot, id)))
          .containsExactly(5.0, 8.0, 14.0);

      String endless = submit(client(home), job(SampleProblems.endlessMip()));
      double before = objective(awaitSolving(atRoot, endless, 1));
      cluster.restart("first");
      awaitSolving(atRoot, endless, 2);
      root.command("interrupt", endless);
      assertThat(objective(end(atRoot, endless))).isLessThanOrEqualTo(before);

      home.close();
      Refusals.assertRefused(ErrorCode.UNREACHABLE, () -> status(atRoot, small))
          .hasMessageContaining("unreachable");
      cluster.restart("home");
      assertThat(objective(status(client(root, "WaitTime=30"), small))).isEqualTo(11);
    }
  }

  @Test
  void theOwnerCountsAtTheNodeThatRunsTheJobThoughTheHomeHasNoKey() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon home = cluster.add("home", null, "NumToken = 0", "RequireUserKeys = true");
      String key = home.command("adduser", "ann").get("key").asText();
      TestDaemon node = cluster.add("node", "home", "NumToken = 1", "RequireUserKeys = true");
      BatchClient ann = client(home, "Key=" + key);

      String id = submit(ann, job(SampleProblems.endlessMip()));
      awaitSolving(ann, id, 1);
      assertThat(node.command("getjobs").findValuesAsText("client"))
          .singleElement()
          .asString()
          .startsWith("ann@");

      // The home's role is no way in for anyone without a batch job's ticket.
      try (RawClient stranger = RawClient.greeted(node.port(), Wire.Role.ROLE_HOME, "ann")) {
        assertThat(stranger.open(Wire.OpenSession.newBuilder()).getFailure().getCode())
            .isEqualTo(ErrorCode.BAD_TICKET.number());
      }

      String next = submit(ann, scenarioJob("", 1));
      node.command("addblackrule", "127.0.0.1");
      ann.ask(Wire.JobVerb.JOB_VERB_CANCEL, id);
      Program.eventually(
          "the filter's refusal", () -> BatchReport.remark(status(ann, next)).contains("admits"));
      assertThat(status(ann, next).getAttempts()).isZero();
    }
  }

  @Test
  void nodesThatCannotStartWorkersFailNoJobAndAreTriedWithPauses() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon home = cluster.add("home", null, "NumToken = 0");
      for (String name : List.of("broken", "broken-too")) {
        // With no token at first it starts no spare worker, and a file takes their folder's place.
        TestDaemon broken = cluster.add(name, "home", "NumToken = 0");
        Files.createFile(
            Files.createDirectories(broken.folder().resolve("data/workers")).resolve("running"));
        broken.command("settoken", "1");
      }
      BatchClient client = client(home);

      String id = submit(client, scenarioJob("", 3));
      Program.eventually(
          "a wait with both nodes avoided",
          () -> {
            String remark = BatchReport.remark(status(client, id));
            return remark.contains("no node that could serve it")
                && remark.contains("cannot start");
          });
      cluster.add("sound", "home", "NumToken = 1");

      assertThat(objective(end(client, id))).isEqualTo(11);
    }
  }

  @Test
  void theLastAttemptGoesToAnotherNodeThanTheOneThatCrashed() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon home = cluster.add("home", null, "NumToken = 0");
      TestDaemon crashing = cluster.add("crashing", "home", "NumToken = 1");
      TestDaemon other = cluster.add("other", "home", "NumToken = 1");
      other.command("drain");
      BatchClient client = client(home);

      String id = submit(client, job(SampleProblems.endlessMip()));
      for (int attempt = 1; attempt <= 2; attempt++) {
        awaitSolving(client, id, attempt);
        crashing.workers().forEach(ProcessHandle::destroyForcibly);
      }
      Program.eventually(
          "the wait", () -> BatchReport.remark(status(client, id)).contains("cannot use node"));
      other.command("resume");

      assertThat(awaitSolving(client, id, 3).getNode()).isEqualTo(other.address());
    }
  }

  @Test
  void aCutConnectionCostsNoAttempt() throws IOException {
    int port = TestDaemon.closedPort();
    try (TestCluster cluster = new TestCluster(folder);
        FaultyProxy proxy = new FaultyProxy(port)) {
      TestDaemon home = cluster.add("home", null, "NumToken = 0");
      cluster.add(
          "node",
          "home",
          "Port = " + port,
          "NumToken = 1",
          "[Cluster]",
          "Advertise = " + proxy.address());
      BatchClient client = client(home);

      String id = submit(client, job(SampleProblems.endlessMip()));
      awaitSolving(client, id, 1);
      proxy.strike(FaultyProxy.Fault.CUT);
      client.ask(Wire.JobVerb.JOB_VERB_CANCEL, id);

      assertThat(end(client, id).getSummary().getAttributesList())
          .as("the engine's own result")
          .isNotEmpty();
      assertThat(log(client, id)).doesNotContain("has no result");
      assertThat(proxy.faults()).isPositive();
    }
  }

  @Test
  void aJobGoesOnAfterItsNodeCouldNotBeReachedAndAfterItGaveUpOnTheHome() throws IOException {
    int port = TestDaemon.closedPort();
    try (TestCluster cluster = new TestCluster(folder);
        FaultyProxy proxy = new FaultyProxy(port)) {
      TestDaemon home = cluster.add("home", null, "NumToken = 0");
      TestDaemon node =
          cluster.add(
              "node",
              "home",
              "Port = " + port,
              "NumToken = 2",
              "OrphanLimit = 0",
              "[Cluster]",
              "Advertise = " + proxy.address());
      BatchClient client = client(home);
      proxy.plan(FaultyProxy.Fault.CUT, true, 0);
      String id = submit(client, job(SampleProblems.endlessMip()));
      home.program().awaitOutput("cannot use node");
      awaitSolving(client, id, 1);

      home.program().signal("STOP");
      proxy.strike(FaultyProxy.Fault.CUT);
      node.program().awaitOutput("stopped by OrphanLimit");
      home.program().signal("CONT");
      awaitSolving(client, id, 2);
    }
  }
}
