package coptcluster.server.tree;

/**
 * A node whose part a list or a sum lacks.
 *
 * @param node its address
 * @param reason a clause such as "it does not answer"
 */
public record MissingNode(String node, String reason) {
  public static final String EARLIER_RELEASE =
      "it runs an earlier release, which cannot answer this";

  /** For the tool. */
  public String warning() {
    return "node " + node + " is left out: " + reason;
  }
}
