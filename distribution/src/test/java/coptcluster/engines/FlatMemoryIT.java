package coptcluster.engines;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobMonitor;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many solves leave nothing behind. */
class FlatMemoryIT {
  private static final int SOLVES = 10_000;
  private static final int WARM_UP_SOLVES = 1_000;
  private static final int SOLVES_PER_SESSION = 100;

  /** Under 1 KB a solve; the compiler and the collector's tables account for some of it. */
  private static final long MAX_GROWTH_KILOBYTES = 8 << 10;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"copt", "highs"})
  void tenThousandSolvesLeaveResidentMemoryFlat(String engine) throws Exception {
    Prerequisites.require(Files.exists(Path.of("/proc/self/status")), "Linux's /proc");
    if (engine.equals("copt")) {
      RealCoptIT.install(folder, CoptLibraries.newestReal());
    }
    // A small heap that is resident from the start: a leak in it ends the daemon, and all growth
    // that is left to measure is native.
    String options =
        "-XX:TieredStopAtLevel=1 -Xms32m -Xmx32m -XX:+AlwaysPreTouch -XX:+ExitOnOutOfMemoryError";
    // With libcopt in the daemon, a leak in its binding shows in what is measured.
    try (TestDaemon daemon =
        TestDaemon.start(
            folder, Map.of("COPT_JAVA_OPTS", options), "[Solver]", "Isolation = daemon")) {
      solve(daemon, engine, WARM_UP_SOLVES);
      long before = residentKilobytes(daemon);
      solve(daemon, engine, SOLVES - WARM_UP_SOLVES);
      long after = residentKilobytes(daemon);

      System.out.printf("%s: resident %d KB, then %d KB%n", engine, before, after);
      assertThat(after - before).isLessThan(MAX_GROWTH_KILOBYTES);
    }
  }

  private static void solve(TestDaemon daemon, String engine, int count) {
    Bundle model = ProblemPacking.pack(SampleProblems.smallLp(), Hints.NONE);
    Task task = Task.of(Action.SOLVE, model, Parameters.NONE);
    for (int done = 0; done < count; done += SOLVES_PER_SESSION) {
      try (ClusterSession session = daemon.open("Engine=" + engine)) {
        for (int i = 0; i < SOLVES_PER_SESSION; i++) {
          try (RemoteModel remote = new RemoteModel(session)) {
            JobResult result = remote.run(task, false, JobMonitor.NONE, new StopSignal());
            assertThat(result.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
          }
        }
      }
    }
  }

  private static long residentKilobytes(TestDaemon daemon) throws IOException {
    String status =
        Files.readString(Path.of("/proc/" + daemon.program().handle().pid() + "/status"));
    return Long.parseLong(
        Pattern.compile("VmRSS:\\s+(\\d+)")
            .matcher(status)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }
}
