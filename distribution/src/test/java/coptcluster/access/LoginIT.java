package coptcluster.access;

import static coptcluster.kit.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Connector;
import coptcluster.link.Machine;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginIT {
  private static final String PASSWORD = "pen#cil; 密码";
  private static final String ADMIN_PASSWORD = "-such a-boss";
  private static final Credentials ADMIN = new Credentials(ADMIN_PASSWORD);

  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "PassWd = " + PASSWORD, "AdminPassWd = " + ADMIN_PASSWORD);
  }

  @AfterAll
  static void stopAndSearchTheLogs() throws IOException {
    daemon.close();
    assertThat(
            daemon.program().output()
                + audit()
                + Files.readString(folder.resolve("logs/copt_cluster.log")))
        .doesNotContain(PASSWORD, ADMIN_PASSWORD, "renewed");
  }

  private static String audit() throws IOException {
    return Files.readString(folder.resolve("logs/audit.log"));
  }

  private static ServerLink connect(Wire.Role role, Credentials credentials) throws IOException {
    return Connector.connect(new ServerAddress("127.0.0.1", daemon.port()), role, credentials);
  }

  private static Wire.Hello hello(Wire.Role role) {
    return Connector.hello(role).toBuilder()
        .addSecrets(Wire.Secret.SECRET_PASSWORD)
        .setNonce(Scram.random(Scram.NONCE_BYTES))
        .build();
  }

  private static Wire.Frame.Builder login(RawClient client, Wire.Hello hello, String password)
      throws IOException {
    Wire.Challenge challenge = client.ask(Messages.frame(0).setHello(hello)).getChallenge();
    Wire.Demand demand = challenge.getDemands(0);
    ByteString proof =
        Scram.derive(password, demand.getSalt(), demand.getIterations())
            .proof(Scram.transcript(hello, challenge, demand.getSecret()));
    return Messages.frame(0).setLogin(Wire.Login.newBuilder().addProofs(proof));
  }

  @Test
  void aClientNeedsThePassword() {
    assertRefused(ErrorCode.LOGIN_FAILED, daemon::open)
        .hasMessageContaining("the server needs a password");
    assertRefused(
            ErrorCode.LOGIN_FAILED,
            () -> daemon.open("Passwd=" + PASSWORD.toUpperCase(Locale.ROOT)))
        .hasMessageContaining("wrong password");
    try (ClusterSession session = daemon.open("PassWord=" + PASSWORD)) {
      RunningSolve.solveSmall(session);
    }
    Program.eventually(
        "an audit line",
        () ->
            audit().matches("(?s).*refusal LOGIN_FAILED for 127.0.0.1 \"[^\n]*: wrong password.*"));
  }

  @Test
  void theToolTakesTheAdminPasswordFromEachOfItsSources() throws IOException {
    Program.Ended refused = daemon.tool("-x", "pencil", "getinfo");
    assertThat(refused.code()).isEqualTo(3);
    assertThat(refused.err()).contains("wrong password", "AdminPassWd");
    assertRefused(
        ErrorCode.LOGIN_FAILED, () -> daemon.command(new Credentials(PASSWORD), "getinfo"));
    assertThat(daemon.tool("-x", ADMIN_PASSWORD, "getinfo").out()).contains("general info");

    Files.writeString(folder.resolve("secret.txt"), "\uFEFF" + ADMIN_PASSWORD + "\r\n");
    assertThat(daemon.tool("--password-file", "secret.txt", "getinfo").out())
        .contains("general info");

    ProcessBuilder tool =
        Program.launcher(folder, "copt_clstool", "-s", daemon.address(), "getinfo");
    assertThat(Program.run(tool).err()).contains("the server needs a password");
    tool.environment().put("COPT_CLUSTER_PASSWD", ADMIN_PASSWORD);
    assertThat(Program.run(tool).out()).contains("general info");
  }

  @Test
  void aRecordedLoginHoldsNoPasswordAndCannotBeReplayed() throws IOException {
    Wire.Hello hello = hello(Wire.Role.ROLE_CLIENT);
    Wire.Frame.Builder recorded;
    try (RawClient first = new RawClient(daemon.port())) {
      recorded = login(first, hello, PASSWORD);
      assertThat(first.ask(recorded).hasWelcome()).isTrue();
    }
    assertThat(HexFormat.of().formatHex(recorded.build().toByteArray()))
        .doesNotContain(HexFormat.of().formatHex(PASSWORD.getBytes(UTF_8)));
    try (RawClient second = new RawClient(daemon.port())) {
      second.ask(Messages.frame(0).setHello(hello));
      assertThat(second.ask(recorded).getFailure().getMessage()).contains("wrong password");
    }
  }

  @Test
  void aClientNeverFallsBackToPlainText() throws Exception {
    String trust = new TestAuthority(folder, "ours").caFile();

    assertRefused(ErrorCode.TLS, () -> daemon.open(trust, "Passwd=" + PASSWORD))
        .hasMessageContaining("does not use TLS");
  }

  @Test
  void nothingIsServedBeforeLogin() throws IOException {
    try (RawClient tool = new RawClient(daemon.port())) {
      tool.ask(Messages.frame(0).setHello(hello(Wire.Role.ROLE_TOOL)));
      tool.send(
          Messages.frame(1)
              .setCommand(Wire.Command.newBuilder().setName("settoken").addArguments("0")));
      assertThat(tool.awaitDismissal().getMessage()).isEqualTo("nothing is served before login");
    }
    assertThat(daemon.command(ADMIN, "getinfo").get("totalTokens").asInt()).isEqualTo(3);
  }

  @Test
  void aClientThatHasLoggedInCannotRunACommand() throws IOException {
    try (RawClient client = new RawClient(daemon.port())) {
      client.ask(login(client, hello(Wire.Role.ROLE_CLIENT), PASSWORD));
      Wire.Frame answer =
          client.ask(Messages.frame(1).setCommand(Wire.Command.newBuilder().setName("getusers")));
      assertThat(answer.getFailure().getCode()).isEqualTo(ErrorCode.FORBIDDEN.number());
    }
    Program.eventually("an audit line", () -> audit().contains("refusal FORBIDDEN"));
  }

  @Test
  void aNodeNeedsThePasswordAndItsGuessesAreSlowed() throws IOException {
    assertRefused(ErrorCode.LOGIN_FAILED, () -> connect(Wire.Role.ROLE_NODE, Credentials.NONE))
        .hasMessageContaining("[Main] PassWd");
    List<RawClient> clients = new ArrayList<>();
    List<String> answers = new ArrayList<>();
    try {
      for (int each = 0; each < 30; each++) {
        RawClient client = new RawClient(daemon.port());
        clients.add(client);
        client.ask(Messages.frame(0).setHello(hello(Wire.Role.ROLE_NODE)));
        client.send(Messages.frame(0).setLogin(Wire.Login.getDefaultInstance()));
      }
      for (RawClient client : clients) {
        answers.add(client.next(Wire.Frame::hasFailure).getFailure().getMessage());
      }
    } finally {
      for (RawClient client : clients) {
        client.close();
      }
    }
    assertThat(answers).anyMatch(text -> text.contains("wrong password"));
    assertThat(answers).anyMatch(text -> text.contains("too many failed logins"));
  }

  @Test
  void setpasswdHoldsForNewConnectionsOnly() {
    try (ClusterSession before = daemon.open("Passwd=" + PASSWORD)) {
      assertThat(daemon.tool("-x", ADMIN_PASSWORD, "SetPasswd", "-xrenewed").out())
          .contains(
              "[ Info] [cluster] server set new password (succeeded)", "until the server restarts")
          .doesNotContain("Warn");
      assertRefused(ErrorCode.LOGIN_FAILED, () -> daemon.open("Passwd=" + PASSWORD));
      daemon.open("Passwd=-xrenewed").close();
      assertRefused(ErrorCode.INVALID, () -> daemon.command(ADMIN, "setpasswd", "renewed "));
      RunningSolve.solveSmall(before);
    } finally {
      daemon.command(ADMIN, "setpasswd", PASSWORD);
    }
  }

  @Test
  void aKeyProvesANameAndStandsInForThePassword() throws IOException {
    String key = daemon.command(ADMIN, "adduser", "ann").get("key").asText();
    String other = daemon.command(ADMIN, "adduser", "bob").get("key").asText();
    assertThat(daemon.command(ADMIN, "getusers").findValuesAsText("user"))
        .containsExactly("ann", "bob");
    assertRefused(ErrorCode.LOGIN_FAILED, () -> daemon.open("Key=" + other.replace("bob:", "ann:")))
        .hasMessageContaining("wrong personal key");
    Wire.Hello claim = hello(Wire.Role.ROLE_CLIENT).toBuilder().setUser("ann").build();
    try (RawClient pretender = new RawClient(daemon.port())) {
      assertThat(pretender.ask(Messages.frame(0).setHello(claim)).getFailure().getMessage())
          .contains("the name ann has a personal key");
    }

    try (ClusterSession session = daemon.open("Key=" + key)) {
      RunningSolve solve = RunningSolve.endless(session);
      assertThat(daemon.command(ADMIN, "getjobs").findValuesAsText("client"))
          .contains("ann@" + Machine.name());
      Wire.Frame.Builder attach =
          Messages.frame(1).setAttach(Wire.Attach.newBuilder().setJobId(solve.jobs().get(0)));
      try (ServerLink ann =
              connect(Wire.Role.ROLE_CLIENT, daemon.settings("Key=" + key).credentials());
          ServerLink bob =
              connect(Wire.Role.ROLE_CLIENT, daemon.settings("Key=" + other).credentials())) {
        assertThat(ann.ask(attach).next().hasJobStarted()).isTrue();
        assertRefused(ErrorCode.NOT_FOUND, () -> bob.ask(attach).next());
      }

      // With its key gone the name is open to claims again, but the job stays out of their reach.
      daemon.command(ADMIN, "deluser", "ann");
      assertRefused(ErrorCode.LOGIN_FAILED, () -> daemon.open("Key=" + key))
          .hasMessageContaining("no personal key for ann");
      try (RawClient pretender = new RawClient(daemon.port())) {
        assertThat(pretender.ask(login(pretender, claim, PASSWORD)).hasWelcome()).isTrue();
        assertThat(pretender.ask(attach).getFailure().getCode())
            .isEqualTo(ErrorCode.NOT_FOUND.number());
        pretender.send(Messages.frame(0).setInterrupt(Wire.Interrupt.newBuilder().setRetryKey(1)));
        pretender.awaitDismissal();
      }
      assertThat(solve.result().stoppedBy()).startsWith("administrator");
    }
    assertThat(audit() + daemon.program().output())
        .contains("adduser \"ann\"")
        .doesNotContain(key.substring(4));
  }

  @Test
  void keysSurviveARestartAndCanBeRequired(@TempDir Path own) {
    String line;
    try (TestDaemon first = TestDaemon.start(own, "NumToken = 0")) {
      line =
          first
              .tool("adduser", "ann")
              .out()
              .lines()
              .filter(text -> text.contains("Key ="))
              .findFirst()
              .orElseThrow();
      List<Notice> notices = new ArrayList<>();
      assertRefused(
          ErrorCode.NO_TOKEN,
          () ->
              ClusterSession.open(
                  first.settings("Passwd=unasked"), notices::add, new StopSignal()));
      assertThat(notices.toString()).contains("asks for no password");
    }
    try (TestDaemon second = TestDaemon.start(own, "RequireUserKeys = true")) {
      assertRefused(ErrorCode.LOGIN_FAILED, second::open)
          .hasMessageContaining("only users with a personal key");
      second.open(line).close();
    }
  }
}
