package coptcluster.server.tree;

import coptcluster.model.run.EngineVersion;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import java.util.List;

/** What {@code getnodes} tells of a node and of each child, under the names that it has there. */
public record NodeSummary(
    String node,
    String id,
    int availableTokens,
    int totalTokens,
    List<String> engines,
    List<String> groups,
    List<String> paused,
    Measures load) {
  static NodeSummary of(NodeStatus node) {
    return new NodeSummary(
        node.address(),
        node.id(),
        node.freeTokens(),
        node.inventory().tokens(),
        node.inventory().engines().stream().map(EngineVersion::toString).toList(),
        node.inventory().groups().stream().sorted().toList(),
        node.pauses().stream().sorted().map(Pause::description).toList(),
        node.sample().load());
  }
}
