package coptcluster.server.scheduling;

/**
 * How long a node will go on solving. Only one that Slurm provides has an end.
 *
 * @param atStartMillis what it had left when it came
 */
public record TimeLeft(long millis, long atStartMillis) {
  public static final TimeLeft ENDLESS = new TimeLeft(Long.MAX_VALUE, Long.MAX_VALUE);

  /**
   * Whether the request may start here. One that is too long even for a new node has to move in any
   * case, so it only asks for half of the node's time. A new node therefore takes every request.
   */
  public boolean isEnoughFor(Request request) {
    long wanted = request.holdMillis();
    return wanted == 0
        || request.requirements().isInAllocation()
        || millis >= (wanted <= atStartMillis / 10 * 9 ? wanted : atStartMillis / 2);
  }

  /** Most requests state no time, so a node in its last quarter is the last choice for all. */
  public boolean isShort() {
    return millis < atStartMillis / 4;
  }
}
