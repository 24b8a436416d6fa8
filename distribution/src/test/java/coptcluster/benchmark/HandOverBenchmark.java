package coptcluster.benchmark;

import coptcluster.kit.TestDaemon;
import coptcluster.model.run.StopSignal;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** How long a token lies unused between two sessions, beside Slurm's gap between two jobs. */
final class HandOverBenchmark implements Benchmark {
  private static final int HAND_OVERS = 500;
  private static final int WARM_UP_HAND_OVERS = 5_000;

  /** Lets every thread fall asleep before a release, as it would have after a real wait. */
  private static final long REST_MILLIS = 10;

  private static final int SLURM_GAPS = 21;

  private record Grant(ClusterSession session, long nanos) {}

  @Override
  public String name() {
    return "hand-over";
  }

  @Override
  public void run(Path folder) throws Exception {
    double first;
    double warm;
    try (TestDaemon daemon = WarmSolveBenchmark.daemon(folder, "", "NumToken = 1")) {
      first = medianMillis(daemon, HAND_OVERS, REST_MILLIS);
      medianMillis(daemon, WARM_UP_HAND_OVERS, 0);
      warm = medianMillis(daemon, HAND_OVERS, REST_MILLIS);
    }
    Benchmark.report("hand-over on a daemon just started", first, "warm", warm, "none");
    Benchmark.reportGain(
        "from closing a session to the next waiter's grant",
        warm,
        "Slurm's gap between two jobs",
        SlurmBaseline.gapMillis(folder, SLURM_GAPS),
        "at least 20");
  }

  private static double medianMillis(TestDaemon daemon, int turns, long restMillis)
      throws Exception {
    double[] millis = new double[turns];
    ClientSettings settings = daemon.settings("WaitTime=60");
    ExecutorService waiter = Executors.newSingleThreadExecutor();
    ClusterSession holder = daemon.open();
    try {
      for (int turn = 0; turn < turns; turn++) {
        CompletableFuture<Notice> queued = new CompletableFuture<>();
        Consumer<Notice> notices =
            notice -> {
              if (notice.text().startsWith("place 1 ")) {
                queued.complete(notice);
              }
            };
        Future<Grant> next =
            waiter.submit(
                () ->
                    new Grant(
                        ClusterSession.open(settings, notices, new StopSignal()),
                        System.nanoTime()));
        queued.get(1, TimeUnit.MINUTES);
        Thread.sleep(restMillis);
        long released = System.nanoTime();
        holder.close();
        millis[turn] = (next.get().nanos() - released) / 1e6;
        holder = next.get().session();
      }
    } finally {
      holder.close();
      waiter.shutdown();
    }
    return Benchmark.percentile(millis, 0.5);
  }
}
