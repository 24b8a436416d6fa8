package coptcluster.server.scheduling.root;

import static java.util.Objects.requireNonNull;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Stock;
import coptcluster.server.scheduling.TreeMessage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The root's view of the cluster's resources: who owns each, and how much of it is out. */
final class Lenders {
  private final Map<String, NodeView> nodes;
  private final Set<NodeView> lenders = new LinkedHashSet<>();
  private final Set<NodeView> holders = new LinkedHashSet<>();

  /** Tells a resource whose owner is away from a misspelt one. */
  private final Set<String> everDeclared = new HashSet<>();

  private final Map<String, Integer> outCache = new HashMap<>();

  Lenders(Map<String, NodeView> nodes) {
    this.nodes = nodes;
  }

  /** Call it after each change to a node, and after it has gone. */
  void track(NodeView node) {
    boolean present = node.equals(nodes.get(node.id));
    boolean lends = false;
    for (Map.Entry<String, Stock> declared : node.status.inventory().resources().entrySet()) {
      if (declared.getValue().shared()) {
        lends = true;
        everDeclared.add(declared.getKey());
      }
    }
    node.keepIn(lenders, present && lends);
    node.keepIn(
        holders,
        present
            && !(node.used().resources().isEmpty() && node.status.used().resources().isEmpty()));
    outCache.clear();
  }

  private List<NodeView> owners(String resource) {
    return lenders.stream().filter(node -> node.status.inventory().lent(resource) != null).toList();
  }

  /** What stands in the way of borrowing so much, with {@code withheld} counted as out. */
  Obstacle obstacle(Map<String, Integer> borrowed, Amounts withheld) {
    Obstacle obstacle = Obstacle.NONE;
    for (Map.Entry<String, Integer> asked : borrowed.entrySet()) {
      obstacle =
          obstacle.orWorse(obstacle(asked.getKey(), asked.getValue(), withheld.of(asked.getKey())));
    }
    return obstacle;
  }

  private Obstacle obstacle(String resource, int asked, int withheld) {
    List<NodeView> owners = owners(resource);
    if (owners.isEmpty()) {
      return everDeclared.contains(resource)
          ? Obstacle.RESOURCE_CUT_OFF
          : Obstacle.RESOURCE_UNKNOWN;
    } else if (owners.size() > 1) {
      // Most likely one cls.ini was copied, and adding the counts up would overdraw the resource.
      return Obstacle.RESOURCE_DISPUTED;
    }
    NodeStatus owner = owners.get(0).status;
    int out = outCache.computeIfAbsent(resource, unused -> out(resource, owner));
    return requireNonNull(owner.inventory().lent(resource))
        .obstacle(asked, out + withheld)
        .orWorse(
            owner.holdings().loans().size() < Loan.MAX_PER_LENDER
                ? Obstacle.NONE
                : Obstacle.RESOURCE);
  }

  /** What nodes hold or are offered, and what the owner counts beyond that. */
  private int out(String resource, NodeStatus owner) {
    int out = 0;
    Set<Loan> counted = new HashSet<>();
    for (NodeView node : borrowers(resource)) {
      out += node.used().of(resource);
      counted.addAll(node.status.holdings().debts().all());
    }
    return out + lent(owner, resource, loan -> !counted.contains(loan));
  }

  private static int lent(NodeStatus owner, String resource, Predicate<Loan> which) {
    return owner.holdings().loans().stream()
        .filter(loan -> loan.resource().equals(resource))
        .filter(which)
        .mapToInt(Loan::count)
        .sum();
  }

  private List<NodeView> borrowers(String resource) {
    return holders.stream().filter(node -> !node.status.inventory().keeps(resource)).toList();
  }

  /** When known endings will have freed so much of a resource that has one owner. */
  long freeAtMillis(String resource, int asked, long now) {
    NodeStatus owner = owners(resource).get(0).status;
    int missing =
        asked
            - requireNonNull(owner.inventory().lent(resource)).count()
            + lent(owner, resource, loan -> !nodes.containsKey(loan.borrower()));
    NavigableMap<Long, Integer> returns = new TreeMap<>(Map.of(now, 0));
    for (NodeView node : borrowers(resource)) {
      missing += node.status.used().of(resource);
      for (Holdings.Ending ending : node.status.holdings().endings()) {
        returns.merge(
            node.statusMillis + ending.inMillis(), ending.cost().of(resource), Integer::sum);
      }
    }
    for (Map.Entry<Long, Integer> back : returns.entrySet()) {
      missing -= back.getValue();
      if (missing <= 0) {
        return back.getKey();
      }
    }
    return NodeView.UNKNOWN;
  }

  /** Whether an owner still counts a loan whose session is known to have ended. */
  boolean awaitReturn() {
    return lenders.stream()
        .flatMap(lender -> lender.status.holdings().loans().stream())
        .anyMatch(
            loan -> {
              NodeView borrower = nodes.get(loan.borrower());
              return borrower != null && !borrower.status.holdings().debts().all().contains(loan);
            });
  }

  /** Whether the owner of each has written the loan down. */
  boolean haveConfirmed(List<Loan> loans) {
    return loans.stream()
        .allMatch(
            loan ->
                owners(loan.resource()).stream()
                    .anyMatch(owner -> owner.status.holdings().loans().contains(loan)));
  }

  /** Passes what a node has just said of its debts on to each lender that it concerns. */
  void relay(NodeView node, BiConsumer<NodeView, TreeMessage.ToNode> sender) {
    Holdings.Debts debts = node.status.holdings().debts();
    for (NodeView lender : lenders) {
      List<String> borrowers =
          lender.status.holdings().loans().stream().map(Loan::borrower).distinct().toList();
      if (node.owed || !debts.isEmpty() || borrowers.contains(node.id)) {
        sender.accept(lender, new TreeMessage.Owed(debts));
      }
      for (String borrower : borrowers) {
        if (node.isLaterStartOf(borrower) && !nodes.containsKey(borrower)) {
          // Its sessions ended with that process.
          sender.accept(
              lender,
              new TreeMessage.Owed(
                  new Holdings.Debts(borrower, Long.MAX_VALUE, List.of(), List.of())));
        }
      }
    }
    node.owed = !debts.isEmpty();
  }
}
