package coptcluster.server.scheduling.node;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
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

/** Running sums over the ledger's entries, so that a status costs little however many there are. */
final class LedgerTotals {
  private final Inventory inventory;
  private final Map<String, Integer> tokensByUser = new HashMap<>();
  private final Map<String, Holdings.Share> shares = new HashMap<>();
  private final NavigableSet<LedgerEntry> timed =
      new TreeSet<>(
          Comparator.comparingLong(LedgerEntry::endMillis)
              .thenComparingLong(entry -> entry.number));
  private final Set<LedgerEntry> borrowing = new LinkedHashSet<>();
  private final Set<LedgerEntry> givingWay = new LinkedHashSet<>();
  private Amounts used = Amounts.NONE;
  private int leasedAllocations;

  LedgerTotals(Inventory inventory) {
    this.inventory = inventory;
  }

  /** A session whose allocation has ended counts like any other. */
  void add(LedgerEntry entry) {
    Requirements requirements = entry.request.requirements();
    Holdings.Share share = share(requirements);
    entry.inShare = share != null;
    entry.cost = inventory.cost(requirements, share);
    if (requirements.kind() instanceof RequestKind.Allocation allocation) {
      shares.put(
          allocation.name(),
          new Holdings.Share(
              allocation.tokens(),
              0,
              requirements.threads(),
              requirements.memoryMegabytes(),
              entry.wantedEngine));
    } else if (share != null) {
      shares.put(requirements.allocationName().orElseThrow(), share.take(1));
    }
    used = used.plus(entry.cost);
    Amounts.count(tokensByUser, entry.request.who().user(), entry.cost.tokens());
    track(entry);
    noteGivingWay(entry);
    if (!inventory.borrowed(requirements).isEmpty()) {
      borrowing.add(entry);
    }
  }

  /** Turns a ticket's entry into a lease of the same cost. */
  void lease(LedgerEntry entry, Request granted, long now) {
    timed.remove(entry);
    entry.request = granted;
    entry.sinceMillis = now;
    entry.leased = true;
    track(entry);
  }

  private void track(LedgerEntry entry) {
    if (entry.request.holdMillis() > 0) {
      timed.add(entry);
    }
    if (entry.leased && entry.request.requirements().isAllocation()) {
      leasedAllocations++;
    }
  }

  /** Call it when an entry has been displaced, or is spare no more. */
  void noteGivingWay(LedgerEntry entry) {
    if (entry.request.isSpare() || entry.isDisplaced()) {
      givingWay.add(entry);
    } else {
      givingWay.remove(entry);
    }
  }

  /** The entries that are spare, or are being stopped. */
  Set<LedgerEntry> givingWay() {
    return givingWay;
  }

  int leasedAllocations() {
    return leasedAllocations;
  }

  /** For a session. The end of an allocation changes what others cost, and takes a new tally. */
  void remove(LedgerEntry entry) {
    if (entry.inShare) {
      shares.computeIfPresent(
          entry.request.requirements().allocationName().orElseThrow(),
          (name, share) -> share.take(-1));
    }
    used = used.minus(entry.cost);
    Amounts.count(tokensByUser, entry.request.who().user(), -entry.cost.tokens());
    timed.remove(entry);
    borrowing.remove(entry);
    givingWay.remove(entry);
  }

  Holdings.@Nullable Share share(Requirements requirements) {
    return requirements.allocationName().map(shares::get).orElse(null);
  }

  Amounts used() {
    return used;
  }

  Holdings holdings(
      String nodeId, long lastNumber, List<Loan> lent, List<Occupant> occupants, long now) {
    List<Holdings.Ending> endings =
        timed.stream()
            .limit(Holdings.MAX_ENDINGS)
            .map(entry -> new Holdings.Ending(Math.max(0, entry.endMillis() - now), entry.cost))
            .toList();
    List<Loan> asked = new ArrayList<>();
    List<Loan> held = new ArrayList<>();
    for (LedgerEntry entry : borrowing) {
      (entry.leased ? held : asked)
          .addAll(inventory.loans(nodeId, entry.number, entry.request.requirements()));
    }
    return new Holdings(
        tokensByUser,
        shares,
        endings,
        new Holdings.Debts(nodeId, lastNumber, asked, held),
        lent,
        occupants);
  }
}
