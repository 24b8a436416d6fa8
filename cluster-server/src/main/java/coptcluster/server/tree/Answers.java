package coptcluster.server.tree;

import java.util.List;

/**
 * What a node and those below it say to one question.
 *
 * @param given each parent's before its children's, so the asking node's own is the first
 * @param missing the nodes that are lost, silent or too old for the question
 */
public record Answers<A>(List<Given<A>> given, List<MissingNode> missing) {
  /** The answer of the node at an address. */
  public record Given<A>(String node, A answer) {}

  public List<A> values() {
    return given.stream().map(Given::answer).toList();
  }
}
