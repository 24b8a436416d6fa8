package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.ExpectedNodes;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.ReservationState;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.TreeMessage.Answer;
import coptcluster.server.scheduling.TreeMessage.ChildLost;
import coptcluster.server.scheduling.TreeMessage.Enqueue;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import coptcluster.server.scheduling.TreeMessage.Report;
import coptcluster.server.scheduling.TreeMessage.Revoke;
import coptcluster.server.scheduling.TreeMessage.ToNode;
import coptcluster.server.scheduling.TreeMessage.ToRoot;
import coptcluster.server.scheduling.TreeMessage.Unclaimed;
import coptcluster.server.scheduling.TreeMessage.Withdraw;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The root's part: it orders the requests of the whole tree and offers each to a node. It owns no
 * token and, but for users' past use, keeps nothing that nodes do not tell it again, so any node
 * can take the part over. {@link Selector} decides, {@link Offers} carries that out, and {@link
 * QueueReplies} answers those who are left.
 */
public final class Planner {
  private static final long SWEEP_MILLIS = 1_000;

  private final String term;
  private final SchedulerSettings settings;
  private final BiConsumer<List<String>, ToNode> sender;
  private final NodeTable nodes = new NodeTable();
  private final Accounts accounts;
  private final BookCopy book;
  private final Coverage coverage;
  private final Queues queue;
  private final Selector selector;
  private final Displacements displacements;
  private final Offers offers;
  private final QueueReplies replies;
  private final Map<String, PendingRequest> requests = new LinkedHashMap<>();

  /** Those that the next plan must offer, refuse or tell their place. */
  private final List<PendingRequest> unanswered = new ArrayList<>();

  private String defaultEngine = "";
  private boolean inventoriesChanged;
  private long counter;
  private long sweptMillis;

  /** What was in force at the last plan, and what the nodes were told of whether it is met. */
  private InForce planned = InForce.NONE;

  private long metDigest;

  /** The {@code term} differs from that of every other planner, earlier or elsewhere. */
  public Planner(
      String term,
      SchedulerSettings settings,
      BookCopy book,
      BiConsumer<List<String>, ToNode> sender) {
    this.book = book;
    this.term = term;
    this.settings = settings;
    this.sender = sender;
    accounts = new Accounts(settings.policy());
    coverage = new Coverage(book, nodes);
    selector = new Selector(nodes, accounts, coverage, settings);
    displacements = new Displacements(nodes, accounts, coverage, book, selector, this::send);
    queue = new Queues(new Ranking(settings.policy(), accounts), settings.maxQueue());
    offers = new Offers(nodes, accounts, this::send);
    replies =
        new QueueReplies(settings, nodes, queue, accounts, coverage, displacements, this::send);
  }

  /** Takes a message in. Nothing is offered before {@link #plan}, so a batch is ordered whole. */
  public void receive(String senderId, List<String> route, ToRoot message, long now) {
    if (message instanceof Report report && report.status().id().equals(senderId)) {
      book.merge(report.book());
      onReport(report.status(), route, now);
    } else if (message instanceof ChildLost lost) {
      List<String> top = Stream.concat(route.stream(), Stream.of(lost.child())).toList();
      drop(nodes.all().stream().filter(node -> node.isAtOrBelow(top)).toList(), now);
    } else if (message instanceof Enqueue enqueue) {
      onEnqueue(nodes.find(senderId), enqueue, now);
    } else if (message instanceof Withdraw withdraw) {
      forget(requests.get(withdraw.requestId()), now);
    } else if (message instanceof Unclaimed unclaimed) {
      forget(requests.get(unclaimed.requestId()), now);
      send(nodes.find(unclaimed.node()), new Revoke(unclaimed.ticket()));
    } else if (message instanceof Answer answer) {
      onAnswer(nodes.find(senderId), answer, now);
    }
  }

  private void onReport(NodeStatus status, List<String> route, long now) {
    NodeView node = nodes.find(status.id());
    if (node == null) {
      node = nodes.add(status, route, term + "/" + ++counter, now);
      accounts.count(status.holdings(), 1, now);
      nodes.lenders().relay(node, this::send);
      inventoriesChanged = true;
    } else if (status.version() > node.status.version()) {
      node.route = route;
      update(node, status, now);
    }
    node.heardMillis = now;
    if (status.bookDigest() == book.digest()) {
      node.agreedMillis = now;
    }
    acknowledge(node);
  }

  private void acknowledge(NodeView node) {
    boolean lacksBook = node.status.canDisplace() && node.status.bookDigest() != book.digest();
    send(
        node,
        new Acknowledged(
            node.membership,
            defaultEngine,
            book.digest(),
            metDigest,
            lacksBook ? book.book() : ReservationBook.EMPTY));
  }

  /** Tells every node what has changed for the whole tree. */
  public void acknowledgeAll() {
    for (NodeView node : nodes.all()) {
      acknowledge(node);
    }
  }

  /** Whether a node has come, or has changed its inventory, since the last call. */
  public boolean pollInventoriesChanged() {
    boolean changed = inventoriesChanged;
    inventoriesChanged = false;
    return changed;
  }

  /**
   * Sets the engine of the requests that name none, those that wait included.
   *
   * @param fromElsewhere whether they should wait for it while no node here has it
   */
  public void setDefaultEngine(String engine, boolean fromElsewhere) {
    replies.expectEngine(fromElsewhere ? engine : "");
    if (!engine.equals(defaultEngine)) {
      defaultEngine = engine;
      requests.values().forEach(pending -> reshape(pending, pending.shape.excluded()));
      acknowledgeAll();
    }
  }

  private void update(NodeView node, NodeStatus status, long now) {
    if (status.filterRevision() != node.status.filterRevision()) {
      for (PendingRequest pending : requests.values()) {
        if (!pending.shape.excluded().equals(pending.request.avoid())) {
          reshape(pending, pending.request.avoid());
        }
      }
    }
    inventoriesChanged |= !status.inventory().equals(node.status.inventory());
    accounts.replace(node.status.holdings(), status.holdings(), now);
    nodes.update(node, status, now);
    nodes.lenders().relay(node, this::send);
  }

  private void reshape(PendingRequest pending, Set<String> excluded) {
    boolean inQueue = queue.remove(pending);
    Requirements asked = pending.asked.requirements();
    String ofAllocation = asked.isInAllocation() ? nodes.engineOfAllocation(asked) : "";
    pending.request =
        pending.asked.withRequirements(asked.orEngine(ofAllocation).orEngine(defaultEngine));
    pending.shape = new RequestShape(pending.request.requirements(), Set.copyOf(excluded));
    if (inQueue) {
      queue.add(pending);
    }
  }

  private void drop(List<NodeView> gone, long now) {
    if (gone.isEmpty()) {
      return;
    }
    for (NodeView node : gone) {
      nodes.remove(node);
      accounts.count(node.status.holdings(), -1, now);
    }
    Set<NodeView> lost = Set.copyOf(gone);
    requests.values().stream()
        .filter(pending -> lost.contains(pending.entry))
        .toList()
        .forEach(pending -> forget(pending, now));
    offers.involving(lost).forEach(pending -> requeue(pending, now));
  }

  private void onEnqueue(@Nullable NodeView entry, Enqueue enqueue, long now) {
    if (entry == null) {
      return; // It sends the request again once its report has been acknowledged.
    }
    Request request = enqueue.request();
    PendingRequest pending = requests.get(request.id());
    if (pending == null) {
      Rejected refusal = enqueue.accepted() ? null : replies.refuseAtOnce(request);
      if (refusal != null) {
        send(entry, refusal);
        return;
      }
      pending =
          new PendingRequest(
              enqueue,
              entry,
              settings.policy().limits().priority().of(request.who().user()),
              new Moment(now, ++counter));
      reshape(pending, request.avoid());
      requests.put(request.id(), pending);
      queue.add(pending);
    }
    unanswered.add(pending);
  }

  private void onAnswer(@Nullable NodeView node, Answer answer, long now) {
    if (node == null) {
      return;
    } else if (answer.status().version() > node.status.version()) {
      update(node, answer.status(), now);
    }
    PendingRequest pending = requests.get(answer.requestId());
    if (pending == null) {
      send(answer.ticket().isEmpty() ? null : node, new Revoke(answer.ticket()));
    } else if (offers.isDeclinedBy(answer, pending, node, now)) {
      requeue(pending, now);
      if (answer.filtered()) {
        Set<String> excluded = new HashSet<>(pending.shape.excluded());
        excluded.add(node.status.address());
        reshape(pending, excluded);
      }
    }
  }

  private void requeue(PendingRequest pending, long now) {
    offers.end(pending, now);
    queue.add(pending);
    unanswered.add(pending);
  }

  private void forget(@Nullable PendingRequest pending, long now) {
    if (pending != null) {
      offers.end(pending, now);
      queue.remove(pending);
      requests.remove(pending.request.id());
    }
  }

  /** Offers all that fits, best request first, and tells new requests why they wait. */
  public void plan(long now) {
    followReservations(now);
    offers.placeComplete(now);
    while (offer(selector.next(queue.ordinary(), now), now)) {
      // Each offer changes what fits.
    }
    makeWay(now);
    while (displacements.helped().isEmpty()
        && offer(selector.nextSpare(queue.spare(), queue.ordinary(), now), now)) {
      // What comes free while jobs give way to a request is that request's.
    }
    for (PendingRequest pending : unanswered) {
      if (!offers.isOpen(pending) && requests.get(pending.request.id()) == pending) {
        admitOrReject(pending, now);
      }
    }
    unanswered.clear();
  }

  /** Offers that were made to outsiders before a reservation began are decided anew. */
  private void followReservations(long now) {
    coverage.advance(now);
    if (!coverage.inForce().equals(planned)) {
      for (InForce.Booking begun : coverage.inForce().begunSince(planned)) {
        offers.shutOutBy(begun).forEach(pending -> requeue(pending, now));
      }
      planned = coverage.inForce();
    }
  }

  /** A client that will not wait must hear at once that it should, or that it need not any more. */
  private void makeWay(long now) {
    Set<PendingRequest> before = displacements.helped();
    displacements.plan(queue.ordinary(), now);
    Set<PendingRequest> after = displacements.helped();
    if (!before.equals(after)) {
      Set<PendingRequest> due = new HashSet<>(unanswered);
      Stream.concat(before.stream(), after.stream())
          .filter(
              pending -> before.contains(pending) != after.contains(pending) && due.add(pending))
          .forEach(unanswered::add);
    }
  }

  private boolean offer(@Nullable Selection next, long now) {
    if (next != null) {
      queue.of(next.pending().request).serve(next.pending(), new Moment(now, ++counter));
      offers.make(next, now);
    }
    return next != null;
  }

  private void admitOrReject(PendingRequest pending, long now) {
    Rejected refusal = pending.accepted ? null : replies.refuseToQueue(pending);
    if (refusal != null) {
      forget(pending, now);
      send(pending.entry, refusal);
    } else {
      pending.accepted = true;
      replies.tellAccepted(pending, now);
    }
  }

  /** Makes up for lost messages and silent nodes, and tells waiting requests their places. */
  public void tick(long now) {
    if (now - sweptMillis >= SWEEP_MILLIS) {
      sweptMillis = now;
      drop(nodes.silent(now), now);
      offers.overdue(now).forEach(pending -> requeue(pending, now));
      accounts.forgetIdle(now);
      plan(now);
      replies.tellChanges(now);
    }
    coverage.advance(now);
    long met =
        coverage.isEmpty() || coverage.lacks().stream().anyMatch(lack -> lack > 0)
            ? 0
            : coverage.inForce().digest();
    if (met != metDigest) {
      metDigest = met;
      acknowledgeAll();
    }
  }

  private void send(@Nullable NodeView node, ToNode message) {
    if (node != null) {
      sender.accept(node.route, message);
    }
  }

  /** The place of each request in the queue, by its id. */
  public Map<String, Integer> places(long now) {
    Map<String, Integer> places = new HashMap<>();
    queue.forEachInOrder(now, (pending, place) -> places.put(pending.request.id(), place));
    return places;
  }

  public List<Request> servableBy(Inventory inventory, int most, long now) {
    List<Request> servable =
        Demand.on(inventory, queue.ordinary().inOrder(now), accounts, nodes.lenders(), most);
    return Demand.withReserved(servable, inventory, coverage, most);
  }

  public void expect(ExpectedNodes expected) {
    replies.expect(expected);
  }

  /** Refuses a reservation that the nodes, with those that may come, have no room for. */
  public void requireRoom(Reservation added) {
    Fit fit = new Fit(book.book(), added);
    nodes.all().stream()
        .filter(node -> !node.superseded)
        .forEach(node -> fit.count(node.status.inventory(), 1));
    fit.count(replies.expected().inventory(), replies.expected().nodes());
    fit.require(book.now());
  }

  public List<ReservationState> activeReservations(long now) {
    coverage.advance(now);
    return coverage.activeStates();
  }

  /** What to add to the free tokens, to get those that anybody could have at once. */
  public int spareLessReserved(long now) {
    List<Seat> spare =
        Seat.on(nodes.withGivingWay()).stream()
            .filter(seat -> seat.occupant().spare() && seat.node().status.pauses().isEmpty())
            .toList();
    try (Supposition supposed = new Supposition(nodes, accounts, now)) {
      spare.forEach(supposed::leaves);
      return spare.size() - coverage.keptFree();
    }
  }

  public List<NodeStatus> statuses() {
    return nodes.statuses();
  }

  public int nodeCount() {
    return nodes.all().size();
  }
}
