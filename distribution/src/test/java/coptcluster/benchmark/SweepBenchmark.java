package coptcluster.benchmark;

import coptcluster.kit.TestDaemon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Many small batch jobs on daemons that have just started, beside HyperQueue and Slurm. */
final class SweepBenchmark implements Benchmark {
  static final int JOBS = 2_000;
  private static final String NEW = JOBS + " afiro batch jobs on a new daemon";

  /** One of our rounds, and the peer's turn that came next. */
  private record Pair(double ours, double peer) {}

  private final List<Pair> firstRounds = new ArrayList<>();
  private final List<Pair> thirdRounds = new ArrayList<>();

  @Override
  public String name() {
    return "sweep";
  }

  @Override
  public void run(Path folder) throws Exception {
    Sweep sweep = Sweep.ofAfiro(folder.resolve("models"), JOBS);
    for (int daemon = 0; daemon < 3; daemon++) {
      besideHyperQueue(folder, sweep, folder.resolve("daemon" + daemon));
    }
    reportMiddle(NEW, firstRounds, 1.25);
    reportMiddle("the third such round", thirdRounds, 2);

    Benchmark.reportGain(
        "the same on an installation's first start, as soon as the daemon listens",
        atWorst(folder.resolve("uncached"), sweep),
        "HyperQueue",
        HyperQueueBaseline.solvesMillis(folder, sweep),
        "none");
    Benchmark.reportGain(
        NEW,
        onNewDaemon(folder.resolve("beside-empty"), sweep),
        "HyperQueue running 'true', which solves nothing",
        HyperQueueBaseline.emptyTasksMillis(folder, sweep),
        "none");
    Benchmark.reportGain(
        NEW,
        onNewDaemon(folder.resolve("beside-sbatch"), sweep),
        "Slurm, one sbatch a job",
        SlurmBaseline.solvesMillis(folder, sweep),
        "at least 10");
    Benchmark.reportGain(
        NEW,
        onNewDaemon(folder.resolve("beside-array"), sweep),
        "Slurm, one job array",
        SlurmBaseline.arrayMillis(folder, sweep),
        "none");
  }

  private void besideHyperQueue(Path folder, Sweep sweep, Path home) throws Exception {
    try (TestDaemon daemon = Sweep.readyDaemon(home)) {
      double first = sweep.submitMillis(daemon);
      firstRounds.add(new Pair(first, HyperQueueBaseline.solvesMillis(folder, sweep)));
      sweep.submitMillis(daemon);
      double third = sweep.submitMillis(daemon);
      thirdRounds.add(new Pair(third, HyperQueueBaseline.solvesMillis(folder, sweep)));
    }
  }

  private static double onNewDaemon(Path home, Sweep sweep) throws Exception {
    try (TestDaemon daemon = Sweep.readyDaemon(home)) {
      return sweep.submitMillis(daemon);
    }
  }

  /** With no class archives, which are made meanwhile, and no pause for the first worker. */
  private static double atWorst(Path home, Sweep sweep) throws Exception {
    Map<String, String> environment =
        Map.of("TMPDIR", Files.createTempDirectory(home.getParent(), "empty").toString());
    try (TestDaemon daemon = Sweep.daemon(home, environment)) {
      return sweep.submitMillis(daemon, environment, client -> {});
    }
  }

  /** Prints the pair whose ratio is the median, and the range of the ratios. */
  private static void reportMiddle(String work, List<Pair> pairs, double target) {
    List<Pair> sorted =
        pairs.stream().sorted(Comparator.comparingDouble(pair -> pair.peer / pair.ours)).toList();
    Pair middle = sorted.get(sorted.size() / 2);
    Benchmark.reportGain(work, middle.ours, "HyperQueue", middle.peer, "at least " + target);
    System.out.println(
        "  on each daemon: "
            + pairs.stream().map(pair -> Math.round(100 * pair.peer / pair.ours) / 100.0).toList());
  }
}
