package coptcluster.access;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import coptcluster.tool.admin.ToolCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminToolIT {
  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "NumToken = 1", "MaxQueue = 1");
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  private static String audit() throws IOException {
    return Files.readString(folder.resolve("logs/audit.log"));
  }

  private static Program drainAndWait() {
    Program tool = Program.start(folder, "copt_clstool", "-s", daemon.address(), "drain", "--wait");
    Program.eventually("draining", () -> !daemon.command("getinfo").get("paused").isEmpty());
    return tool;
  }

  @Test
  void drainLetsSessionsEndAndKeepsTheQueueUntilResume() {
    ClusterSession first = daemon.open();
    RunningSolve.endless(first);
    try (Program drain = drainAndWait()) {
      CompletableFuture<ClusterSession> second =
          CompletableFuture.supplyAsync(() -> daemon.open("WaitTime=60", "Priority=7"));
      daemon.awaitInfo("queueSize", 1);
      assertRefused(ErrorCode.QUEUE_FULL, () -> daemon.open("WaitTime=60"))
          .hasMessageContaining("queue");
      assertThat(drain.handle().isAlive()).isTrue();

      first.close();
      Program.Ended drained = drain.awaitEnd();
      assertThat(drained.code()).isZero();
      assertThat(drained.out()).contains("no session is left", "until the server restarts");
      assertThat(daemon.tool("getqueue").out())
          .containsPattern("(?m)^1 +7 +\\d+ +\\S+@\\S+ +127.0.0.1 +- +the node is draining");
      assertThat(second).isNotDone();

      daemon.command("resume");
      second.join().close();
      assertThat(daemon.command("getqueue").get("queue")).isEmpty();
    }
  }

  @Test
  void aWaitThatResumeCutsShortDoesNotPassForDrained() {
    try (ClusterSession session = daemon.open()) {
      RunningSolve solve = RunningSolve.endless(session);
      try (Program drain = drainAndWait()) {
        daemon.command("resume");
        Program.Ended ended = drain.awaitEnd();
        assertThat(ended.code()).isEqualTo(3);
        assertThat(ended.err()).contains("resumed before it had drained");
      }
      solve.interrupt();
      RunningSolve.solveSmall(session);
    }
  }

  @Test
  void changesAndRefusalsAreAuditedAndQueriesAreNot() throws IOException {
    daemon.command("settoken", "1");
    daemon.command("getjobs");
    daemon.command("setpasswd", "");
    assertRefused(ErrorCode.NOT_FOUND, () -> daemon.command("interrupt", "99"));
    Program.eventually("the refusal", () -> audit().contains("in interrupt: no session"));
    assertThat(audit())
        .containsPattern("(?m)^\\d{4}-.* change by 127.0.0.1 \".+@.+\": settoken \"1\"$")
        .contains("setpasswd (hidden)")
        .doesNotContainPattern("change by .*: getjobs");
  }

  @Test
  void aNameCannotForgeALineOrSteerATerminal() throws IOException {
    String name = "x\": drain\n[Error] forged\u001b[2J";
    daemon.command("drain");
    try (RawClient client = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, name)) {
      assertThat(client.open(Wire.OpenSession.newBuilder().setWaitMillis(60_000)).hasQueued())
          .isTrue();
      assertThat(daemon.tool("getqueue").out())
          .contains("forged")
          .doesNotContain("\u001b", "\n[Error]");
      client.ask(Messages.frame(2).setCommand(Wire.Command.newBuilder().setName("drain")));
    } finally {
      daemon.awaitInfo("queueSize", 0);
      daemon.command("resume");
    }
    Program.eventually("the refusal", () -> audit().contains("forged"));
    assertThat(audit()).contains("x\\\": drain\\u000a[Error] forged\\u001b[2J");
  }

  @Test
  void theServerHasEachCommandThatTheToolLists() {
    String listing = Program.run(folder, "copt_clstool").out();

    for (String name : ToolCommands.names()) {
      assertThat(listing).contains(" " + name);

      if (!name.equals("completion")) {
        assertThatThrownBy(() -> daemon.command(name, "?", "?", "?"))
            .as(name)
            .hasMessageNotContaining("unknown command");
      }
    }
  }

  private static List<String> completions(String... words) {
    String script =
        "source completion.sh; COMP_WORDS=(copt_clstool \"$@\"); COMP_CWORD=$#; COMP_LINE=\"${COMP_WORDS[*]}\";"
            + " _complete_copt_clstool; printf '%s\\n' \"${COMPREPLY[@]}\"";
    List<String> command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
    command.addAll(List.of(words));
    return Program.run(new ProcessBuilder(command).directory(folder.toFile()))
        .out()
        .lines()
        .toList();
  }

  @Test
  void completesCommandsAndTheirWords() throws IOException {
    Prerequisites.program("bash");
    Files.writeString(
        folder.resolve("completion.sh"), Program.run(folder, "copt_clstool", "completion").out());
    assertThat(completions("-p", "7900", "toggle"))
        .containsExactlyInAnyOrder("toggleblackrule", "togglewhiterule");
    assertThat(completions("drain", "--w")).containsExactly("--wait");
    assertThat(completions("setmemevictpolicy", "l"))
        .containsExactlyInAnyOrder("largest", "longest");
    assertThat(completions("addreservation", "name", "=", "night", "du"))
        .containsExactly("duration=");
  }
}
