package coptcluster.capi;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.CProgram;
import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.session.ClusterSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a C program holds its tokens on a default server. The scenarios check their own answers. */
@EnabledOnOs(OS.LINUX)
class SessionsIT {
  private static final int TOKENS = 3;
  private static final String WARNING = "[ Warn]";
  private static final String OPENED = "session opened on";

  private static CProgram scenarios;
  private static TestDaemon daemon;

  private final List<ClusterSession> rivals = new ArrayList<>();
  @TempDir Path folder;

  @BeforeAll
  static void startDaemon(@TempDir Path shared) {
    scenarios = CProgram.compile(CProgram.source("sessions"), shared);
    daemon = TestDaemon.start(shared.resolve("daemon"));
  }

  @AfterAll
  static void stopDaemon() {
    // There is none if the program could not be compiled.
    if (daemon != null) {
      daemon.close();
    }
  }

  @AfterEach
  void everyTokenComesBack() {
    dismissRivals();
    daemon.awaitInfo("availableTokens", TOKENS);
  }

  @Test
  void holdsATokenFromItsFirstSolveUntilItsEnvironmentIsDeleted() throws IOException {
    try (Program program = start("first_solve", daemon.address())) {
      program.awaitOutput("built");
      assertThat(freeTokens()).isEqualTo(TOKENS);
      letRivalsTake(TOKENS);
      goOn(program, "refused");
      dismissRivals();
      goOn(program, "solved");
      assertThat(freeTokens()).isEqualTo(TOKENS - 1);
      goOn(program, "deleted");
      assertThat(freeTokens()).isEqualTo(TOKENS);
      finish(program);
    }
  }

  @Test
  void environmentsThatAreKeptForLifeLendEachOtherTheirTokens() {
    assertThat(run("many_environments")).contains("lends its token").doesNotContain(WARNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit_when_idle", "exit_during_a_solve", "fork_before_a_solve"})
  void aProgramThatEndsWithoutCleaningUpHasReturnedItsTokens(String scenario) {
    int logged = daemon.log().length();

    long sessions = count(run(scenario), OPENED);

    Program.eventually(
        "each session is ended by its client, and not by the loss of its connection",
        () -> count(daemon.log().substring(logged), ") ended by client") >= sessions);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fork_after_a_solve", "fork_in_a_callback"})
  void aChildSolvesInASessionOfItsOwnAndItsParentKeepsItsOwn(String scenario) {
    String output = run(scenario);

    assertThat(count(output, OPENED)).isEqualTo(2);
    assertThat(output).doesNotContain("lost the connection", "reconnected");
  }

  @Test
  void aProgramRacesAndTunesInItsOneSession() {
    assertThat(run("race_and_tune")).containsOnlyOnce(OPENED).doesNotContain(WARNING);
  }

  @Test
  void aChildSolvesWhateverItsParentsOtherThreadsWereDoing() {
    assertThat(run("fork_beside_solves")).doesNotContain(WARNING);
  }

  @Test
  void aPoolOfMoreWorkersThanTokensGetsTheIdleTokensOfItsParentAndOfEachOther() {
    // An idle session would hold its token for much longer than this.
    assertThat(run("fork_a_pool", "WaitTime = 45")).doesNotContain("lost the connection");
  }

  @Test
  void aChildDoesNotKeepTheConnectionOfAParentThatIsKilled() throws IOException {
    try (Program parent = start("fork_and_wait", daemon.address())) {
      parent.awaitOutput("the child waits");
      ProcessHandle child = parent.handle().children().findFirst().orElseThrow();
      try {
        assertThat(socketsOf(parent.handle())).isPositive();
        assertThat(socketsOf(child)).isZero();
        parent.kill();
        daemon.awaitInfo("availableTokens", TOKENS);

        assertThat(child.isAlive()).isTrue();
      } finally {
        child.destroyForcibly();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"leave_signals_alone", "interrupt_from_a_thread", "interrupt_from_a_handler"})
  void signalsAndStopsAreTheProgramsOwn(String scenario) {
    assertThat(run(scenario)).containsOnlyOnce(OPENED).doesNotContain(WARNING);
  }

  @Test
  void anInterruptLeavesTheQueueAndTheNextSolveAsksAgain() throws IOException {
    letRivalsTake(TOKENS);
    try (Program program = start("interrupt_in_the_queue", daemon.address(), "WaitTime = 600")) {
      program.awaitOutput("wait in queue of size 1");
      program.signal("INT");
      program.awaitOutput("interrupted");
      daemon.awaitInfo("queueSize", 0);
      dismissRivals();
      finish(program);
    }
  }

  @Test
  void anEditedModelTravelsAsItsChanges() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(daemon.port());
        Program program = start("edit_a_large_model", proxy.address())) {
      program.awaitOutput("solved");
      // The model and its solution each take over 400,000 bytes.
      proxy.plan(FaultyProxy.Fault.CUT, true, 10_000);
      finish(program);

      assertThat(proxy.faults()).isZero();
    }
  }

  @Test
  void aSolveInsideACallbackNeedsNoSecondToken() {
    letRivalsTake(TOKENS - 1);

    assertThat(run("solve_in_a_callback")).containsOnlyOnce(OPENED);
  }

  @Test
  void aCallbackThatJumpsOutLeavesItsProblemAndItsTokenFree() {
    letRivalsTake(TOKENS - 1);

    assertThat(run("jump_out_of_a_callback")).containsOnlyOnce("lends its token");
  }

  private Program start(String scenario, String server, String... settings) {
    String lines = "Cluster = " + server + "\n" + String.join("\n", settings);
    TestDaemon.write(folder.resolve("client.ini"), lines);
    return new Program(scenarios.command(folder, scenario));
  }

  private String run(String scenario, String... settings) {
    try (Program program = start(scenario, daemon.address(), settings)) {
      return finish(program);
    }
  }

  private static void goOn(Program program, String until) throws IOException {
    program.type("\n");
    program.awaitOutput("(?m)^" + until + "$");
  }

  private static String finish(Program program) {
    program.closeInput();
    Program.Ended ended = program.awaitEnd();
    assertThat(ended.code()).as("%s", ended.all()).isZero();
    return ended.all();
  }

  private static long count(String text, String part) {
    return text.lines().filter(line -> line.contains(part)).count();
  }

  private static int socketsOf(ProcessHandle process) throws IOException {
    int sockets = 0;
    try (var open = Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : open) {
        sockets += Files.readSymbolicLink(descriptor).toString().startsWith("socket:") ? 1 : 0;
      }
    }
    return sockets;
  }

  private void letRivalsTake(int tokens) {
    while (rivals.size() < tokens) {
      rivals.add(daemon.open());
    }
  }

  private void dismissRivals() {
    rivals.forEach(ClusterSession::close);
    rivals.clear();
  }

  private static int freeTokens() {
    return daemon.info("availableTokens");
  }
}
