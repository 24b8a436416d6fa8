package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.AllocationPart;
import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * The root's offers, from when they are made until the client has its tickets. Those go out only
 * when every node has agreed and every lender has confirmed, so a request gets all or nothing.
 */
final class Offers {
  private static final long PATIENCE_MILLIS = SchedulerSettings.TICKET_MILLIS / 2;

  /** What one node was asked for, and its ticket once it has agreed. */
  private static final class Part {
    final long number;
    final Requirements requirements;
    final Amounts cost;
    String ticket = "";
    List<Loan> loans = List.of();

    Part(long number, Requirements requirements, Amounts cost) {
      this.number = number;
      this.requirements = requirements;
      this.cost = cost;
    }
  }

  private static final class Round {
    final Map<NodeView, Part> parts = new LinkedHashMap<>();
    long sinceMillis;
    boolean placed;

    boolean isAgreed() {
      return parts.values().stream().noneMatch(part -> part.ticket.isEmpty());
    }
  }

  private final NodeTable nodes;
  private final Accounts accounts;
  private final BiConsumer<NodeView, TreeMessage.ToNode> sender;
  private final Map<PendingRequest, Round> rounds = new LinkedHashMap<>();

  /** Those that all nodes have agreed to, and that are not placed yet. */
  private final Map<PendingRequest, Round> agreed = new LinkedHashMap<>();

  private long counter;

  Offers(NodeTable nodes, Accounts accounts, BiConsumer<NodeView, TreeMessage.ToNode> sender) {
    this.nodes = nodes;
    this.accounts = accounts;
    this.sender = sender;
  }

  void make(Selection selection, long now) {
    PendingRequest pending = selection.pending();
    Round round = new Round();
    round.sinceMillis = now;
    rounds.put(pending, round);
    selection
        .site()
        .forEach(
            (node, tokens) -> {
              Requirements requirements = pending.request.requirements().part(tokens);
              Part part = new Part(++counter, requirements, node.cost(requirements));
              round.parts.put(node, part);
              nodes.promise(node, pending.request, part.cost, part.number);
              accounts.add(pending.user(), part.cost.tokens(), now);
              sender.accept(
                  node,
                  new TreeMessage.Offer(
                      pending.asked.withRequirements(pending.asked.requirements().part(tokens)),
                      part.number,
                      requirements.engine()));
            });
  }

  /** Takes an answer in, and says whether it has declined an open offer. */
  boolean isDeclinedBy(TreeMessage.Answer answer, PendingRequest pending, NodeView node, long now) {
    Round round = rounds.get(pending);
    Part part = round == null ? null : round.parts.get(node);
    if (round == null || part == null) {
      // A session's ticket may be with its client after all, so that one is left to run out.
      if (pending.request.requirements().isAllocation() && !answer.ticket().isEmpty()) {
        sender.accept(node, new TreeMessage.Revoke(answer.ticket()));
      }
      return false;
    } else if (part.number != answer.offer() || !part.ticket.isEmpty()) {
      return false; // Late or repeated. A later offer may have got the same ticket.
    } else if (answer.ticket().isEmpty()) {
      return true;
    }
    settle(pending, node, part, now);
    part.ticket = answer.ticket();
    part.loans = node.status.inventory().loans(node.id, answer.tokenNumber(), part.requirements);
    if (round.isAgreed()) {
      agreed.put(pending, round);
    }
    return false;
  }

  /** From here on it is in the node's own report, if it is anywhere. */
  private void settle(PendingRequest pending, NodeView node, Part part, long now) {
    nodes.settle(node, part.requirements, part.cost, part.number);
    accounts.add(pending.user(), -part.cost.tokens(), now);
  }

  /** Hands out the tickets of each request that lacks nothing more. */
  void placeComplete(long now) {
    for (Iterator<Map.Entry<PendingRequest, Round>> all = agreed.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<PendingRequest, Round> next = all.next();
      Round round = next.getValue();
      if (round.parts.values().stream()
          .allMatch(part -> nodes.lenders().haveConfirmed(part.loans))) {
        round.placed = true;
        round.sinceMillis = now;
        sender.accept(next.getKey().entry, placement(next.getKey().request, round));
        all.remove();
      }
    }
  }

  private static TreeMessage.ToNode placement(Request request, Round round) {
    List<AllocationPart> parts = new ArrayList<>();
    round.parts.forEach(
        (node, part) ->
            parts.add(
                new AllocationPart(
                    node.id, node.status.address(), part.ticket, part.requirements.tokens())));
    AllocationPart first = parts.get(0);
    return request.requirements().isAllocation()
        ? new TreeMessage.Allocated(request.id(), parts)
        : new TreeMessage.Placed(request.id(), first.node(), first.address(), first.ticket());
  }

  /** Forgets the request's offers, if any, and gives back the tickets that no client has seen. */
  void end(PendingRequest pending, long now) {
    Round round = rounds.remove(pending);
    agreed.remove(pending);
    if (round != null && !round.placed) {
      round.parts.forEach(
          (node, part) -> {
            if (part.ticket.isEmpty()) {
              settle(pending, node, part, now);
            } else {
              sender.accept(node, new TreeMessage.Revoke(part.ticket));
            }
          });
    }
  }

  boolean isOpen(PendingRequest pending) {
    return rounds.containsKey(pending);
  }

  /** The requests for which a message must have been lost, or a lender has said no. */
  List<PendingRequest> overdue(long now) {
    return matching(
        round ->
            now - round.sinceMillis
                >= (round.isAgreed() ? PATIENCE_MILLIS : SchedulerSettings.RESEND_MILLIS));
  }

  /** The requests that have no ticket yet for a node of which this reservation keeps them out. */
  List<PendingRequest> shutOutBy(InForce.Booking begun) {
    return rounds.entrySet().stream()
        .filter(
            round ->
                !round.getValue().placed
                    && round.getValue().parts.keySet().stream()
                        .anyMatch(
                            node ->
                                begun.shutsOut(round.getKey().request, node.status.inventory())))
        .map(Map.Entry::getKey)
        .toList();
  }

  List<PendingRequest> involving(Set<NodeView> some) {
    return matching(round -> round.parts.keySet().stream().anyMatch(some::contains));
  }

  private List<PendingRequest> matching(Predicate<Round> test) {
    return rounds.entrySet().stream()
        .filter(round -> test.test(round.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
