package coptcluster.benchmark;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Some work timed beside its baseline in the same run. {@link Benchmarks} lists them all. */
public interface Benchmark {
  /** The word that selects it on the command line. */
  String name();

  /** Measures, in a folder of its own, and prints one line for each comparison. */
  void run(Path folder) throws Exception;

  /** Prints a comparison. The ratio is ours over the baseline, so for times lower is better. */
  static void report(
      String work, double oursMillis, String baseline, double baselineMillis, String target) {
    System.out.printf(
        Locale.ROOT,
        "%s: %.3f ms; %s: %.3f ms; ratio %.2f (target: %s)%n",
        work,
        oursMillis,
        baseline,
        baselineMillis,
        oursMillis / baselineMillis,
        target);
  }

  /** Prints a comparison whose target is how many times as fast as the baseline we are. */
  static void reportGain(
      String work, double oursMillis, String baseline, double baselineMillis, String target) {
    System.out.printf(
        Locale.ROOT,
        "%s: %.3f ms; %s: %.3f ms; %.2f times as fast (target: %s)%n",
        work,
        oursMillis,
        baseline,
        baselineMillis,
        baselineMillis / oursMillis,
        target);
  }

  /** Lets a daemon that has just begun to listen start its first worker, as each peer's has. */
  static void letDaemonSettle() throws InterruptedException {
    Thread.sleep(2_000);
  }

  /** Work that may throw. */
  interface Work {
    void run() throws Exception;
  }

  /**
   * The median milliseconds of each piece of work. They take turns in blocks, so that a change in
   * the machine's load falls on all alike.
   */
  static double[] medians(int blocks, int runsPerBlock, Work... works) throws Exception {
    double[][] millis = new double[works.length][blocks * runsPerBlock];
    for (int block = 0; block < blocks; block++) {
      for (int work = 0; work < works.length; work++) {
        for (int run = 0; run < runsPerBlock; run++) {
          long start = System.nanoTime();
          works[work].run();
          millis[work][block * runsPerBlock + run] = (System.nanoTime() - start) / 1e6;
        }
      }
    }
    return Arrays.stream(millis).mapToDouble(all -> percentile(all, 0.5)).toArray();
  }

  static double percentile(double[] values, double share) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[(int) Math.min(sorted.length - 1, share * sorted.length)];
  }
}
