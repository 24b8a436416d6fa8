package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.QueuePolicy;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.Who;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What is kept for the starving requests met so far on one walk down the queue. Those further back
 * get only what these do not need, or what they will have given back in time.
 */
final class Earmarks {
  /** Each costs a look at every node now and then, and leaves tokens idle. */
  private static final int MAX_EARMARKS = 16;

  private static final long RECONSIDER_MILLIS = 1_000;

  /** {@code startMillis} is when known endings will let the request start. */
  private record Claim(Who who, Amounts cost, long startMillis) {}

  private final NodeTable nodes;
  private final Coverage coverage;
  private final QueuePolicy policy;
  private final long now;
  private final Map<NodeView, List<Claim>> onNodes = new HashMap<>();
  private final List<Claim> inCluster = new ArrayList<>();

  Earmarks(NodeTable nodes, Coverage coverage, QueuePolicy policy, long now) {
    this.coverage = coverage;
    this.nodes = nodes;
    this.policy = policy;
    this.now = now;
  }

  /** An outsider's earmark keeps nobody from the tokens of their own reservation. */
  Amounts withheld(NodeView node, Request request) {
    List<Claim> claims = onNodes.getOrDefault(node, List.of());
    if (!claims.isEmpty() && !request.isSpare()) {
      for (InForce.Booking own : coverage.openTo(request)) {
        if (own.reservation().covers(node.status.inventory())) {
          claims = claims.stream().filter(claim -> own.isFor(claim.who)).toList();
        }
      }
    }
    return withheld(claims, request);
  }

  Map<NodeView, Amounts> withheldOnNodes(Request request) {
    Map<NodeView, Amounts> withheld = new HashMap<>();
    onNodes.keySet().forEach(node -> withheld.put(node, withheld(node, request)));
    return withheld;
  }

  Amounts withheldInCluster(Request request) {
    return withheld(inCluster, request);
  }

  private Amounts withheld(List<Claim> claims, Request request) {
    // A starving request may wait for the very allocation that this one would help to end.
    if (request.requirements().isInAllocation()) {
      return Amounts.NONE;
    }
    // Its time runs from when it brings its ticket, which may be at the last moment.
    long end =
        policy.backfill() && request.holdMillis() > 0 && !request.isSpare()
            ? now + SchedulerSettings.TICKET_MILLIS + request.holdMillis()
            : NodeView.UNKNOWN;
    Amounts withheld = Amounts.NONE;
    for (Claim claim : claims) {
      if (claim.startMillis == NodeView.UNKNOWN || end > claim.startMillis) {
        withheld = withheld.plus(claim.cost);
      }
    }
    return withheld;
  }

  /** Takes note of a request that does not fit, and earmarks for it if it has waited too long. */
  void passed(PendingRequest pending) {
    Requirements requirements = pending.request.requirements();
    if (policy.maxStarveMillis() == 0
        || now - pending.arrival.millis() < policy.maxStarveMillis()
        || requirements.isInAllocation()
        || inCluster.size() >= MAX_EARMARKS) {
      return;
    }
    chooseSite(pending);
    if (isHeldByReservation(pending)) {
      pending.earmarkedOn = Map.of();
    }
    Map<NodeView, Integer> site = pending.earmarkedOn;
    if (!site.isEmpty()) {
      long start = startMillis(requirements, site);
      site.forEach(
          (node, tokens) ->
              onNodes
                  .computeIfAbsent(node, unused -> new ArrayList<>())
                  .add(
                      new Claim(
                          pending.request.who(), node.cost(requirements.part(tokens)), start)));
      Map<String, Integer> borrowed =
          site.keySet().iterator().next().status.inventory().borrowed(requirements);
      inCluster.add(new Claim(pending.request.who(), new Amounts(0, 0, 0, borrowed), start));
    }
  }

  /** An earmark that moved about would never fill, so it moves only to a known, earlier start. */
  private void chooseSite(PendingRequest pending) {
    Requirements requirements = pending.request.requirements();
    boolean holds =
        pending.earmarkedOn.entrySet().stream()
            .allMatch(part -> capacity(part.getKey(), pending) >= part.getValue());
    if (holds && pending.earmarkedMillis > now - RECONSIDER_MILLIS) {
      return;
    }
    pending.earmarkedMillis = now;
    Map<NodeView, Integer> best =
        requirements.isAllocation()
            ? Subtrees.fit(
                requirements.tokens(), nodes.all(), nodes.all(), node -> capacity(node, pending))
            : soonestNode(pending);
    if (!holds
        || pending.earmarkedOn.isEmpty()
        || startMillis(requirements, best) < startMillis(requirements, pending.earmarkedOn)) {
      pending.earmarkedOn = best;
    }
  }

  /** Whether an earmark would only leave tokens idle, since no smaller request is in its way. */
  private boolean isHeldByReservation(PendingRequest pending) {
    Requirements requirements = pending.request.requirements();
    boolean smallest =
        requirements.tokens() == 1
            && requirements.threads() == 0
            && requirements.memoryMegabytes() == 0
            && requirements.resources().isEmpty();
    return !coverage.couldAdmit(pending.request, pending.earmarkedOn)
        || (smallest && coverage.holdsBack(pending.request, pending.earmarkedOn).isPresent());
  }

  /** How many such tokens the node could give if its sessions ended. */
  private int capacity(NodeView node, PendingRequest pending) {
    RequestShape shape = pending.shape;
    boolean able =
        node.equals(nodes.find(node.id))
            && node.status.timeLeft().isEnoughFor(pending.request)
            && nodes.obstacle(node, shape).compareTo(Obstacle.TOKENS) >= 0
            && (coverage.isEmpty() || coverage.couldAdmit(pending.request, Map.of(node, 1)));
    return able ? node.room(shape.requirements(), Amounts.NONE) : 0;
  }

  /**
   * Of nodes where no start is known, one that is not earmarked yet and has the fewest sessions.
   */
  private Map<NodeView, Integer> soonestNode(PendingRequest pending) {
    return nodes.all().stream()
        .filter(node -> capacity(node, pending) > 0)
        .min(
            Comparator.<NodeView, Boolean>comparing(onNodes::containsKey)
                .thenComparingLong(node -> node.freeAtMillis(pending.request.requirements(), now))
                .thenComparingInt(node -> node.used().tokens()))
        .map(node -> Map.of(node, 1))
        .orElse(Map.of());
  }

  private long startMillis(Requirements requirements, Map<NodeView, Integer> site) {
    long start = now;
    for (Map.Entry<NodeView, Integer> part : site.entrySet()) {
      NodeView node = part.getKey();
      start = Math.max(start, node.freeAtMillis(requirements.part(part.getValue()), now));
      for (Map.Entry<String, Integer> loan :
          node.status.inventory().borrowed(requirements).entrySet()) {
        start = Math.max(start, nodes.lenders().freeAtMillis(loan.getKey(), loan.getValue(), now));
      }
    }
    return start;
  }
}
