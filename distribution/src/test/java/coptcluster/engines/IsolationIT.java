package coptcluster.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Refusals;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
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

  private TestDaemon start(Path home) throws IOException {
    CoptLibraries.standIn(
        home.resolve("data/copt/8.0.5"),
        "8.0.5",
        CoptLibraries.ledgerMacro(home.resolve("ledger")));
    return TestDaemon.start(
        home, "[Solver]", "Isolation = daemon", "[FLS]", "TokenServer = localhost");
  }

  private static RunningSolve solved(ClusterSession session, Task task) {
    RunningSolve solve = RunningSolve.start(new RemoteModel(session), task);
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
  void everyClientSolvesInTheDaemon() throws IOException {
    try (TestDaemon daemon = start(folder);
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

      // Only libcopt reads this format, so it has to be a worker that solves.
      assertThat(solved(session, text.withFile("cbf", "model.cbf")).logLines())
          .contains("Process = " + daemon.workers().get(0).pid() + ".");
      assertThat(solved(session, ARRAYS).logLines()).contains(here);
      assertThat(folder.resolve("ledger"))
          .as("one licence at a time")
          .content()
          .matches("(\\+-)+\\+");
    }
  }

  @Test
  void aCrashEndsOneDaemonAndLeavesNoFileWhileTheNextNodeUsesAWorker() throws IOException {
    try (TestDaemon first = start(folder.resolve("first"));
        TestDaemon second = start(folder.resolve("second"));
        ClusterSession session =
            first.open("Cluster=" + first.address() + "; " + second.address(), "Failovers=1")) {
      boolean onFirst = session.node().equals(first.address());
      Task crashing =
          ARRAYS.withParameters(Parameters.NONE.with(CoptLibraries.MISCHIEF, CoptLibraries.CRASH));

      Refusals.assertRefused(
              ErrorCode.ENGINE_CRASHED,
              RunningSolve.start(new RemoteModel(session), crashing)::result)
          .hasMessageContaining("the worker process");
      assertThat((onFirst ? first : second).program().awaitEnd().all()).contains("SIGSEGV");
      assertThat((onFirst ? second : first).info("totalTokens")).isEqualTo(3);
      assertNoCrashReport(folder);
    }
  }
}
