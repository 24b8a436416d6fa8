package coptcluster.server.scheduling.node;

import coptcluster.model.Refusal;
import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.DefaultEngine;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.ExpectedNodes;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.QueueEntry;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.ReservationState;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TimeLeft;
import coptcluster.server.scheduling.TreeMessage;
import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.TreeMessage.Answer;
import coptcluster.server.scheduling.TreeMessage.ChildLost;
import coptcluster.server.scheduling.TreeMessage.Down;
import coptcluster.server.scheduling.TreeMessage.Enqueued;
import coptcluster.server.scheduling.TreeMessage.Offer;
import coptcluster.server.scheduling.TreeMessage.Placed;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import coptcluster.server.scheduling.TreeMessage.Revoke;
import coptcluster.server.scheduling.TreeMessage.ToNode;
import coptcluster.server.scheduling.TreeMessage.Up;
import coptcluster.server.scheduling.TreeMessage.Withdraw;
import coptcluster.server.scheduling.Who;
import coptcluster.server.scheduling.root.Planner;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * One node's scheduler, owned by one thread. A request waits in the {@link LocalQueue} of the node
 * that it entered at; the root's {@link Planner} offers it to a node; that node's {@link Ledger}
 * answers with a ticket. A node with no parent is a root, so a lone daemon takes the same path,
 * with its messages to itself delivered before the call returns.
 */
public final class Scheduler {
  private final String id;

  private final SchedulerSettings settings;
  private final LongSupplier clockMillis;
  private final Consumer<Effect> effects;
  private final Ledger ledger;
  private final BookCopy book;
  private final BookKeeper bookKeeper;
  private final Random random;
  private final LoanBook loanBook = new LoanBook();
  private final LocalQueue queue = new LocalQueue();
  private final MessageRouter router;
  private final StatusReporter reporter;
  private final Grants grants;
  private final LocalRequests requests;
  private Predicate<Who> filter = unused -> true;
  private DefaultEngine defaultEngine = DefaultEngine.UNKNOWN;

  /** {@code effects} is called during each call, and must not call back into the scheduler. */
  public Scheduler(
      String id,
      String address,
      Inventory inventory,
      SchedulerSettings settings,
      LongSupplier clockMillis,
      InstantSource wallClock,
      Random random,
      Consumer<Effect> effects) {
    this.id = id;
    this.settings = settings;
    this.clockMillis = clockMillis;
    this.effects = effects;
    this.random = random;
    this.ledger = new Ledger(inventory, random);
    book = new BookCopy(wallClock);
    router = new MessageRouter(id, clockMillis, effects, this::handle);
    reporter =
        new StatusReporter(id, address, ledger, loanBook, book, settings, clockMillis, router);
    bookKeeper = new BookKeeper(book, ledger, reporter, router, effects);
    grants = new Grants(ledger, reporter, bookKeeper, clockMillis, effects);
    requests = new LocalRequests(id, queue, router, grants, reporter, this::ownEngineFor, effects);
    parentLost();
  }

  /**
   * Asks for a token. Exactly one of granted, redirected or refused follows, unless it is released.
   *
   * @param waitMillis 0 for now or never
   * @param waitedMillis seniority from waiting elsewhere
   */
  public void request(Request request, long waitMillis, long waitedMillis) {
    router.toRoot(queue.add(request, waitedMillis, waitMillis, now()));
    settle();
  }

  /** Exchanges a ticket of this node for its token. */
  public void redeem(Request request, String ticket) {
    grants.redeem(request, ticket);
  }

  /**
   * Gives a request the place of idle sessions of its own process, past the queue, which loses
   * nothing by it. Granted or refused follows at once.
   *
   * @param end ends one of those sessions, unless it has become busy
   */
  public void handOver(Request request, List<String> idleSessions, Predicate<String> end) {
    grants.handOver(request, ownEngineFor(request), idleSessions, end);
    refresh();
  }

  /** Exchanges a batch job's ticket for its token, on the terms that the tree placed it with. */
  public Optional<Lease> claim(String ticket) {
    return grants.claim(ticket);
  }

  /** Makes a spare token an ordinary one, unless its job is being stopped already. */
  public void keepToken(String requestId) {
    if (ledger.keep(requestId)) {
      refresh();
    }
  }

  /** Frees a request's token, or takes it out of the queue. Repeating it is harmless. */
  public void release(String requestId) {
    if (queue.remove(requestId) != null) {
      router.toRoot(new Withdraw(requestId));
    } else if (ledger.release(requestId)) {
      reporter.report();
    }
    settle();
  }

  public void changeInventory(UnaryOperator<Inventory> change) {
    Inventory changed = change.apply(ledger.inventory());
    if (!changed.equals(ledger.inventory())) {
      ledger.setInventory(changed);
      refresh();
    }
  }

  /** Takes up the loans of an earlier start. Call it before any cluster resource is declared. */
  public void openLoanBook(List<Loan> earlier, long reclaimAfterMillis) {
    loanBook.open(earlier, reclaimAfterMillis, now());
  }

  /** Takes up what an earlier start had learnt. Call it before any request or link. */
  public void recallDefaultEngine(DefaultEngine earlier) {
    defaultEngine = earlier;
    reviewDefaultEngine();
    settle();
  }

  /** Takes up the book of an earlier start. Call it before any request or link. */
  public void recallReservations(ReservationBook earlier) {
    book.merge(earlier);
    settle();
  }

  /** Sets the names that have a personal key. */
  public void setKeyedNames(Set<String> names) {
    book.setKeyedNames(names);
    settle();
  }

  /** At a root, books a reservation. Returns why not, if it is refused. */
  public Optional<Refusal> addReservation(Reservation added) {
    try {
      bookKeeper.add(added, random.nextLong());
    } catch (Refusal refusal) {
      return Optional.of(refusal);
    }
    settle();
    return Optional.empty();
  }

  /** Returns the reservation that had this name, if any. */
  public Optional<Reservation> deleteReservation(String name) {
    Optional<Reservation> deleted = bookKeeper.delete(name);
    settle();
    return deleted;
  }

  /** The reservations that are not over, oldest first. Only a root knows their use and lack. */
  public List<ReservationState> reservations() {
    return bookKeeper.states(now());
  }

  public ReservationBook reservationBook() {
    return book.book();
  }

  /** The engine that a request gets if it names none: the same at every node of a tree. */
  public String defaultEngine() {
    return defaultEngine.at(ledger.inventory());
  }

  private void learn(DefaultEngine changed) {
    if (!changed.equals(defaultEngine)) {
      defaultEngine = changed;
      effects.accept(new Effect.SaveDefaultEngine(changed));
    }
  }

  /** At a root, works the default out from what its nodes have. */
  private void reviewDefaultEngine() {
    Planner own = router.planner();
    if (own != null) {
      learn(
          defaultEngine.seeing(
              ledger.inventory(),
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
    reporter.countFilterChange();
    refresh();
  }

  /** Takes a measurement of the machine. The count of new jobs is the scheduler's own. */
  public void measure(Measures capacity, Measures load) {
    reporter.measure(capacity, load);
    refresh();
  }

  /** Sets how many sessions here would give their tokens up to someone who waits. */
  public void setYieldable(int sessions) {
    reporter.setYieldable(sessions);
    refresh();
  }

  /** Sets how long this node will go on solving. The root hears of it with the next report. */
  public void setTimeLeft(TimeLeft changed) {
    reporter.setTimeLeft(changed);
  }

  public void setAddress(String changed) {
    reporter.setAddress(changed);
    refresh();
  }

  /** Reports to the root now. */
  public void refresh() {
    reporter.report();
    settle();
  }

  /** From now on the parent's root decides. Requests that waited here keep their seniority. */
  public void parentLinked() {
    router.becomeChild();
    requests.forgetRoot();
    bookKeeper.forgetRoot();
    refresh();
  }

  /** This node is now the root of its part of the tree. */
  public void parentLost() {
    router.becomeRoot(id + "/" + reporter.version(), settings, book);
    bookKeeper.forgetRoot();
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
    router.toRoot(new ChildLost(child));
    settle();
  }

  public void fromChild(String child, Up message) {
    router.fromChild(child, message);
    settle();
  }

  public void fromParent(Down message) {
    if (router.planner() == null) {
      if (message.route().isEmpty() && message.body() instanceof Acknowledged acknowledged) {
        learn(DefaultEngine.inheriting(acknowledged.defaultEngine()));
      }
      router.toNode(message.route(), message.body());
      settle();
    }
  }

  /** Lets time pass. Deadlines are as exact as calls to it are frequent. */
  public void tick() {
    long now = now();
    if (ledger.expire(now) || reporter.isDue(now)) {
      reporter.report();
    }
    if (loanBook.reclaim(now)) {
      effects.accept(new Effect.SaveLoans(loanBook.all()));
    }
    bookKeeper.tick();
    grants.remindDisplaced();
    requests.tick(now);
    Planner planner = router.planner();
    if (planner != null) {
      planner.tick(now);
    }
    settle();
  }

  private String ownEngineFor(Request request) {
    String ofAllocation = ledger.engineOfAllocation(request.requirements());
    return ofAllocation.isEmpty() ? defaultEngine() : ofAllocation;
  }

  private void handle(ToNode message) {
    if (message instanceof Acknowledged acknowledged) {
      bookKeeper.onAcknowledged(acknowledged);
      requests.onAcknowledged(acknowledged, now());
    } else if (message instanceof Offer offer && ledger.isLeased(offer.request().id())) {
      // The root has missed that it was served. If it were declined, it would be offered for ever.
      router.toRoot(new Withdraw(offer.request().id()));
    } else if (message instanceof Offer offer) {
      Request request = offer.request();
      // A client that waits here has passed the filters already, when it connected.
      boolean connected = queue.find(request.id()) != null && request.batchJob().isEmpty();
      boolean filtered = !connected && !filter.test(request.who());
      Ledger.Ticket ticket =
          filtered ? Ledger.Ticket.NONE : grants.issue(request, offer.defaultEngine());
      router.toRoot(
          new Answer(
              request.id(),
              offer.offer(),
              ticket.secret(),
              ticket.number(),
              filtered,
              reporter.nextStatus()));
    } else if (message instanceof Revoke revoke && ledger.revoke(revoke.ticket())) {
      reporter.report();
    } else if (message instanceof TreeMessage.AskYield) {
      effects.accept(new Effect.YieldWanted());
    } else if (message instanceof TreeMessage.Displace order) {
      grants.displace(order);
    } else if (message instanceof Placed placed) {
      requests.onPlaced(placed);
    } else if (message instanceof TreeMessage.Allocated allocated) {
      requests.onAllocated(allocated.requestId(), allocated.parts());
    } else if (message instanceof TreeMessage.Owed owed
        && loanBook.settle(owed.debts(), ledger.inventory(), now())) {
      effects.accept(new Effect.SaveLoans(loanBook.all()));
    } else if (message instanceof Enqueued enqueued) {
      requests.onEnqueued(enqueued, now());
    } else if (message instanceof Rejected rejected) {
      requests.onRejected(rejected);
    }
  }

  private void settle() {
    router.settle(this::reviewDefaultEngine, bookKeeper::publish);
  }

  private long now() {
    return clockMillis.getAsLong();
  }

  public NodeStatus status() {
    return reporter.status();
  }

  public Inventory inventory() {
    return ledger.inventory();
  }

  /** Whether this node has neither parent nor children. */
  public boolean isAlone() {
    return router.isAlone();
  }

  /** Sessions that hold a token here. */
  public int leaseCount() {
    return ledger.leaseCount();
  }

  /** Requests that entered at this node and still wait. */
  public int waitingCount() {
    return queue.size();
  }

  /** Those requests, in the order of the queue. */
  public List<QueueEntry> waiting() {
    Planner planner = router.planner();
    return queue.describe(
        planner == null ? queue.toldPlaces() : planner.places(now()), reporter.address(), now());
  }

  /** At a root, the first waiting requests that more nodes with this inventory would let start. */
  public List<Request> waitingFor(Inventory inventory, int most) {
    Planner planner = router.planner();
    return planner == null ? List.of() : planner.servableBy(inventory, most, now());
  }

  /** At a root, lets requests wait that only nodes which are still to come could serve. */
  public void expect(ExpectedNodes expected) {
    Planner planner = router.planner();
    if (planner != null) {
      planner.expect(expected);
    }
  }

  /** The tokens here that sessions and allocations hold for jobs of LSF. */
  public int lsfTokens() {
    return ledger.lsfTokens();
  }

  /** At a root, the tree's spare tokens less the free ones that reservations keep; else 0. */
  public int spareLessReserved() {
    Planner planner = router.planner();
    return planner == null ? 0 : planner.spareLessReserved(now());
  }

  /** At a root, every node of its tree; elsewhere, this node alone. */
  public List<NodeStatus> knownNodes() {
    Planner planner = router.planner();
    return planner == null ? List.of(status()) : planner.statuses();
  }
}
