package coptcluster.benchmark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.kit.TestDaemon;
import coptcluster.server.host.Host;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How the time and memory of a sweep on a new daemon grow with ten times the jobs. */
final class GrowthBenchmark implements Benchmark {
  private static final int FACTOR = 10;
  private static final long SAMPLE_MILLIS = 100;

  /** One sweep's time, and the most resident megabytes that were seen. */
  private static final class Cost {
    double millis;
    double daemon;
    double workers;
    double client;
  }

  @Override
  public String name() {
    return "growth";
  }

  @Override
  public void run(Path folder) throws Exception {
    Cost few = measure(folder.resolve("few"), SweepBenchmark.JOBS);
    Cost many = measure(folder.resolve("many"), FACTOR * SweepBenchmark.JOBS);
    Benchmark.report(
        FACTOR * SweepBenchmark.JOBS + " afiro batch jobs on a new daemon",
        many.millis,
        SweepBenchmark.JOBS + " of them",
        few.millis,
        "at most " + FACTOR);
    reportMemory("the daemon", many.daemon, few.daemon);
    reportMemory("its workers", many.workers, few.workers);
    reportMemory("copt_cmd", many.client, few.client);
  }

  private static void reportMemory(String whose, double many, double few) {
    System.out.printf(
        Locale.ROOT,
        "peak memory of %s: %.0f MB against %.0f MB; ratio %.2f (target: at most %d)%n",
        whose,
        many,
        few,
        many / few,
        FACTOR);
  }

  private static Cost measure(Path folder, int jobs) throws Exception {
    Sweep sweep = Sweep.ofAfiro(Files.createDirectory(folder).resolve("models"), jobs);
    Cost cost = new Cost();
    try (TestDaemon daemon = Sweep.readyDaemon(folder)) {
      ProcessHandle server = daemon.program().handle();
      cost.millis =
          sweep.submitMillis(
              daemon,
              Map.of(),
              client -> {
                while (!client.waitFor(SAMPLE_MILLIS, MILLISECONDS)) {
                  cost.daemon = Math.max(cost.daemon, megabytes(List.of(server)));
                  cost.workers = Math.max(cost.workers, megabytes(server.children().toList()));
                  cost.client = Math.max(cost.client, megabytes(List.of(client.toHandle())));
                }
              });
    }
    return cost;
  }

  private static double megabytes(List<ProcessHandle> processes) {
    return processes.stream().mapToLong(each -> Host.residentBytes(each.pid()).orElse(0)).sum()
        / (double) (1 << 20);
  }
}
