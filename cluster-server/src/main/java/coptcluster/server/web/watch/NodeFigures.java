package coptcluster.server.web.watch;

/**
 * A node at one moment, as the API shows it.
 *
 * @param time in ISO 8601, like every time of the API
 * @param tokens this node's own
 * @param treeTokens those of the {@code nodes}, which are this one and all that are linked below it
 * @param waiting requests that came in at this node
 * @param endedJobs since the daemon started
 */
public record NodeFigures(
    String time,
    String node,
    String version,
    boolean draining,
    int nodes,
    TokenUse tokens,
    TokenUse treeTokens,
    int waiting,
    long endedJobs,
    MemoryFigures memory,
    int treeWaiting,
    long treeEndedJobs,
    int lostNodes,
    int silentNodes,
    boolean parentLost,
    boolean parentLinked) {
  public record TokenUse(long used, long total) {}

  /** The watermarks are shares of the total. */
  public record MemoryFigures(
      long usedMegabytes,
      long totalMegabytes,
      String guard,
      double soft,
      double hard,
      double fatal,
      long evictions) {}
}
