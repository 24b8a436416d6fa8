package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The root's view of every node that it hears from, itself included. */
final class NodeTable {
  /** A node that misses this many reports in a row is dropped until it reports again. */
  private static final int MISSED_REPORTS = 3;

  private final Map<String, NodeView> nodes = new LinkedHashMap<>();
  private final Set<NodeView> withFreeToken = new LinkedHashSet<>();
  private final Set<NodeView> paused = new LinkedHashSet<>();
  private final Set<NodeView> withShares = new LinkedHashSet<>();
  private final Set<NodeView> withIdleSessions = new LinkedHashSet<>();
  private final Set<NodeView> withGivingWay = new LinkedHashSet<>();
  private final Lenders lenders = new Lenders(nodes);
  private Map<RequestShape, Obstacle> obstacles = new HashMap<>();
  private Measures largestCapacity = Measures.ZERO;
  private double newJobs;
  private long revision;

  @Nullable NodeView find(String id) {
    return nodes.get(id);
  }

  NodeView add(NodeStatus status, List<String> route, String membership, long now) {
    NodeView node = new NodeView(status, route, membership, now);
    for (NodeView other : nodes.values()) {
      node.superseded |= other.isLaterStartOf(node.id);
      if (node.isLaterStartOf(other.id)) {
        other.superseded = true;
        other.revision = ++revision;
      }
    }
    nodes.put(node.id, node);
    newJobs += status.sample().load().jobs();
    largestCapacity = largestCapacity.largest(status.sample().capacity());
    noteStatus(node);
    changed(node);
    return node;
  }

  void remove(NodeView node) {
    nodes.remove(node.id);
    withIdleSessions.remove(node);
    withGivingWay.remove(node);
    newJobs -= node.status.sample().load().jobs() + node.placedSinceSample;
    changed(node);
  }

  void update(NodeView node, NodeStatus status, long now) {
    if (status.sample().number() != node.status.sample().number()) {
      newJobs +=
          status.sample().load().jobs()
              - node.status.sample().load().jobs()
              - node.placedSinceSample;
      largestCapacity = largestCapacity.largest(status.sample().capacity());
      node.placedSinceSample = 0;
      node.threadsSinceSample = 0;
    }
    NodeStatus before = node.status;
    node.status = status;
    node.statusMillis = now;
    node.yieldsAsked = 0;
    node.superseded = false;
    noteStatus(node);
    if (!status.hasSameRoomAs(before)) {
      changed(node);
    }
  }

  private void noteStatus(NodeView node) {
    List<Occupant> occupants = node.status.holdings().occupants();
    node.revision = ++revision;
    node.keepIn(withIdleSessions, node.status.yieldable() > 0);
    node.keepIn(
        withGivingWay,
        !occupants.isEmpty()
            && occupants.stream().anyMatch(each -> each.spare() || each.leaving()));
  }

  /** A node where an idle session stands in the request's way. It counts as asked to yield. */
  @Nullable NodeView claimYield(PendingRequest pending, Coverage coverage) {
    for (NodeView node : withIdleSessions) {
      if (node.yieldsAsked < node.status.yieldable()
          && node.status.timeLeft().isEnoughFor(pending.request)
          && wouldGainByYield(node, pending.shape, !coverage.isEmpty())
          && coverage.couldAdmit(pending.request, Map.of(node, 1))) {
        node.yieldsAsked++;
        return node;
      }
    }
    return null;
  }

  private boolean wouldGainByYield(NodeView node, RequestShape shape, boolean anyReserved) {
    Requirements requirements = shape.requirements();
    Obstacle obstacle = obstacle(node, shape);
    if (obstacle == Obstacle.RESOURCE) {
      return false; // A session that holds counted resources never yields.
    }
    // Room for one token is not enough for an allocation, nor if that token is reserved.
    return obstacle.isShortage()
        || (obstacle == Obstacle.NONE && (requirements.tokens() > 1 || anyReserved));
  }

  void promise(NodeView node, Request request, Amounts cost, long offer) {
    node.placedSinceSample++;
    node.threadsSinceSample += cost.threads();
    node.lastTurn = offer;
    newJobs++;
    setAside(node, request, cost, offer);
  }

  /** Counts something as taken on the node, until it is settled under the same key. */
  void setAside(NodeView node, Request request, Amounts cost, long key) {
    node.promised = node.promised.plus(cost);
    node.countPromisedOfShare(request.requirements(), 1);
    node.coming.put(key, Occupant.coming(request, cost));
    changed(node);
  }

  /** Counts an occupant as gone, or as there again. */
  void setGone(NodeView node, Occupant occupant, boolean gone) {
    if (gone ? node.gone.add(occupant.number()) : node.gone.remove(occupant.number())) {
      node.promised =
          gone ? node.promised.minus(occupant.cost()) : node.promised.plus(occupant.cost());
      changed(node);
    }
  }

  void settle(NodeView node, Requirements requirements, Amounts cost, long key) {
    node.coming.remove(key);
    node.promised = node.promised.minus(cost);
    node.countPromisedOfShare(requirements, -1);
    changed(node);
  }

  private void changed(NodeView node) {
    node.revision = ++revision;
    if (!obstacles.isEmpty()) {
      obstacles = new HashMap<>(); // Clearing would cost as much as the map was ever large.
    }
    boolean present = node.equals(nodes.get(node.id));
    node.keepIn(withFreeToken, present && node.hasFreeToken());
    node.keepIn(paused, present && !node.status.pauses().isEmpty());
    node.keepIn(withShares, present && !node.status.holdings().shares().isEmpty());
    lenders.track(node);
  }

  /** What keeps one token of this shape from the node now. */
  Obstacle obstacle(NodeView node, RequestShape shape) {
    return obstacle(node, shape, Amounts.NONE, Amounts.NONE);
  }

  /** The same, with more counted as in use: on the node, and of the cluster's resources. */
  Obstacle obstacle(
      NodeView node, RequestShape shape, Amounts withheldHere, Amounts withheldInCluster) {
    return node.obstacle(shape, node.used().plus(withheldHere))
        .orWorse(
            lenders.obstacle(
                node.status.inventory().borrowed(shape.requirements()), withheldInCluster));
  }

  /** The most hopeful node's obstacle. */
  Obstacle obstacle(RequestShape shape) {
    return obstacles.computeIfAbsent(shape, this::leastObstacle);
  }

  private Obstacle leastObstacle(RequestShape shape) {
    Obstacle best = Obstacle.ALLOCATION;
    for (NodeView node : eligible(shape.requirements())) {
      best = best.orBetter(obstacle(node, shape));
    }
    if (shape.requirements().isInAllocation()) {
      return best;
    }
    // A node that only routes must not hide that the others are draining or lack the engine.
    boolean noTokens =
        nodes.values().stream().allMatch(node -> node.status.inventory().tokens() == 0);
    // Nodes with no free token get no further than TOKENS, so one that does ends the search.
    for (Iterator<NodeView> all = nodes.values().iterator();
        all.hasNext() && best.compareTo(Obstacle.TOKENS) < 0; ) {
      NodeView node = all.next();
      if (noTokens || node.status.inventory().tokens() > 0) {
        best = best.orBetter(obstacle(node, shape));
      }
    }
    return best;
  }

  /** Whether any node could serve the shape if it had a token free. */
  boolean couldEverServe(RequestShape shape) {
    return nodes.values().stream().anyMatch(node -> !obstacle(node, shape).isLasting());
  }

  /**
   * The engine of the allocation that these requirements name; empty if no node has a part of it.
   */
  String engineOfAllocation(Requirements requirements) {
    for (NodeView node : withShares) {
      Holdings.Share share =
          requirements.allocationName().map(node.status.holdings().shares()::get).orElse(null);
      if (share != null) {
        return share.engine();
      }
    }
    return "";
  }

  List<NodeView> silent(long now) {
    return nodes.values().stream()
        .filter(
            node ->
                !node.route.isEmpty()
                    && now - node.heardMillis
                        > MISSED_REPORTS * node.status.reportMillis()
                            + SchedulerSettings.RESEND_MILLIS)
        .toList();
  }

  Collection<NodeView> all() {
    return nodes.values();
  }

  List<NodeStatus> statuses() {
    return nodes.values().stream().map(node -> node.status).toList();
  }

  /** Whether any token is free, or held for an allocation. */
  boolean hasEligible() {
    return !withFreeToken.isEmpty() || !withShares.isEmpty();
  }

  /** The only nodes that might take such a request now. */
  Collection<NodeView> eligible(Requirements requirements) {
    return requirements.isInAllocation() ? withShares : withFreeToken;
  }

  /** The nodes with occupants that are spare, or are being stopped. */
  Collection<NodeView> withGivingWay() {
    return withGivingWay;
  }

  /** Grows whenever that of any node does. */
  long revision() {
    return revision;
  }

  Collection<NodeView> paused() {
    return paused;
  }

  Lenders lenders() {
    return lenders;
  }

  Measures largestCapacity() {
    return largestCapacity;
  }

  /** Sessions that lately began on a node, on average. */
  double meanNewJobs() {
    return newJobs / nodes.size();
  }
}
