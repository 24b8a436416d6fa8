package coptcluster.server.tree;

import coptcluster.server.command.Reply;
import java.util.List;

/**
 * A node whose part a list or a sum lacks.
 *
 * @param node its address
 * @param reason a clause such as "it does not answer"
 */
public record MissingNode(String node, String reason) {
  public static final String EARLIER_RELEASE =
      "it runs an earlier release, which cannot answer this";

  /** Adds a warning for each to a command's reply, and lists them in its JSON form. */
  public static Reply noteIn(Reply reply, List<MissingNode> missing) {
    missing.forEach(node -> reply.warn(node.warning()));
    return reply.fact("missing", missing);
  }

  /** For the tool. */
  public String warning() {
    return "node " + node + " is left out: " + reason;
  }
}
