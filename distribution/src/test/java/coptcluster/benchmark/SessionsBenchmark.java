package coptcluster.benchmark;

import coptcluster.kit.TestDaemon;
import coptcluster.model.format.ModelFiles;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Many small solves that each open a session of their own, beside the same as batch jobs. */
final class SessionsBenchmark implements Benchmark {
  private static final int JOBS = SweepBenchmark.JOBS;

  @Override
  public String name() {
    return "sessions";
  }

  @Override
  public void run(Path folder) throws Exception {
    Sweep sweep = Sweep.ofAfiro(folder.resolve("models"), JOBS);
    try (TestDaemon sessions = Sweep.readyDaemon(folder.resolve("sessions"));
        TestDaemon batch = Sweep.readyDaemon(folder.resolve("batch"))) {
      for (int round = 1; round <= 3; round++) {
        double[] millis =
            Benchmark.medians(1, 1, () -> solveAll(sessions), () -> sweep.submitMillis(batch));
        Benchmark.report(
            JOBS + " afiro solves in a session each, round " + round,
            millis[0],
            "as batch jobs",
            millis[1],
            "none");
      }
    }
  }

  private static void solveAll(TestDaemon daemon) throws Exception {
    Path model = Prerequisites.publicModels().resolve("afiro.mps");
    Runnable job =
        () -> {
          try (ClusterSession session = daemon.open("WaitTime=60")) {
            WarmSolveBenchmark.solve(session, ModelFiles.read(model).problem());
          }
        };
    ExecutorService clients = Executors.newFixedThreadPool(Sweep.AT_ONCE);
    try {
      for (Future<?> done : clients.invokeAll(Collections.nCopies(JOBS, Executors.callable(job)))) {
        done.get();
      }
    } finally {
      clients.shutdown();
    }
  }
}
