package coptcluster.server.scheduling.node;

import static java.util.Objects.requireNonNull;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** This node's own tokens. Nothing else grants one, so no fault elsewhere can oversubscribe it. */
final class Ledger {
  /** The secret that redeems an entry, and the entry's number. */
  record Ticket(String secret, long number) {
    static final Ticket NONE = new Ticket("", 0);
  }

  private final Random random;
  private final Map<String, LedgerEntry> leases = new HashMap<>();

  /** By secret, oldest first. */
  private final Map<String, LedgerEntry> tickets = new LinkedHashMap<>();

  private final Map<String, Ticket> ticketsByRequest = new HashMap<>();
  private final Set<Pause> pauses = EnumSet.noneOf(Pause.class);
  private Inventory inventory;
  private LedgerTotals totals;
  private long lastNumber;

  Ledger(Inventory inventory, Random random) {
    this.inventory = inventory;
    this.random = random;
    this.totals = new LedgerTotals(inventory);
  }

  /** Sets a token aside and returns its ticket: the same one if asked again, or none if full. */
  Optional<Ticket> issue(Request request, String defaultEngine, long now) {
    Requirements requirements = request.requirements().orEngine(defaultEngine);
    Ticket existing = ticketsByRequest.get(request.id());
    if (existing != null) {
      LedgerEntry earlier = requireNonNull(tickets.get(existing.secret));
      if (earlier.request.requirements().orEngine(earlier.wantedEngine).equals(requirements)) {
        return Optional.of(existing);
      }
      revoke(existing.secret); // The root has split an allocation anew, or has another default.
    }
    if (leases.containsKey(request.id())
        || Obstacle.of(requirements, inventory, pauses, totals.used(), totals.share(requirements))
            != Obstacle.NONE) {
      return Optional.empty();
    }
    byte[] bytes = new byte[16];
    random.nextBytes(bytes);
    Ticket ticket = new Ticket(HexFormat.of().formatHex(bytes), ++lastNumber);
    LedgerEntry entry =
        new LedgerEntry(
            ticket.number,
            request,
            requirements.engine(),
            inventory.engineFor(requirements).orElseThrow(),
            now);
    tickets.put(ticket.secret, entry);
    ticketsByRequest.put(request.id(), ticket);
    totals.add(entry);
    return Optional.of(ticket);
  }

  /** How many of these sessions, from the first on, must end before a new one fits; -1 if never. */
  int leasesInTheWay(Requirements requirements, List<String> sessionIds) {
    try {
      for (int count = 0; ; count++) {
        Obstacle obstacle =
            Obstacle.of(requirements, inventory, pauses, totals.used(), totals.share(requirements));
        if (obstacle == Obstacle.NONE) {
          return count;
        }
        LedgerEntry next = count < sessionIds.size() ? leases.get(sessionIds.get(count)) : null;
        if (next == null) {
          return -1;
        }
        totals.remove(next);
      }
    } finally {
      countAfresh();
    }
  }

  boolean isLeased(String requestId) {
    return leases.containsKey(requestId);
  }

  /** Whether a session with these requirements concerns no other node. */
  boolean decidesAlone(Requirements requirements) {
    return !requirements.isAllocation() && inventory.borrowed(requirements).isEmpty();
  }

  /** The engine of the allocation that these requirements name; empty if it has no part here. */
  String engineOfAllocation(Requirements requirements) {
    Holdings.Share share = totals.share(requirements);
    return share == null ? "" : share.engine();
  }

  /**
   * Turns a ticket into a lease, once, for the user and the requirements that it was issued for.
   */
  Optional<Lease> redeem(String secret, Request bearer, long now) {
    LedgerEntry entry = tickets.get(secret);
    if (entry == null || hasRunOut(entry, now)) {
      return Optional.empty();
    }
    Request issued = entry.request;
    // The address is left out: a client may reach two nodes through different interfaces.
    if (!issued.who().user().equals(bearer.who().user())
        || !issued.who().machine().equals(bearer.who().machine())
        || !issued.requirements().equals(bearer.requirements())) {
      return Optional.empty();
    }
    tickets.remove(secret);
    ticketsByRequest.remove(issued.id());
    leases.put(bearer.id(), entry);
    Holdings.Share share = entry.inShare ? totals.share(issued.requirements()) : null;
    Request granted =
        share == null ? bearer : bearer.withRequirements(bearer.requirements().within(share));
    totals.lease(entry, granted, now);
    return Optional.of(
        new Lease(
            granted, entry.engine, share != null && allocationNamesEngine(issued.requirements())));
  }

  private boolean allocationNamesEngine(Requirements session) {
    return entries()
        .map(entry -> entry.request.requirements())
        .filter(
            requirements ->
                requirements.isAllocation()
                    && requirements.allocationName().equals(session.allocationName()))
        .anyMatch(requirements -> !requirements.engine().isEmpty());
  }

  private static boolean hasRunOut(LedgerEntry ticket, long now) {
    return now >= ticket.sinceMillis + SchedulerSettings.TICKET_MILLIS;
  }

  Optional<Request> issuedFor(String secret) {
    return Optional.ofNullable(tickets.get(secret)).map(entry -> entry.request);
  }

  /** Whether there was such a ticket. */
  boolean revoke(String secret) {
    LedgerEntry entry = tickets.remove(secret);
    if (entry != null) {
      ticketsByRequest.remove(entry.request.id());
      uncount(entry);
    }
    return entry != null;
  }

  /** Takes back the tickets of the chosen requests, and says whether there were any. */
  boolean revokeAll(Predicate<Request> chosen) {
    List<String> secrets =
        tickets.entrySet().stream()
            .filter(ticket -> chosen.test(ticket.getValue().request))
            .map(Map.Entry::getKey)
            .toList();
    secrets.forEach(this::revoke);
    return !secrets.isEmpty();
  }

  /**
   * Marks the lease with this number as one to stop, or takes its ticket back, if its request
   * allows that.
   */
  void displace(long number, Predicate<Request> allows, String cause, long now) {
    LedgerEntry entry = entries().filter(each -> each.number == number).findAny().orElse(null);
    if (entry == null || entry.isDisplaced() || !allows.test(entry.request)) {
      return;
    } else if (!entry.leased) {
      revokeAll(entry.request::equals);
      return;
    }
    entry.displacedBy = cause;
    entry.displacedMillis = now;
    totals.noteGivingWay(entry);
  }

  /** Passes on the request's id and the cause, for each lease that is to stop. */
  void forEachDisplaced(BiConsumer<String, String> action) {
    totals.givingWay().stream()
        .filter(LedgerEntry::isDisplaced)
        .forEach(entry -> action.accept(entry.request.id(), entry.displacedBy));
  }

  /** Makes a spare lease an ordinary one, and says whether there was such a lease. */
  boolean keep(String requestId) {
    LedgerEntry entry = leases.get(requestId);
    if (entry == null || !entry.request.isSpare()) {
      return false;
    }
    RequestKind ordinary = ((RequestKind.BatchJob) entry.request.requirements().kind()).kept();
    entry.request = entry.request.withRequirements(entry.request.requirements().withKind(ordinary));
    totals.noteGivingWay(entry);
    return true;
  }

  /** The numbers that these leases have as occupants. */
  List<Long> numbersOf(List<String> requestIds) {
    return requestIds.stream().map(id -> requireNonNull(leases.get(id)).number).toList();
  }

  /** Whether any ticket ran out. */
  boolean expire(long now) {
    List<String> expired =
        tickets.entrySet().stream()
            .takeWhile(ticket -> hasRunOut(ticket.getValue(), now))
            .map(Map.Entry::getKey)
            .toList();
    expired.forEach(this::revoke);
    return !expired.isEmpty();
  }

  /** Whether there was such a lease. */
  boolean release(String requestId) {
    LedgerEntry entry = leases.remove(requestId);
    if (entry != null) {
      uncount(entry);
    }
    return entry != null;
  }

  private void uncount(LedgerEntry entry) {
    if (entry.request.requirements().isAllocation()) {
      countAfresh();
    } else {
      totals.remove(entry);
    }
  }

  /** Sessions keep their tokens, even where that is more than the node now has. */
  void setInventory(Inventory changed) {
    inventory = changed;
    countAfresh(); // The default share of threads follows the number of tokens.
  }

  /** Oldest first, which puts each allocation before its sessions. */
  private void countAfresh() {
    totals = new LedgerTotals(inventory);
    entries().sorted(Comparator.comparingLong(entry -> entry.number)).forEach(totals::add);
  }

  /** Whether that was a change. */
  boolean pause(Pause reason, boolean paused) {
    return paused ? pauses.add(reason) : pauses.remove(reason);
  }

  Inventory inventory() {
    return inventory;
  }

  Set<Pause> pauses() {
    return pauses;
  }

  Amounts used() {
    return totals.used();
  }

  /** Listing all occupants takes time, and only reservations need it. */
  Holdings holdings(String nodeId, List<Loan> lent, boolean listAll, long now) {
    List<Occupant> occupants =
        !listAll && totals.givingWay().isEmpty()
            ? List.of()
            : Stream.concat(totals.givingWay().stream(), listAll ? entries() : Stream.empty())
                .distinct()
                .filter(entry -> !entry.inShare)
                .limit(Occupant.MAX_LISTED)
                .map(entry -> entry.describe(now))
                .toList();
    return totals.holdings(nodeId, lastNumber, lent, occupants, now);
  }

  private Stream<LedgerEntry> entries() {
    return Stream.concat(leases.values().stream(), tickets.values().stream());
  }

  int lsfTokens() {
    return leases.values().stream()
        .filter(entry -> !entry.request.lsfJob().isEmpty())
        .mapToInt(entry -> entry.cost.tokens())
        .sum();
  }

  /** An allocation is no session. */
  int leaseCount() {
    return leases.size() - totals.leasedAllocations();
  }
}
