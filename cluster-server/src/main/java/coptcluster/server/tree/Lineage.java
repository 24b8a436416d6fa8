package coptcluster.server.tree;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.scheduling.SchedulerSettings;
import java.util.List;
import java.util.stream.Stream;

/**
 * The node ids from the root down to one node. It is what keeps a tree from closing into a ring.
 */
record Lineage(List<String> nodeIds) {
  Lineage {
    nodeIds = List.copyOf(nodeIds);
  }

  static Lineage root(String nodeId) {
    return new Lineage(List.of(nodeId));
  }

  /** The lineage of a child, or the refusal of its link. Both ends of a link ask. */
  Lineage below(String childId) {
    if (nodeIds.contains(childId)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "the link would make a cycle: the parent is this node or lies below it; choose another parent or, if this DataFolder is a copy, delete node.id in it");
    } else if (nodeIds.size() >= SchedulerSettings.MAX_DEPTH) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the tree would be more than "
              + SchedulerSettings.MAX_DEPTH
              + " levels deep; choose a parent nearer the root");
    }
    return new Lineage(Stream.concat(nodeIds.stream(), Stream.of(childId)).toList());
  }

  TreeWire.NodeFrame toFrame() {
    return TreeWire.NodeFrame.newBuilder()
        .setAncestry(TreeWire.Ancestry.newBuilder().addAllNodeIds(nodeIds))
        .build();
  }
}
