package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.engines.RealCoptIT;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.Task;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Four MIPs at once, each with its share of the cores, beside the same four each taking every core.
 * It runs on HiGHS, and on the newest libcopt that the tests are given.
 */
final class ThreadBudgetBenchmark implements Benchmark {
  private static final int JOBS = 4;

  @Override
  public String name() {
    return "threads";
  }

  @Override
  public void run(Path folder) throws Exception {
    Map<String, Problem> problems =
        new TreeMap<>(Map.of("highs", SampleProblems.marketSplit(3, 17)));
    List<Path> libraries = CoptLibraries.real();
    if (libraries.isEmpty()) {
      System.out.println("COPT is skipped: it needs libcopt in $COPTCLUSTER_TEST_LIBCOPT");
    } else {
      RealCoptIT.install(folder, libraries.get(libraries.size() - 1));
      problems.put("copt", SampleProblems.marketSplit(3, 24));
    }
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = " + JOBS)) {
      int cores = daemon.info("cores");
      for (Map.Entry<String, Problem> entry : problems.entrySet()) {
        List<ClusterSession> sessions =
            Stream.generate(() -> daemon.open("Engine=" + entry.getKey())).limit(JOBS).toList();
        Task budgeted = RunningSolve.task(entry.getValue());
        Task greedy =
            budgeted.withParameters(Parameters.NONE.with(Parameters.THREADS, Math.min(cores, 128)));
        double[] millis =
            Benchmark.medians(
                3, 1, () -> solveAll(sessions, budgeted), () -> solveAll(sessions, greedy));
        Benchmark.report(
            "%d MIPs at once on %s, Threads = %d"
                .formatted(JOBS, sessions.get(0).engine(), daemon.info("defaultThreads")),
            millis[0],
            "Threads = all " + cores + " cores",
            millis[1],
            "at most 1");
        sessions.forEach(ClusterSession::close);
      }
    }
  }

  private static void solveAll(List<ClusterSession> sessions, Task task) {
    List<RunningSolve> solves =
        sessions.stream()
            .map(session -> RunningSolve.start(new RemoteModel(session), task))
            .toList();
    for (RunningSolve solve : solves) {
      assertThat(solve.result().summary().status()).isEqualTo(SolveStatus.OPTIMAL);
    }
  }
}
