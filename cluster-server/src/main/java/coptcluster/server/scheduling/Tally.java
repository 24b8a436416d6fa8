package coptcluster.server.scheduling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Running sums over a node's holdings, so that a status costs little however many there are. */
final class Tally {
  private final Inventory inventory;
  private final Map<String, Integer> tokensByUser = new HashMap<>();
  private final Map<String, Holdings.Share> shares = new HashMap<>();
  private final NavigableSet<Holding> timed =
      new TreeSet<>(
          Comparator.comparingLong(Holding::endMillis)
              .thenComparingLong(holding -> holding.number));
  private final Set<Holding> borrowing = new LinkedHashSet<>();
  private Amounts used = Amounts.NONE;
  private int leasedAllocations;

  Tally(Inventory inventory) {
    this.inventory = inventory;
  }

  /** A session whose allocation has ended counts like any other. */
  void add(Holding holding) {
    Requirements requirements = holding.request.requirements();
    Holdings.Share share = share(requirements);
    holding.inShare = share != null;
    holding.cost = inventory.cost(requirements, share);
    if (requirements.allocate() > 0) {
      shares.put(
          requirements.allocation(),
          new Holdings.Share(
              requirements.allocate(),
              0,
              requirements.threads(),
              requirements.memoryMegabytes(),
              holding.wantedEngine));
    } else if (share != null) {
      shares.put(requirements.allocation(), share.take(1));
    }
    used = used.plus(holding.cost);
    Amounts.count(tokensByUser, holding.request.who().user(), holding.cost.tokens());
    track(holding);
    if (!inventory.borrowed(requirements).isEmpty()) {
      borrowing.add(holding);
    }
  }

  /** Turns a ticket's holding into a lease of the same cost. */
  void lease(Holding holding, Request granted, long now) {
    timed.remove(holding);
    holding.request = granted;
    holding.sinceMillis = now;
    holding.leased = true;
    track(holding);
  }

  private void track(Holding holding) {
    if (holding.request.holdMillis() > 0) {
      timed.add(holding);
    }
    if (holding.leased && holding.request.requirements().allocate() > 0) {
      leasedAllocations++;
    }
  }

  int leasedAllocations() {
    return leasedAllocations;
  }

  /** For a session. The end of an allocation changes what others cost, and takes a new tally. */
  void remove(Holding holding) {
    if (holding.inShare) {
      shares.computeIfPresent(
          holding.request.requirements().allocation(), (name, share) -> share.take(-1));
    }
    used = used.minus(holding.cost);
    Amounts.count(tokensByUser, holding.request.who().user(), -holding.cost.tokens());
    timed.remove(holding);
    borrowing.remove(holding);
  }

  Holdings.@Nullable Share share(Requirements requirements) {
    return shares.get(requirements.allocation());
  }

  Amounts used() {
    return used;
  }

  Holdings holdings(String nodeId, long lastNumber, List<Loan> lent, long now) {
    List<Holdings.Ending> endings =
        timed.stream()
            .limit(Holdings.MAX_ENDINGS)
            .map(
                holding ->
                    new Holdings.Ending(Math.max(0, holding.endMillis() - now), holding.cost))
            .toList();
    List<Loan> asked = new ArrayList<>();
    List<Loan> held = new ArrayList<>();
    for (Holding holding : borrowing) {
      (holding.leased ? held : asked)
          .addAll(inventory.loans(nodeId, holding.number, holding.request.requirements()));
    }
    return new Holdings(
        tokensByUser, shares, endings, new Holdings.Debts(nodeId, lastNumber, asked, held), lent);
  }
}
