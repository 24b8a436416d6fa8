package coptcluster.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.connection.ClusterSession;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.testing.CoptLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code [Solver] Isolation = daemon}, with the stand-in for libcopt. */
class IsolationIT {
  private static final String MODEL = "Maximize\n 2 x\nSubject To\nBounds\n x <= 3\nEnd\n";
  private static final Parameters TELL_PROCESS =
      Parameters.NONE.with(CoptLibraries.MISCHIEF, CoptLibraries.TELL_PROCESS);
  private static final Task ARRAYS =
      RunningSolve.task(CoptLibraries.withoutRows()).withParameters(TELL_PROCESS);

  @TempDir Path folder;

  private TestDaemon start() throws IOException {
    CoptLibraries.standIn(
        folder.resolve("data/copt/8.0.5"),
        "8.0.5",
        CoptLibraries.ledgerMacro(folder.resolve("ledger")));
    return TestDaemon.start(
        folder, "[Solver]", "Isolation = daemon", "[FLS]", "TokenServer = localhost");
  }

  private static RunningSolve solved(ClusterSession session, Task task) {
    RunningSolve solve = RunningSolve.start(session.newModel(), task);
    assertThat(solve.result().summary().hasSolution()).isTrue();
    return solve;
  }

  static void assertNoCrashReport(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .noneMatch(name -> name.startsWith("hs_err"));
    }
  }

  @Test
  void everyClientSolvesInTheDaemonUnlessItsJobHasFailedOver() throws IOException {
    try (TestDaemon daemon = start();
        ClusterSession session = daemon.open()) {
      String here = "Process = " + daemon.program().handle().pid() + ".";
      assertThat(solved(session, ARRAYS).logLines()).contains(here);

      // Python sends arrays for the server to check, and HTTP a file.
      assertThat(solved(session, ARRAYS.withSolutionCheck()).logLines()).contains(here);
      Task text = Task.of(Action.SOLVE, new MemoryPayload(UTF_8.encode(MODEL)), TELL_PROCESS);
      RunningSolve file = solved(session, text.withFile("lp", "model.lp"));
      assertThat(file.logLines()).contains(here);
      assertThat(file.result().summary().figures().objective()).isEqualTo(6);
      assertThat(NamePacking.split(file.result().arrays().get(Section.COLUMN_NAMES)))
          .containsExactly("x");

      TestDaemon.write(folder.resolve("model.lp"), MODEL);
      String mischief = "Mischief=" + CoptLibraries.TELL_PROCESS;
      String id = daemon.cmd("submit", "model.lp", "--set", mischief).out().strip();
      assertThat(daemon.cmd("attach", id).all()).contains(here);

      assertThat(solved(session, ARRAYS.afterFailover()).logLines())
          .contains("Process = " + daemon.workers().get(0).pid() + ".");
      assertThat(solved(session, ARRAYS).logLines()).contains(here);
      assertThat(folder.resolve("ledger"))
          .as("one licence at a time")
          .content()
          .matches("(\\+-)+\\+");
    }
  }

  @Test
  void aCrashOfTheDaemonLeavesNoFile() throws IOException {
    try (TestDaemon daemon = start()) {
      TestDaemon.write(folder.resolve("model.lp"), MODEL);
      daemon.cmd("solve", "model.lp", "--set", "Mischief=" + CoptLibraries.CRASH);

      assertThat(daemon.program().awaitEnd().all()).contains("SIGSEGV");
      assertNoCrashReport(folder);
    }
  }
}
