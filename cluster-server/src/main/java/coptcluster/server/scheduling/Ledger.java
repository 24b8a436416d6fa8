package coptcluster.server.scheduling;

import static java.util.Objects.requireNonNull;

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
import java.util.stream.Stream;

/** This node's own tokens. Nothing else grants one, so no fault elsewhere can oversubscribe it. */
final class Ledger {
  /** The secret that redeems a holding, and the holding's number. */
  record Ticket(String secret, long number) {
    static final Ticket NONE = new Ticket("", 0);
  }

  private final Random random;
  private final Map<String, Holding> leases = new HashMap<>();

  /** By secret, oldest first. */
  private final Map<String, Holding> tickets = new LinkedHashMap<>();

  private final Map<String, Ticket> ticketsByRequest = new HashMap<>();
  private final Set<Pause> pauses = EnumSet.noneOf(Pause.class);
  private Inventory inventory;
  private Tally tally;
  private long lastNumber;

  Ledger(Inventory inventory, Random random) {
    this.inventory = inventory;
    this.random = random;
    this.tally = new Tally(inventory);
  }

  /** Sets a token aside and returns its ticket: the same one if asked again, or none if full. */
  Optional<Ticket> reserve(Request request, String defaultEngine, long now) {
    Requirements requirements = request.requirements().orEngine(defaultEngine);
    Ticket existing = ticketsByRequest.get(request.id());
    if (existing != null) {
      Holding earlier = requireNonNull(tickets.get(existing.secret));
      if (earlier.request.requirements().orEngine(earlier.wantedEngine).equals(requirements)) {
        return Optional.of(existing);
      }
      revoke(existing.secret); // The root has split an allocation anew, or has another default.
    }
    if (leases.containsKey(request.id())
        || Obstacle.of(requirements, inventory, pauses, tally.used(), tally.share(requirements))
            != Obstacle.NONE) {
      return Optional.empty();
    }
    byte[] bytes = new byte[16];
    random.nextBytes(bytes);
    Ticket ticket = new Ticket(HexFormat.of().formatHex(bytes), ++lastNumber);
    Holding holding =
        new Holding(
            ticket.number,
            request,
            requirements.engine(),
            inventory.engineFor(requirements).orElseThrow(),
            now);
    tickets.put(ticket.secret, holding);
    ticketsByRequest.put(request.id(), ticket);
    tally.add(holding);
    return Optional.of(ticket);
  }

  /** How many of these sessions, from the first on, must end before a new one fits; -1 if never. */
  int leasesInTheWay(Requirements requirements, List<String> sessionIds) {
    try {
      for (int count = 0; ; count++) {
        Obstacle obstacle =
            Obstacle.of(requirements, inventory, pauses, tally.used(), tally.share(requirements));
        if (obstacle == Obstacle.NONE) {
          return count;
        }
        Holding next = count < sessionIds.size() ? leases.get(sessionIds.get(count)) : null;
        if (next == null) {
          return -1;
        }
        tally.remove(next);
      }
    } finally {
      countAfresh();
    }
  }

  boolean isLeased(String requestId) {
    return leases.containsKey(requestId);
  }

  /** Whether a session with these needs concerns no other node. */
  boolean decidesAlone(Requirements requirements) {
    return requirements.allocate() == 0 && inventory.borrowed(requirements).isEmpty();
  }

  /** The engine of the allocation that these needs name; empty if it has no part here. */
  String engineOfAllocation(Requirements requirements) {
    Holdings.Share share = tally.share(requirements);
    return share == null ? "" : share.engine();
  }

  /** Turns a ticket into a lease, once, for the user and the needs that it was issued for. */
  Optional<Lease> redeem(String secret, Request bearer, long now) {
    Holding holding = tickets.get(secret);
    if (holding == null || hasRunOut(holding, now)) {
      return Optional.empty();
    }
    Request issued = holding.request;
    // The address is left out: a client may reach two nodes through different interfaces.
    if (!issued.who().user().equals(bearer.who().user())
        || !issued.who().machine().equals(bearer.who().machine())
        || !issued.requirements().equals(bearer.requirements())) {
      return Optional.empty();
    }
    tickets.remove(secret);
    ticketsByRequest.remove(issued.id());
    leases.put(bearer.id(), holding);
    Holdings.Share share = holding.inShare ? tally.share(issued.requirements()) : null;
    Request granted =
        share == null ? bearer : bearer.withRequirements(bearer.requirements().within(share));
    tally.lease(holding, granted, now);
    return Optional.of(
        new Lease(
            granted,
            holding.engine,
            share != null && allocationNamesEngine(issued.requirements())));
  }

  private boolean allocationNamesEngine(Requirements session) {
    return Stream.concat(leases.values().stream(), tickets.values().stream())
        .map(holding -> holding.request.requirements())
        .filter(
            requirements ->
                requirements.allocate() > 0
                    && requirements.allocation().equals(session.allocation()))
        .anyMatch(requirements -> !requirements.engine().isEmpty());
  }

  private static boolean hasRunOut(Holding ticket, long now) {
    return now >= ticket.sinceMillis + SchedulerSettings.TICKET_MILLIS;
  }

  Optional<Request> issuedFor(String secret) {
    return Optional.ofNullable(tickets.get(secret)).map(holding -> holding.request);
  }

  /** Whether there was such a ticket. */
  boolean revoke(String secret) {
    Holding holding = tickets.remove(secret);
    if (holding != null) {
      ticketsByRequest.remove(holding.request.id());
      uncount(holding);
    }
    return holding != null;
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
    Holding holding = leases.remove(requestId);
    if (holding != null) {
      uncount(holding);
    }
    return holding != null;
  }

  private void uncount(Holding holding) {
    if (holding.request.requirements().allocate() > 0) {
      countAfresh();
    } else {
      tally.remove(holding);
    }
  }

  /** Sessions keep their tokens, even where that is more than the node now has. */
  void offer(Inventory changed) {
    inventory = changed;
    countAfresh(); // The default share of threads follows the number of tokens.
  }

  /** Oldest first, which puts each allocation before its sessions. */
  private void countAfresh() {
    tally = new Tally(inventory);
    Stream.concat(leases.values().stream(), tickets.values().stream())
        .sorted(Comparator.comparingLong(holding -> holding.number))
        .forEach(tally::add);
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
    return tally.used();
  }

  Holdings holdings(String nodeId, List<Loan> lent, long now) {
    return tally.holdings(nodeId, lastNumber, lent, now);
  }

  int lsfTokens() {
    return leases.values().stream()
        .filter(holding -> !holding.request.lsfJob().isEmpty())
        .mapToInt(holding -> holding.cost.tokens())
        .sum();
  }

  /** An allocation is no session. */
  int leaseCount() {
    return leases.size() - tally.leasedAllocations();
  }
}
