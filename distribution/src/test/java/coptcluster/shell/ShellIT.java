package coptcluster.shell;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real {@code copt_cmd} as a shell, against a daemon with one token. */
class ShellIT {
  /** HiGHS begins the line of a solution with the letter of its source. */
  static final String SOLUTION_LINE = " [A-Za-z] +\\d+ +\\d+ +\\d+ +[\\d.]+%";

  private static final String CLASH =
      "Minimize\n x\nSubject To\n low: x >= 3\n idle: y >= 0\n high: x <= 1\nEnd\n";

  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "NumToken = 1");
    ModelFiles.write(folder.resolve("my plan.lp"), SampleProblems.smallMip(), Names.NONE);
    ModelFiles.write(folder.resolve("endless.mps"), SampleProblems.endlessMip(), Names.NONE);
    TestDaemon.write(folder.resolve("clash.lp"), CLASH);
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  @AfterEach
  void theTokenComesBack() {
    daemon.awaitInfo("availableTokens", 1);
  }

  private static String succeeds(String... arguments) {
    Program.Ended ended = daemon.cmd(arguments);
    assertThat(ended.code()).as(ended.all()).isZero();
    return ended.out();
  }

  @Test
  void aScriptSolvesAndItsFilesCanBeReadBack() {
    TestDaemon.write(
        folder.resolve("run.txt"),
        """
        read "my plan.lp"  # a MIP
        set relgap 0; set logfile run.log; set LogToConsole 0
        optimizelp; writebasis plan.bas
        optimize; display BestObj; display solution
        write plan.sol; write plan.mst; write plan.par; write plan.mps.gz
        resetparam; read plan.mps.gz; read plan.par; read plan.bas; read plan.mst; readsol plan.sol
        display parameters; optimize
        """);
    assertThat(succeeds("-i", "run.txt"))
        .containsPattern("BestObj +20\n")
        .containsPattern("RelGap +0\nCOPT> optimize\n.*\nStatus: OPTIMAL  Objective: 20 ")
        .doesNotContain("HiGHS");
    assertThat(folder.resolve("plan.sol")).content().startsWith("# Objective value 20");
    assertThat(folder.resolve("run.log")).content().contains("HiGHS");
  }

  @Test
  void anInfeasibleModelLeavesNoSolutionAndIsExplained() {
    Path older = TestDaemon.write(folder.resolve("older.sol"), "x 1\n");
    String out =
        succeeds(
            "-c",
            "read my plan.lp;opt;read clash.lp;opt;write older.sol;iis;write clash.iis;feasrelax cons;exit");
    assertThat(out)
        .contains("Status: INFEASIBLE", "[ Warn] there is no solution, so older.sol is not written")
        .contains("row low, lower side", "row high, upper side", "FeasRelaxObj: 2\n");
    assertThat(older).doesNotExist();
    assertThat(folder.resolve("clash.iis")).content().contains("low").doesNotContain("idle");
  }

  @Test
  void displaysRangesAndRaysThatWereAskedFor() {
    TestDaemon.write(folder.resolve("open.lp"), "Maximize\n x\nSubject To\n c: x - y <= 1\nEnd\n");
    String out =
        succeeds(
            "-c",
            "read my plan.lp;optlp;display sensitivity;set ReqSensitivity 1;set ReqFarkasRay 1;"
                + "optlp;display sensitivity;read clash.lp;opt;display farkas;display farkas idle;"
                + "read open.lp;opt;display ray");
    assertThat(out)
        .contains("There are no sensitivity ranges; the status is OPTIMAL")
        .containsPattern("Column +SAObjLow +SAObjUp +SALBLow .*\nC0000000 +2 +6 +-inf +3 +3 +inf\n")
        .containsPattern("Row +SALBLow +SALBUp +SAUBLow +SAUBUp\nR0000000 +-inf +24 +12 +36\n")
        .containsPattern("\nlow +[\\d.]+\nhigh +-[\\d.]+\n")
        .containsPattern("\nidle +0\n")
        .containsPattern("\nx +([\\d.]+)\ny +\\1\n");
  }

  @Test
  void aRelaxedModelCanBeSolvedAndABinFileNeedsCopt() {
    succeeds("-c", "read clash.lp;feasrelax cons;write clash.relax");
    assertThat(succeeds("-c", "readlp clash.relax;opt")).contains("Status: OPTIMAL");

    Program.Ended refused = daemon.cmd("-c", "read clash.lp;write clash.bin");
    assertThat(refused.code()).isNotZero();
    assertThat(refused.all()).contains("cannot write .bin files; use a COPT engine");
    assertThat(folder.resolve("clash.bin")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          help;help set;read clash.lp;write clash.mps  | 0 | set NAME VALUE
          read clash.lp;optimize;wirte x.sol           | 2 | did you mean write?
          set Threads 1;read absent.lp                 | 2 | absent.lp: cannot read it
          read clash.lp;optimize;write nowhere/x.sol   | 2 | nowhere/x.sol: cannot write it
          read clash.lp;writesol clash.lp              | 2 | has the name of a model
          optimize                                     | 2 | Must read problem first
          """)
  void helpAndBadScriptsNeedNoServer(String script, int code, String words) {
    Program.Ended ended = daemon.cmd("-c", script);
    assertThat(ended.code()).as(ended.all()).isEqualTo(code);
    assertThat(ended.all()).contains(words).doesNotContain("connecting");
    assertThat(folder.resolve("clash.lp")).hasContent(CLASH);
  }

  @Test
  void aFailedCommandEndsTheScriptAndNamesItsLine() {
    TestDaemon.write(folder.resolve("typo.txt"), "read clash.lp\nset TimeLimt 5\noptimize\n");
    Program.Ended ended = daemon.cmd("-i", "typo.txt");
    assertThat(ended.code()).isEqualTo(2);
    assertThat(ended.err()).startsWith("[Error] typo.txt:2: ").contains("did you mean TimeLimit?");
    assertThat(ended.out()).doesNotContain("Status");
  }

  @Test
  void theShellsOptionsAreNotLostOnASubcommand() {
    Program.Ended ended = daemon.cmd("--engine", "copt", "solve", "clash.lp");
    assertThat(ended.code()).as(ended.all()).isEqualTo(2);
    assertThat(ended.all()).contains("'solve'").doesNotContain("connecting");
  }

  @Test
  void withoutATokenThePromptEndsInTheManualsLines() {
    try (ClusterSession unused = daemon.open()) {
      Program.Ended ended = daemon.cmd("-cluster", daemon.address());
      assertThat(ended.code()).isEqualTo(3);
      assertThat(ended.all())
          .containsSubsequence(
              "[ Info] initialize cluster client with ./client.ini",
              "[ Info] connecting to cluster server " + daemon.address(),
              "\"no more token available\", code = 129",
              "[Error] Fail to initialize copt command-line tool")
          .doesNotContain("COPT>");
    }
  }

  @Test
  void ctrlCInAScriptKeepsTheSolutionAndStartsNothingMore() {
    try (Program shell =
        Program.interruptible(
            Program.launcher(
                folder, "copt_cmd", "-c", "read endless.mps;optimize;write best.sol;optimize"))) {
      awaitSolution(shell);
      shell.signal("INT");
      Program.Ended ended = shell.awaitEnd();
      assertThat(ended.code()).as(ended.all()).isEqualTo(3);
      assertThat(ended.all())
          .containsOnlyOnce("Status: INTERRUPTED")
          .contains("stopped before 'optimize'");
      assertThat(folder.resolve("best.sol")).isNotEmptyFile();
    }
  }

  @Test
  void atThePromptNeitherAFailureNorCtrlCEndsTheShell() throws IOException {
    ProcessBuilder builder = Program.launcher(folder, "copt_cmd", "-o", "typed.txt");
    Path python =
        Prerequisites.fromEnvironment("COPTCLUSTER_TEST_PYTHON", "Python, for a terminal");
    builder
        .command()
        .addAll(0, List.of(python.toString(), "-c", "import pty, sys; pty.spawn(sys.argv[1:])"));
    builder.environment().putAll(Map.of("TERM", "xterm", "HOME", folder.toString()));
    try (Program shell = Program.interruptible(builder)) {
      shell.awaitOutput("COPT> ");
      assertThat(daemon.info("availableTokens")).isZero();
      shell.type("nonsense\r");
      shell.awaitOutput("(?s)unknown command.*COPT> ");
      shell.type("read endl\t;optimize\r");
      awaitSolution(shell);
      shell.type("\003");
      shell.awaitOutput("(?s)Status: INTERRUPTED.*COPT> ");
      shell.type("disconnect\r");
      daemon.awaitInfo("availableTokens", 1);
      shell.awaitOutput("(?s)disconnect.*COPT> ");
      shell.type("read my plan.lp;optimize;exit\r");
      assertThat(shell.awaitEnd().out()).contains("Status: OPTIMAL");
    }
    assertThat(folder.resolve("typed.txt"))
        .hasContent("read endless.mps\noptimize\ndisconnect\nread my plan.lp\noptimize");
    assertThat(folder.resolve(".copt_cmd_history")).content().contains("nonsense");
  }

  @Test
  void pipedCommandsAreAScript() throws IOException {
    try (Program shell = Program.start(folder, "copt_cmd")) {
      shell.type("\uFEFFread clash.lp\r\nloadtuneparam\r\noptimize\r\n");
      Program.Ended ended = shell.awaitEnd();
      assertThat(ended.code()).isEqualTo(2);
      assertThat(ended.all()).contains("COPT> loadtuneparam", "tuning").doesNotContain("Status");
    }
  }

  static void awaitSolution(Program shell) {
    shell.awaitOutput(SOLUTION_LINE);
  }
}
