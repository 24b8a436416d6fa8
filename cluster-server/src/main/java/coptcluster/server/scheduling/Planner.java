package coptcluster.server.scheduling;

import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.TreeMessage.Answer;
import coptcluster.server.scheduling.TreeMessage.ChildLost;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import coptcluster.server.scheduling.TreeMessage.Report;
import coptcluster.server.scheduling.TreeMessage.Revoke;
import coptcluster.server.scheduling.TreeMessage.ToNode;
import coptcluster.server.scheduling.TreeMessage.ToRoot;
import coptcluster.server.scheduling.TreeMessage.Unclaimed;
import coptcluster.server.scheduling.TreeMessage.Want;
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
 * can take the part over. {@link Selection} decides, {@link Offers} carries that out, and {@link
 * Reception} answers those who are left.
 */
final class Planner {
  private static final long SWEEP_MILLIS = 1_000;

  private final String term;
  private final SchedulerSettings settings;
  private final BiConsumer<List<String>, ToNode> sender;
  private final NodeTable nodes = new NodeTable();
  private final Accounts accounts;
  private final WaitQueue queue;
  private final Offers offers;
  private final Reception reception;
  private final Map<String, Candidate> candidates = new LinkedHashMap<>();
  private final List<Candidate> untold = new ArrayList<>();
  private String defaultEngine = "";
  private boolean offeringsChanged;
  private long counter;
  private long sweptMillis;

  /** The {@code term} differs from that of every other planner, earlier or elsewhere. */
  Planner(String term, SchedulerSettings settings, BiConsumer<List<String>, ToNode> sender) {
    this.term = term;
    this.settings = settings;
    this.sender = sender;
    accounts = new Accounts(settings.policy());
    queue = new WaitQueue(new Ranking(settings.policy(), accounts), settings.maxQueue());
    offers = new Offers(nodes, accounts, this::send);
    reception = new Reception(settings, nodes, queue, accounts, this::send);
  }

  /** Takes a message in. Nothing is offered before {@link #plan}, so a batch is ordered whole. */
  void receive(String senderId, List<String> route, ToRoot message, long now) {
    if (message instanceof Report report && report.status().id().equals(senderId)) {
      onReport(report.status(), route, now);
    } else if (message instanceof ChildLost lost) {
      List<String> top = Stream.concat(route.stream(), Stream.of(lost.child())).toList();
      drop(nodes.all().stream().filter(node -> node.isAtOrBelow(top)).toList(), now);
    } else if (message instanceof Want want) {
      onWant(nodes.find(senderId), want, now);
    } else if (message instanceof Withdraw withdraw) {
      forget(candidates.get(withdraw.requestId()), now);
    } else if (message instanceof Unclaimed unclaimed) {
      forget(candidates.get(unclaimed.requestId()), now);
      send(nodes.find(unclaimed.node()), new Revoke(unclaimed.ticket()));
    } else if (message instanceof Answer answer) {
      onAnswer(nodes.find(senderId), answer, now);
    }
  }

  private void onReport(NodeStatus status, List<String> route, long now) {
    NodeView node = nodes.find(status.id());
    if (node == null) {
      node = nodes.add(status, route, term + "/" + ++counter, now);
      accounts.replace(Map.of(), status.holdings().tokensByUser(), now);
      nodes.lenders().relay(node, this::send);
      offeringsChanged = true;
    } else if (status.version() > node.status.version()) {
      node.route = route;
      update(node, status, now);
    }
    node.heardMillis = now;
    acknowledge(node);
  }

  private void acknowledge(NodeView node) {
    send(node, new Acknowledged(node.membership, defaultEngine));
  }

  /** Whether a node has come, or has changed what it offers, since the last call. */
  boolean pollOfferingsChanged() {
    boolean changed = offeringsChanged;
    offeringsChanged = false;
    return changed;
  }

  /**
   * Sets the engine of the requests that name none, those that wait included.
   *
   * @param fromElsewhere whether they should wait for it while no node here has it
   */
  void setDefaultEngine(String engine, boolean fromElsewhere) {
    reception.expectEngine(fromElsewhere ? engine : "");
    if (!engine.equals(defaultEngine)) {
      defaultEngine = engine;
      candidates.values().forEach(candidate -> reshape(candidate, candidate.shape.excluded()));
      nodes.all().forEach(this::acknowledge);
    }
  }

  private void update(NodeView node, NodeStatus status, long now) {
    if (status.filterRevision() != node.status.filterRevision()) {
      for (Candidate candidate : candidates.values()) {
        if (!candidate.shape.excluded().equals(candidate.request.avoid())) {
          reshape(candidate, candidate.request.avoid());
        }
      }
    }
    offeringsChanged |= !status.inventory().equals(node.status.inventory());
    accounts.replace(node.status.holdings().tokensByUser(), status.holdings().tokensByUser(), now);
    nodes.update(node, status, now);
    nodes.lenders().relay(node, this::send);
  }

  private void reshape(Candidate candidate, Set<String> excluded) {
    boolean queued = queue.remove(candidate);
    Requirements asked = candidate.asked.requirements();
    String ofAllocation = asked.isInAllocation() ? nodes.engineOfAllocation(asked) : "";
    candidate.request =
        candidate.asked.withRequirements(asked.orEngine(ofAllocation).orEngine(defaultEngine));
    candidate.shape = new Shape(candidate.request.requirements(), Set.copyOf(excluded));
    if (queued) {
      queue.add(candidate);
    }
  }

  private void drop(List<NodeView> gone, long now) {
    if (gone.isEmpty()) {
      return;
    }
    for (NodeView node : gone) {
      nodes.remove(node);
      accounts.replace(node.status.holdings().tokensByUser(), Map.of(), now);
    }
    Set<NodeView> lost = Set.copyOf(gone);
    candidates.values().stream()
        .filter(candidate -> lost.contains(candidate.entry))
        .toList()
        .forEach(candidate -> forget(candidate, now));
    offers.involving(lost).forEach(candidate -> requeue(candidate, now));
  }

  private void onWant(@Nullable NodeView entry, Want want, long now) {
    if (entry == null) {
      return; // It sends the request again once its report has been acknowledged.
    }
    Request request = want.request();
    Candidate candidate = candidates.get(request.id());
    if (candidate == null) {
      Rejected refusal = want.patient() ? null : reception.refuseAtOnce(request);
      if (refusal != null) {
        send(entry, refusal);
        return;
      }
      candidate =
          new Candidate(
              want,
              entry,
              settings.policy().limits().priority().of(request.who().user()),
              new Moment(now, ++counter));
      reshape(candidate, request.avoid());
      candidates.put(request.id(), candidate);
      queue.add(candidate);
    }
    untold.add(candidate);
  }

  private void onAnswer(@Nullable NodeView node, Answer answer, long now) {
    if (node == null) {
      return;
    } else if (answer.status().version() > node.status.version()) {
      update(node, answer.status(), now);
    }
    Candidate candidate = candidates.get(answer.requestId());
    if (candidate == null) {
      send(answer.ticket().isEmpty() ? null : node, new Revoke(answer.ticket()));
    } else if (offers.isDeclinedBy(answer, candidate, node, now)) {
      requeue(candidate, now);
      if (answer.filtered()) {
        Set<String> excluded = new HashSet<>(candidate.shape.excluded());
        excluded.add(node.status.address());
        reshape(candidate, excluded);
      }
    }
  }

  private void requeue(Candidate candidate, long now) {
    offers.end(candidate, now);
    queue.add(candidate);
    untold.add(candidate);
  }

  private void forget(@Nullable Candidate candidate, long now) {
    if (candidate != null) {
      offers.end(candidate, now);
      queue.remove(candidate);
      candidates.remove(candidate.request.id());
    }
  }

  /** Offers all that fits, best request first, and tells new requests why they wait. */
  void plan(long now) {
    offers.placeComplete(now);
    while (offerNext(now)) {
      // Each offer changes what fits.
    }
    for (Candidate candidate : untold) {
      if (!offers.isOpen(candidate) && candidates.get(candidate.request.id()) == candidate) {
        admitOrReject(candidate, now);
      }
    }
    untold.clear();
  }

  private boolean offerNext(long now) {
    Selection next = Selection.next(queue, nodes, accounts, settings, now);
    if (next != null) {
      queue.serve(next.candidate(), new Moment(now, ++counter));
      offers.make(next, now);
    }
    return next != null;
  }

  private void admitOrReject(Candidate candidate, long now) {
    Rejected refusal = candidate.patient ? null : reception.refuseToQueue(candidate);
    if (refusal != null) {
      forget(candidate, now);
      send(candidate.entry, refusal);
    } else {
      candidate.patient = true;
      reception.welcome(candidate, now);
    }
  }

  /** Makes up for lost messages and silent nodes, and tells waiting requests their places. */
  void tick(long now) {
    if (now - sweptMillis >= SWEEP_MILLIS) {
      sweptMillis = now;
      drop(nodes.silent(now), now);
      offers.overdue(now).forEach(candidate -> requeue(candidate, now));
      accounts.forgetIdle(now);
      plan(now);
      reception.tellChanges(now);
    }
  }

  private void send(@Nullable NodeView node, ToNode message) {
    if (node != null) {
      sender.accept(node.route, message);
    }
  }

  /** The place of each request in the queue, by its id. */
  Map<String, Integer> places(long now) {
    Map<String, Integer> places = new HashMap<>();
    queue.inOrder(now).forEach(candidate -> places.put(candidate.request.id(), places.size() + 1));
    return places;
  }

  List<Request> servableBy(Inventory inventory, int most, long now) {
    return Demand.on(inventory, queue.inOrder(now), accounts, nodes.lenders(), most);
  }

  void expect(ExpectedNodes expected) {
    reception.expect(expected);
  }

  List<NodeStatus> statuses() {
    return nodes.statuses();
  }

  List<String> routeTo(String nodeId) {
    NodeView node = nodes.find(nodeId);
    return node == null ? List.of() : node.route;
  }

  int nodeCount() {
    return nodes.all().size();
  }
}
