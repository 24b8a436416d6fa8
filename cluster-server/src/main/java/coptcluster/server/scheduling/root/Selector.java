package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.InForce.Booking;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Decides which request is offered tokens next, and where. */
final class Selector {
  private final NodeTable nodes;
  private final Accounts accounts;
  private final Coverage coverage;
  private final SchedulerSettings settings;

  Selector(NodeTable nodes, Accounts accounts, Coverage coverage, SchedulerSettings settings) {
    this.nodes = nodes;
    this.accounts = accounts;
    this.coverage = coverage;
    this.settings = settings;
  }

  Earmarks noEarmarks(long now) {
    return new Earmarks(nodes, coverage, settings.policy(), now);
  }

  /** The first in the queue that fits, without taking what is earmarked for one before it. */
  @Nullable Selection next(WaitQueue queue, long now) {
    if (!nodes.hasEligible()) {
      return null;
    }
    Earmarks earmarks = noEarmarks(now);
    for (PendingRequest pending : queue.heads(now)) {
      if (accounts.allow(pending.request)) {
        Map<NodeView, Integer> site = site(pending, earmarks);
        if (!site.isEmpty()) {
          return new Selection(pending, site);
        }
        earmarks.passed(pending);
        if (!pending.earmarkedOn.isEmpty()) {
          queue.keepTurn(pending);
        }
      }
    }
    return null;
  }

  /**
   * The first spare request that fits into what is of no use to those in the queue, none of whom
   * fits.
   */
  @Nullable Selection nextSpare(WaitQueue spare, WaitQueue queue, long now) {
    if (spare.size() == 0 || !nodes.hasEligible()) {
      return null;
    }
    Earmarks earmarks = noEarmarks(now);
    Set<NodeView> wantedNodes = new HashSet<>();
    Set<String> wantedResources = new HashSet<>();
    for (PendingRequest waiting : queue.heads(now)) {
      if (accounts.allow(waiting.request)) {
        earmarks.passed(waiting);
        wantedResources.addAll(waiting.request.requirements().resources().keySet());
        nodes.eligible(Requirements.ANY).stream()
            .filter(node -> gathersOn(node, waiting))
            .forEach(wantedNodes::add);
      }
    }
    for (PendingRequest pending : spare.heads(now)) {
      if (Collections.disjoint(
          wantedResources, pending.request.requirements().resources().keySet())) {
        Map<NodeView, Integer> site =
            site(
                pending,
                earmarks,
                node -> node.status.canDisplace() && !wantedNodes.contains(node));
        if (!site.isEmpty()) {
          return new Selection(pending, site);
        }
      }
    }
    return null;
  }

  /** Whether what is free on the node is a part of what the request waits for. */
  private boolean gathersOn(NodeView node, PendingRequest waiting) {
    Obstacle obstacle = nodes.obstacle(node, waiting.shape);
    boolean tooLittle =
        obstacle == Obstacle.THREADS
            || obstacle == Obstacle.MEMORY
            || (obstacle == Obstacle.NONE && waiting.request.requirements().tokens() > 1);
    return tooLittle && coverage.holdsBack(waiting.request, Map.of(node, 1)).isEmpty();
  }

  /** How many tokens the request would get on which nodes; nothing if it may not start now. */
  Map<NodeView, Integer> site(PendingRequest pending, Earmarks earmarks) {
    return site(pending, earmarks, node -> true);
  }

  private Map<NodeView, Integer> site(
      PendingRequest pending, Earmarks earmarks, Predicate<NodeView> allowed) {
    Request request = pending.request;
    if (!accounts.allow(request)) {
      return Map.of();
    }
    Amounts withheldInCluster = earmarks.withheldInCluster(request);
    Predicate<NodeView> fits =
        node ->
            allowed.test(node)
                && node.status.timeLeft().isEnoughFor(request)
                && nodes.obstacle(
                        node, pending.shape, earmarks.withheld(node, request), withheldInCluster)
                    == Obstacle.NONE;
    // A reservation's users fill it first, which leaves the other nodes to everyone else.
    List<Booking> own = coverage.openTo(request);
    Map<NodeView, Integer> site =
        own.isEmpty()
            ? Map.of()
            : place(
                request,
                earmarks,
                fits.and(
                    node ->
                        own.stream()
                            .anyMatch(each -> each.reservation().covers(node.status.inventory()))));
    return site.isEmpty() ? place(request, earmarks, fits) : site;
  }

  private Map<NodeView, Integer> place(
      Request request, Earmarks earmarks, Predicate<NodeView> fits) {
    Requirements requirements = request.requirements();
    if (!requirements.isAllocation()) {
      NodeView node =
          Placement.choose(
              requirements,
              nodes,
              settings,
              coverage.isEmpty()
                  ? fits
                  : fits.and(each -> coverage.admits(request, Map.of(each, 1), earmarks)));
      return node == null ? Map.of() : Map.of(node, 1);
    }
    ToIntFunction<NodeView> room =
        node ->
            fits.test(node)
                ? node.room(requirements, node.used().plus(earmarks.withheld(node, request)))
                : 0;
    Map<NodeView, Integer> site =
        Subtrees.fit(requirements.tokens(), nodes.eligible(requirements), nodes.all(), room);
    return site.isEmpty() || coverage.admits(request, site, earmarks)
        ? site
        : aroundReservations(request, earmarks, room);
  }

  /** Takes from each node in turn as much as the reservations leave. */
  private Map<NodeView, Integer> aroundReservations(
      Request request, Earmarks earmarks, ToIntFunction<NodeView> room) {
    Map<NodeView, Integer> site = new LinkedHashMap<>();
    int missing = request.requirements().tokens();
    for (Iterator<NodeView> all = nodes.eligible(request.requirements()).iterator();
        all.hasNext() && missing > 0; ) {
      NodeView node = all.next();
      int most = Math.min(missing, room.applyAsInt(node));
      int taken = 0;
      for (; taken < most; taken++) {
        site.put(node, taken + 1);
        if (!coverage.admits(request, site, earmarks)) {
          break;
        }
      }
      site.put(node, taken);
      site.remove(node, 0);
      missing -= taken;
    }
    return missing == 0 ? site : Map.of();
  }
}
