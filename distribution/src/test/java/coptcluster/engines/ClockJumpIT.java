package coptcluster.engines;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Parameters;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real solvers on a node whose time of day jumps. */
@EnabledOnOs(OS.LINUX)
class ClockJumpIT {
  private static final double LIMIT_SECONDS = 4;

  @TempDir Path folder;

  private Path compileClock(Path trigger) {
    Path library = folder.resolve("clock.so");
    Path source = Prerequisites.checkout().resolve("distribution/src/test/c/clock_jump.c");
    Program.Ended compiled =
        Program.run(
            new ProcessBuilder(
                Prerequisites.program("cc").toString(),
                "-shared",
                "-fPIC",
                "-DJUMP=\"" + trigger + "\"",
                "-o",
                library.toString(),
                source.toString()));
    assertThat(compiled.code()).as(compiled.all()).isZero();
    return library;
  }

  @ParameterizedTest
  @ValueSource(strings = {"highs", "copt"})
  void aForwardJumpLeavesASolveItsWholeTimeLimit(String engine) throws Exception {
    if (engine.equals("copt")) {
      RealCoptIT.install(folder, CoptLibraries.newestReal());
    }
    Path trigger = folder.resolve("jump");
    Map<String, String> preload = Map.of("LD_PRELOAD", compileClock(trigger).toString());
    try (TestDaemon daemon = TestDaemon.start(folder, preload);
        ClusterSession session = daemon.open("Engine=" + engine)) {
      RunningSolve.solveSmall(session);
      long startNanos = System.nanoTime();
      RunningSolve solve =
          RunningSolve.start(
              new RemoteModel(session),
              RunningSolve.task(SampleProblems.endlessMip())
                  .withParameters(Parameters.NONE.with(Parameters.TIME_LIMIT, LIMIT_SECONDS)));
      solve.awaitIncumbent();
      Files.createFile(trigger);

      Summary summary = solve.result().summary();
      assertThat((System.nanoTime() - startNanos) / 1e9).isGreaterThanOrEqualTo(LIMIT_SECONDS);
      assertThat(summary.status()).isEqualTo(SolveStatus.TIMEOUT);
      if (engine.equals("highs")) {
        assertThat(summary.warnings()).anyMatch(warning -> warning.contains("clock jumped"));
      }
      assertThat(summary.figures().seconds()).as("without the jump").isLessThan(3600);
      assertThat(summary.figures().objective()).isLessThanOrEqualTo(solve.incumbents().get(0));
    }
  }
}
