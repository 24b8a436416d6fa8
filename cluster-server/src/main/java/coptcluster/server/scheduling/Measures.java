package coptcluster.server.scheduling;

/** One figure for each thing that placement weighs: a capacity, a load or a weight. */
public record Measures(double cpu, double memory, double jobs, double disk, double network) {
  public static final Measures ZERO = new Measures(0, 0, 0, 0, 0);
  public static final Measures DEFAULT_WEIGHTS = new Measures(0.35, 0.10, 0.30, 0.15, 0.10);

  public double weighted(Measures weights) {
    return cpu * weights.cpu
        + memory * weights.memory
        + jobs * weights.jobs
        + disk * weights.disk
        + network * weights.network;
  }

  public Measures largest(Measures other) {
    return new Measures(
        Math.max(cpu, other.cpu),
        Math.max(memory, other.memory),
        Math.max(jobs, other.jobs),
        Math.max(disk, other.disk),
        Math.max(network, other.network));
  }

  /** Each figure as a share of {@code whole}'s; where that is 0, nodes count as equal. */
  public Measures shareOf(Measures whole) {
    return new Measures(
        share(cpu, whole.cpu),
        share(memory, whole.memory),
        share(jobs, whole.jobs),
        share(disk, whole.disk),
        share(network, whole.network));
  }

  private static double share(double part, double whole) {
    return whole > 0 ? part / whole : 1;
  }
}
