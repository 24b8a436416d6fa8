package coptcluster.shell;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exit code of each way to solve with {@code copt_cmd}, when the solve does not finish. */
class CutShortIT {
  private static final String BY_ADMINISTRATOR = "was cut short by administrator";

  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() {
    daemon = startIn(folder);
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  private static TestDaemon startIn(Path home) {
    ModelFiles.write(home.resolve("endless.lp"), SampleProblems.endlessMip(), Names.NONE);
    return TestDaemon.start(home);
  }

  private static Program cmd(String... arguments) {
    return Program.interruptible(Program.launcher(folder, "copt_cmd", arguments));
  }

  /** Has the administrator stop the program's solve once it has a solution. */
  private static Program.Ended interrupted(Program program) {
    try (program) {
      String job = program.awaitOutput("job (\\S+) started").group(1);
      ShellIT.awaitSolution(program);
      daemon.command("interrupt", job);
      return program.awaitEnd();
    }
  }

  private static void assertCutShort(Program.Ended ended, String words) {
    assertThat(ended.code()).as(ended.all()).isEqualTo(4);
    assertThat(ended.err()).contains(words);
  }

  private static void assertSolution(Path file) {
    assertThat(file).content().startsWith("# Objective value");
  }

  @Test
  void solveGivesTheBestSolutionAndCode4() {
    Program.Ended ended = interrupted(cmd("solve", "endless.lp", "--sol", "solve.sol", "--json"));

    assertCutShort(ended, BY_ADMINISTRATOR);
    assertThat(ended.out()).contains("\"status\":\"INTERRUPTED\",\"hasSolution\":true");
    assertSolution(folder.resolve("solve.sol"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-c", "-i", "pipe"})
  void aScriptFirstWritesWhatItHasFoundAndSolvesNoMore(String route) throws IOException {
    Path best = folder.resolve("best" + route + ".sol");
    String script =
        """
        read endless.lp; optimize
        write none.bas; optimize; write %s
        read endless.lp; write other.lp
        """
            .formatted(best.getFileName());
    TestDaemon.write(folder.resolve("run.txt"), script);
    Program shell =
        route.equals("pipe") ? cmd() : cmd(route, route.equals("-c") ? script : "run.txt");
    if (route.equals("pipe")) {
      shell.type(script);
    }

    Program.Ended ended = interrupted(shell);

    assertCutShort(ended, BY_ADMINISTRATOR);
    assertThat(ended.out()).containsOnlyOnce("Status: ");
    assertThat(ended.err()).contains("there is no basis", "stopped before 'read endless.lp'");
    assertSolution(best);
    assertThat(folder.resolve("other.lp")).doesNotExist();
  }

  @Test
  void aScriptWhoseSessionIsEndedWritesTheBestSolution() {
    try (Program shell = cmd("-c", "read endless.lp; optimize; set RelGap 0; write ended.sol")) {
      ShellIT.awaitSolution(shell);
      daemon.command("endsession", daemon.command("getjobs").findValue("client").asText());

      assertCutShort(shell.awaitEnd(), BY_ADMINISTRATOR);
    }
    assertSolution(folder.resolve("ended.sol"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--set=TimeLimit=0.1", "--set=MemLimit=1", "--mem=1"})
  void theUsersOwnLimitGivesCode0(String limit) {
    assertThat(daemon.cmd("solve", "endless.lp", "--json", limit).json().get("status").asText())
        .isIn("TIMEOUT", "MEMLIMIT");
  }

  @Test
  void whoeverWaitsForAStoppedBatchJobGetsCode4() {
    String job;
    try (Program submit = cmd("submit", "endless.lp", "--sol", "submit.sol")) {
      job = submit.awaitOutput("job (\\S+) is endless").group(1);
      try (Program attach = cmd("attach", job)) {
        ShellIT.awaitSolution(attach);
        daemon.command("canceljob", job);

        assertCutShort(attach.awaitEnd(), BY_ADMINISTRATOR);
      }
      assertCutShort(submit.awaitEnd(), job + " " + BY_ADMINISTRATOR);
    }
    assertSolution(folder.resolve("submit.sol"));
    assertCutShort(daemon.cmd("wait", job), job + " " + BY_ADMINISTRATOR);
  }

  @Test
  void onlyTheOwnersCtrlCCancelsAJobAndOnlyThereIsItsCode0() {
    String job = daemon.cmd("submit", "endless.lp").out().strip();
    ProcessBuilder colleague = Program.launcher(folder, "copt_cmd", "attach", job);
    colleague.environment().put("XDG_CONFIG_HOME", folder.resolve("colleague").toString());
    try (Program reader = Program.interruptible(colleague)) {
      ShellIT.awaitSolution(reader);
      reader.signal("INT");

      Program.Ended left = reader.awaitEnd();
      assertThat(left.code()).as(left.all()).isEqualTo(3);
      assertThat(left.out()).contains(job + " goes on");
    }
    try (Program attach = cmd("attach", job, "--json")) {
      ShellIT.awaitSolution(attach);
      attach.signal("INT");

      assertThat(attach.awaitEnd().json().get("status").asText()).isEqualTo("INTERRUPTED");
    }
    assertCutShort(daemon.cmd("wait", job), job + " was cancelled");
    assertCutShort(daemon.cmd("attach", job), "was cancelled");
  }

  @Test
  void aScriptWhoseNodeIsLostWritesTheBestSolution(@TempDir Path home) throws IOException {
    try (TestDaemon doomed = startIn(home)) {
      Files.writeString(
          home.resolve("client.ini"), "ReconnectTime = 1\n", StandardOpenOption.APPEND);
      try (Program shell =
          Program.start(home, "copt_cmd", "-c", "read endless.lp; optimize; write best.sol")) {
        // The second line of a solution comes after the first solution's values.
        shell.awaitOutput("(?s)" + ShellIT.SOLUTION_LINE + ".*" + ShellIT.SOLUTION_LINE);
        doomed.program().kill();

        assertCutShort(shell.awaitEnd(), "was cut short by loss of the server");
      }
    }
    assertSolution(home.resolve("best.sol"));
  }

  @Test
  void pulpRaisesAnErrorWhereItWouldSayOptimal() {
    Path python = Prerequisites.fromEnvironment("COPTCLUSTER_TEST_PYTHON", "Python with PuLP");
    ModelFiles.write(folder.resolve("endless.mps"), SampleProblems.endlessMip(), Names.NONE);
    String script =
        """
        import pulp, sys
        _, problem = pulp.LpProblem.fromMPS("endless.mps")
        problem.solve(pulp.COPT_CMD(path=sys.argv[1], keepFiles=True))
        """;
    String launcher = Prerequisites.checkout().resolve("copt_cmd").toString();
    ProcessBuilder builder =
        new ProcessBuilder(python.toString(), "-c", script, launcher).directory(folder.toFile());

    Program.Ended ended = interrupted(new Program(builder));

    assertThat(ended.err()).contains(BY_ADMINISTRATOR, "PulpSolverError");
  }
}
