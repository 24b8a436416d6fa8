package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.TreeMessage.Answer;
import coptcluster.server.scheduling.TreeMessage.ChildLost;
import coptcluster.server.scheduling.TreeMessage.Down;
import coptcluster.server.scheduling.TreeMessage.Enqueued;
import coptcluster.server.scheduling.TreeMessage.Offer;
import coptcluster.server.scheduling.TreeMessage.Placed;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import coptcluster.server.scheduling.TreeMessage.Report;
import coptcluster.server.scheduling.TreeMessage.Revoke;
import coptcluster.server.scheduling.TreeMessage.ToNode;
import coptcluster.server.scheduling.TreeMessage.ToRoot;
import coptcluster.server.scheduling.TreeMessage.Unclaimed;
import coptcluster.server.scheduling.TreeMessage.Up;
import coptcluster.server.scheduling.TreeMessage.Withdraw;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's scheduler, owned by one thread. A request waits in the {@link Lobby} of the node that
 * it entered at; the root's {@link Planner} offers it to a node; that node's {@link Ledger} answers
 * with a ticket. A node with no parent is a root, so a lone daemon takes the same path, with its
 * messages to itself delivered before the call returns.
 */
public final class Scheduler {
  private final String id;

  private final SchedulerSettings settings;
  private final LongSupplier clockMillis;
  private final Consumer<Effect> effects;
  private final Ledger ledger;
  private final LoanBook loanBook = new LoanBook();
  private final Lobby lobby = new Lobby();
  private final Queue<Runnable> messagesToSelf = new ArrayDeque<>();
  private @Nullable Planner planner;
  private String address;
  private Predicate<Who> filter = unused -> true;
  private LoadSample sample = LoadSample.NONE;
  private TimeLeft timeLeft = TimeLeft.ENDLESS;
  private DefaultEngine defaultEngine = DefaultEngine.UNKNOWN;
  private String membership = "";
  private long filterRevision;
  private long statusVersion;
  private long reportedMillis;
  private int sessionsSinceSample;
  private int yieldable;

  /** {@code effects} is called during each call, and must not call back into the scheduler. */
  public Scheduler(
      String id,
      String address,
      Offering offering,
      SchedulerSettings settings,
      LongSupplier clockMillis,
      Random random,
      Consumer<Effect> effects) {
    this.id = id;
    this.address = address;
    this.settings = settings;
    this.clockMillis = clockMillis;
    this.effects = effects;
    this.ledger = new Ledger(offering, random);
    parentLost();
  }

  /**
   * Asks for a token. Exactly one of granted, redirected or refused follows, unless it is released.
   *
   * @param waitMillis 0 for now or never
   * @param waitedMillis seniority from waiting elsewhere
   */
  public void request(Request request, long waitMillis, long waitedMillis) {
    toRoot(lobby.add(request, waitedMillis, waitMillis, now()));
    settle();
  }

  /** Exchanges a ticket of this node for its token. */
  public void redeem(Request request, String ticket) {
    if (!grant(ticket, request)) {
      effects.accept(
          new Effect.Refused(
              request.id(),
              ErrorCode.BAD_TICKET,
              "the ticket has run out, has been used, or is another's"));
    }
  }

  /**
   * Gives a request the place of idle sessions of its own process, past the queue, which loses
   * nothing by it. Granted or refused follows at once.
   *
   * @param end ends a lender's session, unless it has become busy
   */
  public void handOver(Request request, List<String> lenders, Predicate<String> end) {
    String engine = ownEngineFor(request);
    Needs needs = request.needs().orEngine(engine);
    boolean local = ledger.decidesAlone(needs);
    List<String> leased = lenders.stream().distinct().filter(ledger::isLeased).toList();
    int inTheWay = timeLeft.isEnoughFor(request) ? ledger.leasesInTheWay(needs, leased) : -1;
    // A token that is free here is the root's to give, so a grant always costs a lender.
    int wanted = inTheWay == 0 && local ? 1 : Math.max(0, inTheWay);
    List<String> ended = leased.stream().limit(wanted).takeWhile(end).toList();
    ended.forEach(ledger::release);
    Optional<Ledger.Ticket> ticket =
        local && !ended.isEmpty() ? ledger.reserve(request, engine, now()) : Optional.empty();
    if (ticket.isEmpty() || !grant(ticket.get().secret(), request)) {
      effects.accept(
          new Effect.Refused(
              request.id(), ErrorCode.NO_TOKEN, "the idle sessions do not make room for it here"));
    }
    refresh();
  }

  /** Exchanges a batch job's ticket for its token, on the terms that the tree placed it with. */
  public Optional<Lease> claim(String ticket) {
    Optional<Lease> lease =
        ledger
            .issuedFor(ticket)
            .filter(request -> request.batchJob().isPresent())
            .flatMap(request -> ledger.redeem(ticket, request, now()));
    sessionsSinceSample += lease.isPresent() ? 1 : 0;
    return lease;
  }

  /** Frees a request's token, or takes it out of the queue. Repeating it is harmless. */
  public void release(String requestId) {
    if (lobby.remove(requestId) != null) {
      toRoot(new Withdraw(requestId));
    } else if (ledger.release(requestId)) {
      report();
    }
    settle();
  }

  public void changeOffering(UnaryOperator<Offering> change) {
    Offering changed = change.apply(ledger.offering());
    if (!changed.equals(ledger.offering())) {
      ledger.offer(changed);
      refresh();
    }
  }

  /** Takes up the loans of an earlier start. Call it before any cluster resource is offered. */
  public void openLoanBook(List<Loan> earlier, long reclaimAfterMillis) {
    loanBook.open(earlier, reclaimAfterMillis, now());
  }

  /** Takes up what an earlier start had learnt. Call it before any request or link. */
  public void recallDefaultEngine(DefaultEngine earlier) {
    defaultEngine = earlier;
    reviewDefaultEngine();
    settle();
  }

  /** The engine that a request gets if it names none: the same at every node of a tree. */
  public String defaultEngine() {
    return defaultEngine.at(ledger.offering());
  }

  private void learn(DefaultEngine changed) {
    if (!changed.equals(defaultEngine)) {
      defaultEngine = changed;
      effects.accept(new Effect.SaveDefaultEngine(changed));
    }
  }

  /** At a root, works the default out from what its nodes have. */
  private void reviewDefaultEngine() {
    Planner own = planner;
    if (own != null) {
      learn(
          defaultEngine.seeing(
              ledger.offering(),
              own.statuses().stream().filter(node -> !node.id().equals(id)).toList()));
      own.setDefaultEngine(defaultEngine(), defaultEngine.comesFromElsewhere());
    }
  }

  /** Gives up what is lent to a node that is gone, and returns those loans. */
  public List<Loan> reclaimLoans(String borrower) {
    List<Loan> ended = loanBook.reclaimFrom(borrower);
    if (!ended.isEmpty()) {
      effects.accept(new Effect.SaveLoans(loanBook.all()));
    }
    return ended;
  }

  /** Answers an {@link Effect.SaveLoans}. */
  public void loansSaved(List<Loan> loans) {
    loanBook.markSaved(loans);
    refresh();
  }

  public void pause(Pause reason, boolean paused) {
    if (ledger.pause(reason, paused)) {
      refresh();
    }
  }

  /** Sets whom this node takes from other nodes. It is asked on the owning thread: no I/O. */
  public void setFilter(Predicate<Who> admits) {
    filter = admits;
    filterRevision++;
    refresh();
  }

  /** Takes a measurement of the machine. The count of new jobs is the scheduler's own. */
  public void measure(Measures capacity, Measures load) {
    Measures counted =
        new Measures(load.cpu(), load.memory(), sessionsSinceSample, load.disk(), load.network());
    sample = new LoadSample(sample.number() + 1, capacity, counted);
    sessionsSinceSample = 0;
    refresh();
  }

  /** Sets how many sessions here would give their tokens up to someone who waits. */
  public void setYieldable(int sessions) {
    yieldable = sessions;
    refresh();
  }

  /** Sets how long this node will go on solving. The root hears of it with the next report. */
  public void setTimeLeft(TimeLeft changed) {
    timeLeft = changed;
  }

  public void setAddress(String changed) {
    address = changed;
    refresh();
  }

  /** Reports to the root now. */
  public void refresh() {
    report();
    settle();
  }

  /** From now on the parent's root decides. Requests that waited here keep their seniority. */
  public void parentLinked() {
    planner = null;
    membership = "";
    refresh();
  }

  /** This node is now the root of its part of the tree. */
  public void parentLost() {
    planner = new Planner(id + "/" + statusVersion, settings, this::toNode);
    reviewDefaultEngine();
    refresh();
  }

  /** This node is to have no parent any more, so its old root's default engine ceases to hold. */
  public void parentGivenUp() {
    learn(defaultEngine.withoutParent());
    reviewDefaultEngine();
    settle();
  }

  public void childLost(String child) {
    toRoot(new ChildLost(child));
    settle();
  }

  public void fromChild(String child, Up message) {
    List<String> route = Stream.concat(Stream.of(child), message.route().stream()).toList();
    if (route.size() >= SchedulerSettings.MAX_DEPTH || route.contains(id)) {
      return; // Only a cycle, in the moment before its link is refused, leads here.
    } else if (planner == null) {
      effects.accept(new Effect.SendUp(new Up(route, message.body())));
    } else {
      planner.receive(route.get(route.size() - 1), route, message.body(), now());
      settle();
    }
  }

  public void fromParent(Down message) {
    if (planner == null) {
      if (message.route().isEmpty() && message.body() instanceof Acknowledged acknowledged) {
        learn(DefaultEngine.inheriting(acknowledged.defaultEngine()));
      }
      toNode(message.route(), message.body());
      settle();
    }
  }

  /** Lets time pass. Deadlines are as exact as calls to it are frequent. */
  public void tick() {
    long now = now();
    if (ledger.expire(now) || now - reportedMillis >= settings.reportMillis()) {
      report();
    }
    if (loanBook.reclaim(now)) {
      effects.accept(new Effect.SaveLoans(loanBook.all()));
    }
    lobby.overdue(now).forEach(this::giveUp);
    lobby.resend(now).forEach(this::toRoot);
    if (planner != null) {
      planner.tick(now);
    }
    settle();
  }

  private void giveUp(Lobby.Waiter waiter) {
    Request request = waiter.request;
    lobby.remove(request.id());
    toRoot(new Withdraw(request.id()));
    boolean answered = !waiter.reason.isEmpty();
    // A root that has fallen silent must not keep clients from tokens that are free right here.
    Optional<String> ticket =
        answered || !ledger.decidesAlone(request.needs())
            ? Optional.empty()
            : ledger.reserve(request, ownEngineFor(request), now()).map(Ledger.Ticket::secret);
    if (ticket.isPresent() && grant(ticket.get(), request)) {
      report();
      return;
    }
    String reason = answered ? waiter.reason : "the root of the cluster did not answer";
    effects.accept(
        waiter.mayWait
            ? new Effect.Refused(
                request.id(), ErrorCode.QUEUE_TIMEOUT, Explanations.timeout(reason))
            : new Effect.Refused(request.id(), ErrorCode.NO_TOKEN, Explanations.noToken(reason)));
  }

  private String ownEngineFor(Request request) {
    String ofAllocation = ledger.engineOfAllocation(request.needs());
    return ofAllocation.isEmpty() ? defaultEngine() : ofAllocation;
  }

  private void handle(ToNode message) {
    if (message instanceof Acknowledged acknowledged
        && !membership.equals(acknowledged.membership())) {
      membership = acknowledged.membership();
      lobby.announceAll(now()).forEach(this::toRoot);
    } else if (message instanceof Offer offer) {
      Request request = offer.request();
      // A client that waits here has passed the filters already, when it connected.
      boolean connected = lobby.find(request.id()) != null && request.batchJob().isEmpty();
      boolean filtered = !connected && !filter.test(request.who());
      Ledger.Ticket ticket =
          filtered
              ? Ledger.Ticket.NONE
              : ledger.reserve(request, offer.defaultEngine(), now()).orElse(Ledger.Ticket.NONE);
      toRoot(
          new Answer(
              request.id(),
              offer.offer(),
              ticket.secret(),
              ticket.number(),
              filtered,
              nextStatus()));
    } else if (message instanceof Revoke revoke && ledger.revoke(revoke.ticket())) {
      report();
    } else if (message instanceof TreeMessage.Crowded) {
      effects.accept(new Effect.YieldWanted());
    } else if (message instanceof Placed placed) {
      onPlaced(placed);
    } else if (message instanceof TreeMessage.Allotted allotted) {
      onAllotted(allotted.requestId(), allotted.parts());
    } else if (message instanceof TreeMessage.Owed owed
        && loanBook.settle(owed.debts(), ledger.offering(), now())) {
      effects.accept(new Effect.SaveLoans(loanBook.all()));
    } else if (message instanceof Enqueued enqueued) {
      onEnqueued(enqueued);
    } else if (message instanceof Rejected rejected && lobby.remove(rejected.requestId()) != null) {
      effects.accept(new Effect.Refused(rejected.requestId(), rejected.code(), rejected.message()));
      toRoot(new Withdraw(rejected.requestId()));
    }
  }

  private void onPlaced(Placed placed) {
    Lobby.Waiter waiter = lobby.find(placed.requestId());
    if (waiter == null) {
      // Should this be a repeat, its bearer finds the ticket revoked and asks again.
      toRoot(new Unclaimed(placed.requestId(), placed.node(), placed.ticket()));
      return;
    } else if (!placed.node().equals(id) || waiter.request.batchJob().isPresent()) {

      effects.accept(new Effect.Redirected(placed.requestId(), placed.address(), placed.ticket()));
    } else if (!grant(placed.ticket(), waiter.request)) {
      return; // The ticket ran out on its way. The root places the request again.
    }
    lobby.remove(placed.requestId());
    toRoot(new Withdraw(placed.requestId()));
  }

  private void onAllotted(String requestId, List<Allotment> parts) {
    if (lobby.remove(requestId) == null) {
      parts.forEach(part -> toRoot(new Unclaimed(requestId, part.node(), part.ticket())));
    } else {
      effects.accept(new Effect.Allocated(requestId, parts));
      toRoot(new Withdraw(requestId));
    }
  }

  private void onEnqueued(Enqueued enqueued) {
    Lobby.Waiter waiter = lobby.find(enqueued.requestId());
    if (waiter == null) {
      toRoot(new Withdraw(enqueued.requestId()));
      return;
    } else if (!enqueued.membership().equals(membership)) {
      return; // From a root that may have forgotten the request since.
    }
    lobby.accept(waiter, enqueued.place(), enqueued.reason(), now());
    if (waiter.mayWait) {
      effects.accept(
          new Effect.Waiting(
              enqueued.requestId(), enqueued.place(), enqueued.queueSize(), enqueued.reason()));
    } else if (isAlone() && yieldable == 0) {
      giveUp(waiter);
    }
  }

  private boolean grant(String ticket, Request request) {
    Optional<Lease> lease = ledger.redeem(ticket, request, now());
    if (lease.isPresent()) {
      sessionsSinceSample++;
      effects.accept(new Effect.Granted(lease.get()));
    }
    return lease.isPresent();
  }

  private void report() {
    reportedMillis = now();
    toRoot(new Report(nextStatus()));
  }

  private NodeStatus nextStatus() {
    statusVersion++;
    return status();
  }

  private void toRoot(ToRoot message) {
    Planner own = planner;
    if (own == null) {
      effects.accept(new Effect.SendUp(new Up(List.of(), message)));
    } else {
      messagesToSelf.add(() -> own.receive(id, List.of(), message, now()));
    }
  }

  private void toNode(List<String> route, ToNode message) {
    if (route.isEmpty()) {
      messagesToSelf.add(() -> handle(message));
    } else {
      effects.accept(
          new Effect.SendDown(
              route.get(0), new Down(List.copyOf(route.subList(1, route.size())), message)));
    }
  }

  private void settle() {
    do {
      while (!messagesToSelf.isEmpty()) {
        messagesToSelf.remove().run();
      }
      if (planner != null && planner.pollOfferingsChanged()) {
        reviewDefaultEngine();
      }
      if (planner != null) {
        planner.plan(now());
      }
    } while (!messagesToSelf.isEmpty());
  }

  private long now() {
    return clockMillis.getAsLong();
  }

  public NodeStatus status() {
    return new NodeStatus(
        id,
        address,
        statusVersion,
        ledger.offering(),
        ledger.pauses(),
        ledger.used(),
        ledger.holdings(id, loanBook.confirmed(), now()),
        yieldable,
        filterRevision,
        settings.reportMillis(),
        sample,
        timeLeft);
  }

  public Offering offering() {
    return ledger.offering();
  }

  /** Whether this node has neither parent nor children. */
  public boolean isAlone() {
    return planner != null && planner.nodeCount() == 1;
  }

  /** Sessions that hold a token here. */
  public int leaseCount() {
    return ledger.leaseCount();
  }

  /** Requests that entered at this node and still wait. */
  public int waitingCount() {
    return lobby.size();
  }

  /** Those requests, in the order of the queue. */
  public List<QueueEntry> waiting() {
    return lobby.entries(
        planner == null ? lobby.toldPlaces() : planner.places(now()), address, now());
  }

  /** At a root, the first waiting requests that more nodes with this offering would let start. */
  public List<Request> waitingFor(Offering offering, int most) {
    return planner == null ? List.of() : planner.servableBy(offering, most, now());
  }

  /** At a root, lets requests wait that only nodes which are still to come could serve. */
  public void expect(Prospect prospect) {
    if (planner != null) {
      planner.expect(prospect);
    }
  }

  /** The tokens here that sessions and allocations hold for jobs of LSF. */
  public int lsfTokens() {
    return ledger.lsfTokens();
  }

  /** At a root, every node of its tree; elsewhere, this node alone. */
  public List<NodeStatus> knownNodes() {
    return planner == null ? List.of(status()) : planner.statuses();
  }
}
