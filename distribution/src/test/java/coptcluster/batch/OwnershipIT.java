package coptcluster.batch;

import static coptcluster.batch.BatchFixtures.client;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.scenario;
import static coptcluster.batch.BatchFixtures.scenarioJob;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Connector;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSecret;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Credentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job belongs to the client that made it, and not to everyone of its name. */
@Timeout(300)
class OwnershipIT {
  private static final Wire.ListJobs ALL = Wire.ListJobs.getDefaultInstance();

  @TempDir Path folder;

  /** The same account's name, with another home folder. */
  private Program.Ended cmdFrom(String home, TestDaemon daemon, String... arguments) {
    ProcessBuilder builder = Program.launcher(daemon.folder(), "copt_cmd", arguments);
    builder.environment().remove("XDG_CONFIG_HOME");
    builder.environment().put("HOME", folder.resolve(home).toString());
    return Program.run(builder);
  }

  private static BatchClient clientWith(ClientSecret secret, TestDaemon daemon) {
    ClientSettings usual = daemon.settings();
    return new BatchClient(
        new ClientSettings(
            usual.servers(),
            usual.waitTime(),
            usual.credentials().withClientSecret(secret),
            usual.requirements(),
            usual.recovery()),
        notice -> {});
  }

  @Test
  void namesakesNeitherListNorChangeEachOthersJobs() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      TestDaemon.write(folder.resolve("plan.lp"), scenario(1));
      String hers = cmdFrom("alice", daemon, "submit", "plan.lp", "--sweep", "april").out().strip();
      assertThat(hers).matches("[a-z0-9]{8}-1-b\\d{18}");

      assertThat(cmdFrom("other", daemon, "status").out()).isEmpty();
      assertThat(cmdFrom("other", daemon, "cancel", "--sweep", "april").code()).isEqualTo(2);
      String his = cmdFrom("other", daemon, "submit", "plan.lp", "--sweep", "april").out().strip();
      assertThat(his).isNotEmpty().isNotEqualTo(hers);
      Program.Ended refused = cmdFrom("other", daemon, "cancel", his, hers);
      assertThat(refused.code()).isEqualTo(3);
      assertThat(refused.err()).contains(hers + " was made by another client");
      assertThat(daemon.command("getbatch").findValuesAsText("status"))
          .containsExactly("QUEUED", "QUEUED");

      assertThat(cmdFrom("other", daemon, "cancel", "--sweep", "april").out().lines())
          .containsExactly(his);
      daemon.command("settoken", "1");
      assertThat(cmdFrom("other", daemon, "wait", hers).out())
          .as("the id lets one read")
          .contains("OPTIMAL");
      assertThat(cmdFrom("other", daemon, "delete", hers).code()).isEqualTo(3);
      assertThat(cmdFrom("alice", daemon, "rerun", his).code()).isEqualTo(3);
      assertThat(cmdFrom("alice", daemon, "delete", "--sweep", "april").out().lines())
          .containsExactly(hers);

      assertThat(folder.resolve("logs/audit.log"))
          .content()
          .contains("cancel \"" + his, "delete \"" + hers);
      daemon.awaitLog("job " + hers + " of .* ended");
      daemon.program().awaitOutput("job \\S+-b\\* of .* ended");
      assertThat(daemon.program().output()).doesNotContain(hers, his);
      for (String log : List.of("logs/audit.log", "logs/copt_cluster.log")) {
        assertThat(
                PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(log))))
            .isEqualTo("rw-------");
      }
    }
  }

  @Test
  void aClientWithNoSecretActsByIdAndOneThatOnlyNamesASecretGetsNothing() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      ClientSecret secret = ClientSecret.keptIn(folder.resolve("secret"));
      String owned = submit(clientWith(secret, daemon), scenarioJob("", 1));
      BatchClient bare = clientWith(ClientSecret.NONE, daemon);
      String own = submit(bare, scenarioJob("", 1));

      assertThat(submit(bare, scenarioJob("", 1))).as("a retry").isEqualTo(own).isNotEqualTo(owned);
      assertThat(bare.list(ALL)).isEmpty();
      assertRefused(ErrorCode.FORBIDDEN, () -> bare.ask(Wire.JobVerb.JOB_VERB_CANCEL, owned));
      assertThat(BatchReport.status(bare.ask(Wire.JobVerb.JOB_VERB_CANCEL, own)))
          .isEqualTo("INTERRUPTED");

      // A public key crosses the network, so anyone may know it.
      Wire.Hello.Builder hello =
          Connector.hello(Wire.Role.ROLE_CLIENT).toBuilder().setClientKey(secret.publicKey());
      try (RawClient raw = new RawClient(daemon.port())) {
        assertThat(raw.ask(Messages.frame(0).setHello(hello)).hasWelcome()).isTrue();
        assertThat(raw.ask(Messages.frame(1).setListJobs(ALL)).hasDone()).isTrue();
      }
      try (RawClient raw = new RawClient(daemon.port())) {
        hello.addSecrets(Wire.Secret.SECRET_CLIENT).setNonce(Scram.random(Scram.NONCE_BYTES));
        Wire.Challenge challenge = raw.ask(Messages.frame(0).setHello(hello)).getChallenge();
        ByteString forged =
            ClientSecret.keptIn(folder.resolve("another"))
                .sign(Scram.transcript(hello.build(), challenge, Wire.Secret.SECRET_CLIENT));
        raw.send(Messages.frame(0).setLogin(Wire.Login.newBuilder().addProofs(forged)));
        assertThat(raw.awaitDismissal().getCode()).isEqualTo(ErrorCode.LOGIN_FAILED.number());
      }
    }
  }

  @Test
  void aSweepWithNoSecretKeepsOneHomeAndIsNeverListedInPart() {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon root = cluster.add("root", null, "NumToken = 0");
      TestDaemon child = cluster.add("child", "root", "NumToken = 0");
      cluster.awaitWhole();
      String job = submit(clientWith(ClientSecret.NONE, root), scenarioJob("april", 1));

      BatchClient elsewhere = clientWith(ClientSecret.NONE, child);
      assertThat(submit(elsewhere, scenarioJob("april", 1))).isEqualTo(job);
      assertRefused(ErrorCode.FORBIDDEN, () -> elsewhere.sweep("april"))
          .hasMessageContaining("without a client secret");
    }
  }

  @Test
  void anAdministratorDeletesAJobWhoseSecretIsLost() {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      ClientSecret lost = ClientSecret.keptIn(folder.resolve("secret"));
      String job = submit(clientWith(lost, daemon), scenarioJob("", 1));

      assertRefused(ErrorCode.INVALID, () -> daemon.command("deletejob", job));
      daemon.command("canceljob", job);
      daemon.command("deletejob", job);

      assertThat(daemon.command("getbatch").get("jobs")).isEmpty();
    }
  }

  @Test
  void aConnectionThatOutlastsItsPersonalKeyStartsNothing() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 1")) {
      ClientSettings ann =
          daemon.settings("Key=" + daemon.command("adduser", "ann").get("key").asText());
      try (ServerLink link =
          Connector.connect(ann.servers().get(0), Wire.Role.ROLE_CLIENT, ann.credentials())) {
        daemon.command("deluser", "ann");
        Wire.Frame.Builder submit = Messages.frame(0).setSubmit(Wire.Submit.getDefaultInstance());
        assertRefused(ErrorCode.LOGIN_FAILED, () -> link.ask(submit).next());

        daemon.command("adduser", "ann");
        Wire.Frame.Builder open =
            Messages.frame(0).setOpenSession(Wire.OpenSession.getDefaultInstance());
        assertRefused(ErrorCode.LOGIN_FAILED, () -> link.ask(open).next());
      }
    }
  }

  @Test
  void aChildShowsTheRootsJobsOnlyIfItHasTheRootsAdminPassword() {
    try (TestCluster cluster = new TestCluster(folder)) {
      String[] guarded = {"NumToken = 0", "PassWd = pencil", "AdminPassWd = chalk"};
      TestDaemon root = cluster.add("root", null, guarded);
      TestDaemon trusted = cluster.add("trusted", "root", guarded);
      TestDaemon plain = cluster.add("plain", "trusted", "NumToken = 0", "PassWd = pencil");
      TestDaemon other =
          cluster.add("other", "root", "NumToken = 0", "PassWd = pencil", "AdminPassWd = crayon");
      BatchClient client = client(root, "Passwd=pencil");
      String over = submit(client, scenarioJob("april", 1));
      client.ask(Wire.JobVerb.JOB_VERB_CANCEL, over);
      submit(client, scenarioJob("april", 2));

      for (String list : List.of("gethistory", "getbatch", "getqueue", "getusage", "getjobs")) {
        assertThat(
                trusted.command(new Credentials("chalk"), list, "--all").findValuesAsText("node"))
            .contains(root.address(), other.address());
        for (JsonNode answer :
            List.of(
                plain.command(new Credentials("pencil"), list, "--all"),
                other.command(new Credentials("crayon"), list, "--all"))) {
          assertThat(answer.required("nodes")).as("the refusal, and the child itself").hasSize(2);
          assertThat(answer.toString()).contains("AdminPassWd").doesNotContain(BatchIds.home(over));
        }
      }
      assertThat(trusted.command(new Credentials("chalk"), "gethistory", "--all").toString())
          .contains(over);
      assertThat(plain.command(new Credentials("pencil"), "getinfo", "--all").required("nodes"))
          .hasSize(4);
      assertThat(client(plain, "Passwd=pencil").sweep("april"))
          .as("its owner finds a sweep from anywhere")
          .hasSize(2);
    }
  }

  @Test
  void aCopiedDataFolderAnswersForItsOwnJobsAlone() throws IOException {
    try (TestCluster cluster = new TestCluster(folder)) {
      TestDaemon original = cluster.add("original", null, "NumToken = 0");
      String before = submit(client(original), scenarioJob("", 1));
      original.close();
      PathUtils.copyDirectory(
          folder.resolve("original/data"), Files.createDirectories(folder.resolve("copy/data")));
      original = cluster.restart("original");
      TestDaemon copy = cluster.add("copy", "original", "NumToken = 1");

      String here = submit(client(original), scenarioJob("", 2));
      String there = submit(client(copy), scenarioJob("", 3));
      assertThat(objective(end(client(copy), here))).isEqualTo(8);
      assertThat(objective(end(client(original), there))).isEqualTo(11);

      // With the original gone, the copy is a restored backup, and its jobs are found from
      // anywhere.
      original.close();
      TestDaemon entrance = cluster.add("entrance", "copy", "NumToken = 0");
      assertThat(objective(end(client(entrance), before))).isEqualTo(5);
      assertRefused(ErrorCode.UNREACHABLE, () -> status(client(entrance), here));
    }
  }
}
