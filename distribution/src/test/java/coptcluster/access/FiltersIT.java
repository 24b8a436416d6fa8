package coptcluster.access;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Connector;
import coptcluster.model.ErrorCode;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The manual's rules and commands, with callers on different loopback addresses. */
@DisabledOnOs(value = OS.MAC, disabledReason = "macOS has one loopback address")
class FiltersIT {
  private static final String MANUALS_FILE =
      """
      [BlackList]
      # 127.0.*.* + user@machine*

      [WhiteList]
      # 127.0.1.2/16 - user@machine*

      [ToolList]
      127.0.0.1/32

      [MemWhiteList]
      # 127.0.0.1/32
      """;

  @TempDir Path folder;

  private Path rules(String text) {
    return TestDaemon.write(folder.resolve("clsfilters.ini"), text);
  }

  private TestDaemon start(String... lines) {
    return TestDaemon.start(
        folder,
        Stream.concat(Stream.of("NumToken = 0", "[Filter]"), Arrays.stream(lines))
            .toArray(String[]::new));
  }

  private static Wire.Frame greet(TestDaemon daemon, Wire.Role role, String source, String identity)
      throws IOException {
    String[] names = identity.split("@", 2);
    try (RawClient client = new RawClient(daemon.port(), InetAddress.getByName(source))) {
      return client.ask(
          Messages.frame(0)
              .setHello(Connector.hello(role).toBuilder().setUser(names[0]).setMachine(names[1])));
    }
  }

  private static boolean admits(TestDaemon daemon, String source, String identity)
      throws IOException {
    Wire.Frame answer = greet(daemon, Wire.Role.ROLE_CLIENT, source, identity);
    if (!answer.hasWelcome()) {
      assertThat(answer.getFailure().getMessage())
          .contains("the server's filters do not admit", source);
    }
    return answer.hasWelcome();
  }

  /** What the tool prints after its three opening lines. */
  private static String answer(TestDaemon daemon, String... words) {
    Program.Ended ended = daemon.tool(words);
    assertThat(ended.code()).as(ended.all()).isZero();
    assertThat(ended.out().lines().limit(3))
        .endsWith(
            "[ Info] connecting to " + daemon.address(),
            "[ Info] [command] wait for connecting to cluster");
    return ended.out().lines().skip(3).collect(Collectors.joining("\n", "", "\n"));
  }

  @Test
  void theManualsToolExamplesGiveItsOutput() throws IOException {
    Path file = rules(MANUALS_FILE);
    String listing =
        "[ Info] [cluster] filters info\n[BlackList]\n\n[WhiteList]\n\n[ToolList]\n  [1]  127.0.0.1\n\n[MemWhiteList]\n";
    String exemption = "127.0.*.*+user@machine*";
    try (TestDaemon daemon = start()) {
      assertThat(answer(daemon, "GetFilters")).isEqualTo(listing);
      assertThat(answer(daemon, "AddBlackRule", "192.168.3.133"))
          .startsWith("[ Info] [cluster] server added new black rule (succeeded)\n")
          .contains("to keep it, run writefilters");
      assertThat(answer(daemon, "GetFilters"))
          .isEqualTo(listing.replace("[BlackList]\n", "[BlackList]\n  [1] 192.168.3.133\n"));
      assertThat(answer(daemon, "ToggleBlackRule", "1"))
          .startsWith("[ Info] [cluster] server toggle black rule [1] (succeeded)\n");
      answer(daemon, "addmemexempt", exemption);
      assertThat(file).hasContent(MANUALS_FILE);
      assertThat(answer(daemon, "writefilters")).contains("survive a restart");
      daemon.command("addwhiterule", "10.0.0.1");
    }
    try (TestDaemon daemon = start()) {
      assertThat(answer(daemon, "getfilters"))
          .isEqualTo(
              listing.replace("[BlackList]\n", "[BlackList]\n  [1] 192.168.3.133  (disabled)\n")
                  + "  [1] "
                  + exemption
                  + "\n");
      answer(daemon, "delmemexempt", exemption);
      assertThat(daemon.command("getfilters").get("MemWhiteList")).isEmpty();
      assertRefused(ErrorCode.NOT_FOUND, () -> daemon.command("delmemexempt", exemption));
      assertRefused(ErrorCode.NOT_FOUND, () -> daemon.command("toggleblackrule", "2"));
      assertThat(daemon.command("addwhiterule", "10.0.0.1").get("warnings").toString())
          .contains("DefaultPolicy is 0");
    }
  }

  @Test
  void aBlackListRefusesWhatItMatchesAndNeverTheTool() throws IOException {
    rules(MANUALS_FILE.replace("# 127.0.*", "127.0.*"));
    try (TestDaemon daemon = start()) {
      assertThat(admits(daemon, "127.0.3.4", "user@machine9")).isFalse();
      assertThat(admits(daemon, "127.0.3.4", "other@machine9")).isTrue();
      assertThat(admits(daemon, "127.1.3.4", "user@machine9")).isTrue();
      daemon.command("toggleblackrule", "1");
      assertThat(admits(daemon, "127.0.3.4", "user@machine9")).isTrue();

      answer(daemon, "addblackrule", "127.0.0.1/20", "-", "user@machine");
      assertThat(answer(daemon, "addblackrule", "127.9.*.*", "-xavier@pc"))
          .contains("127.9.*.*-xavier@pc is enabled");
      assertThat(admits(daemon, "127.0.15.1", "other@machine")).isFalse();
      assertThat(admits(daemon, "127.0.15.1", "user@machine")).isTrue();
      assertThat(admits(daemon, "127.0.16.1", "other@machine")).isTrue();
      assertRefused(ErrorCode.FILTERED, daemon::open);
      assertThat(
              daemon
                  .command("checkaccess", "127.0.0.1", "other@machine")
                  .findValuesAsText("reason"))
          .contains(
              "[BlackList] rule [2] 127.0.0.1/20-user@machine matches",
              "[ToolList] rule [1] 127.0.0.1 matches");
      assertThat(
              greet(daemon, Wire.Role.ROLE_TOOL, "127.0.16.1", "user@machine")
                  .getFailure()
                  .getMessage())
          .contains("is not on the server's [ToolList]");
    }
  }

  @Test
  void aWhiteListAdmitsOnlyWhatItMatches() throws IOException {
    rules(
        MANUALS_FILE.replace("# 127.0.1.2", "127.0.1.2")
            + "192.168.1.*\n10.0.0.0/16+batch@prod-*\n*.*.*.*+alice@*\n");
    try (TestDaemon daemon = start("DefaultPolicy = 1")) {
      assertThat(admits(daemon, "127.0.200.1", "other@machine")).isTrue();
      assertThat(admits(daemon, "127.0.200.1", "user@machine2")).isFalse();
      assertThat(admits(daemon, "127.1.0.1", "alice@machine")).isFalse();
      daemon.command("addwhiterule", "127.0.*.*+user@machine");
      assertThat(admits(daemon, "127.0.200.1", "user@machine")).isTrue();
      daemon.command("togglewhiterule", "2");
      assertThat(admits(daemon, "127.0.200.1", "user@machine")).isFalse();

      assertThat(
              Stream.of(
                      "192.168.1.7 a@b",
                      "10.0.9.9 batch@prod-1",
                      "::2 alice@b",
                      "192.168.2.7 a@b",
                      "10.0.9.9 batch@test-1",
                      "10.1.9.9 batch@prod-1")
                  .map(
                      who ->
                          daemon
                              .command("checkaccess", who.split(" ", 2))
                              .at("/memory/exempt")
                              .asBoolean()))
          .containsExactly(true, true, true, false, false, false);
      assertRefused(ErrorCode.INVALID, () -> daemon.command("checkaccess", "10.0.0.0/8", "a@b"));
    }
  }

  @Test
  void aRuleThatCannotBeReadFailsAResetAndStopsAStart() throws IOException {
    rules("[BlackList]\n127.0.0.2");
    try (TestDaemon daemon = start()) {
      rules("[BlackList]\n127.0.0.3\n127.0.0.400");
      assertRefused(ErrorCode.CONFIGURATION, () -> daemon.command("resetfilters"))
          .hasMessageContainingAll("clsfilters.ini, line 3", "the old rules stay");
      assertThat(admits(daemon, "127.0.0.2", "a@b")).isFalse();
      assertThat(admits(daemon, "127.0.0.3", "a@b")).isTrue();

      Program.Ended check = Program.run(TestDaemon.configure(folder));
      assertThat(check.code()).isEqualTo(2);
      assertThat(check.err()).contains("clsfilters.ini, line 3: '127.0.0.400' is no rule");

      rules("[BlackList]\n127.0.0.3\n[ToolList]\n127.0.0.3");
      assertThat(daemon.command("resetfilters").get("warnings").toString())
          .contains("no longer admits you");
      assertThat(admits(daemon, "127.0.0.2", "a@b")).isTrue();
      assertThat(greet(daemon, Wire.Role.ROLE_TOOL, "127.0.0.3", "a@b").hasWelcome()).isTrue();
    }
  }
}
