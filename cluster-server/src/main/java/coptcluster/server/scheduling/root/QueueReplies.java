package coptcluster.server.scheduling.root;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.ExpectedNodes;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Person;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns away the requests that may not wait, and tells the others their places and why they wait.
 */
final class QueueReplies {
  /** Up to this place every change is told; further back, only a change of a tenth. */
  private static final int EXACT_PLACES = 10;

  private final SchedulerSettings settings;
  private final NodeTable nodes;
  private final Queues queues;
  private final Coverage coverage;
  private final Displacements displacements;
  private final Accounts accounts;
  private final BiConsumer<NodeView, TreeMessage.ToNode> sender;
  private ExpectedNodes expected = ExpectedNodes.NONE;
  private String engineElsewhere = "";

  QueueReplies(
      SchedulerSettings settings,
      NodeTable nodes,
      Queues queues,
      Accounts accounts,
      Coverage coverage,
      Displacements displacements,
      BiConsumer<NodeView, TreeMessage.ToNode> sender) {
    this.settings = settings;
    this.nodes = nodes;
    this.queues = queues;
    this.coverage = coverage;
    this.displacements = displacements;
    this.accounts = accounts;
    this.sender = sender;
  }

  void expect(ExpectedNodes changed) {
    expected = changed;
  }

  ExpectedNodes expected() {
    return expected;
  }

  /** Names a default engine that only another node may have, or none. */
  void expectEngine(String engine) {
    engineElsewhere = engine;
  }

  /** Whether the shape wants the default engine while all the nodes that have it are away. */
  private boolean isEngineAway(RequestShape shape) {
    Requirements requirements = shape.requirements();
    return requirements.engine().equals(engineElsewhere)
        && nodes.all().stream().allMatch(node -> lacksEngine(node, requirements));
  }

  private static boolean lacksEngine(NodeView node, Requirements requirements) {
    return node.status.inventory().engineFor(requirements).isEmpty();
  }

  /** Whether a node that is still to come could serve one token, with nothing else to do. */
  private boolean isExpected(RequestShape shape) {
    Requirements requirements = shape.requirements();
    Inventory inventory = expected.inventory();
    return expected.nodes() > 0
        && Obstacle.of(requirements.part(1), inventory, Set.of(), Amounts.NONE, null)
            == Obstacle.NONE
        && !nodes.lenders().obstacle(inventory.borrowed(requirements), Amounts.NONE).isLasting();
  }

  /** The answer to a new request that may not even be tried. */
  @Nullable Rejected refuseAtOnce(Request request) {
    String user = request.who().user();
    int priority = settings.policy().limits().priority().of(user);
    int running = settings.policy().limits().running().of(user);
    WaitQueue queue = queues.of(request);
    Optional<String> full =
        new QueueCapacity(settings.maxQueue())
            .refusal(queue.sizeOf(Person.of(request.who())), queue.sizeWithinLimits());
    if (full.isPresent()) {
      return new Rejected(request.id(), ErrorCode.QUEUE_FULL, full.get());
    } else if (request.priority() > priority) {
      return new Rejected(
          request.id(),
          ErrorCode.LIMIT_EXCEEDED,
          "Priority "
              + request.priority()
              + " is above the "
              + priority
              + " that [Policy] MaxPriority allows user "
              + user
              + "; lower it in client.ini");
    } else if (request.requirements().tokens() > running) {
      return new Rejected(
          request.id(),
          ErrorCode.LIMIT_EXCEEDED,
          "[Policy] MaxRunning allows user " + user + " " + running + " tokens; ask for no more");
    }
    return null;
  }

  /** The answer to a new request that did not fit, if it is not to wait either. */
  @Nullable Rejected refuseToQueue(PendingRequest pending) {
    Request request = pending.request;
    Obstacle obstacle = nodes.obstacle(pending.shape);
    int waiting = settings.policy().limits().waiting().of(pending.user());
    boolean engineAway = obstacle == Obstacle.ENGINE && isEngineAway(pending.shape);
    if (obstacle.isLasting()
        && !engineAway
        && !nodes.couldEverServe(pending.shape)
        && !isExpected(pending.shape)) {
      return Rejections.rejection(pending, obstacle, nodes.statuses());
    } else if (request.requirements().isAllocation()
        && !engineAway
        && request.requirements().tokens() > capacity(pending.shape)) {
      return new Rejected(
          request.id(),
          ErrorCode.LIMIT_EXCEEDED,
          "the nodes that could serve this allocation have room for "
              + capacity(pending.shape)
              + " tokens in all; ask for no more");
    } else if (!request.isSpare() && queues.ordinary().sizeOf(pending.person) > waiting) {
      return new Rejected(
          request.id(),
          ErrorCode.QUEUE_FULL,
          waiting
              + " requests of user "
              + pending.user()
              + " wait, which is all that [Policy] MaxWaiting allows; try again later");
    }
    return null;
  }

  private long capacity(RequestShape shape) {
    long toCome =
        isExpected(shape)
            ? (long) expected.nodes()
                * expected.inventory().room(shape.requirements(), Amounts.NONE)
            : 0;
    return toCome
        + nodes.all().stream()
            .filter(node -> !nodes.obstacle(node, shape).isLasting())
            .mapToLong(node -> node.room(shape.requirements(), Amounts.NONE))
            .sum();
  }

  void tellAccepted(PendingRequest pending, long now) {
    askForYield(pending);
    tell(
        pending,
        pending.toldPlace > 0
            ? pending.toldPlace
            : queues.ahead(pending.request) + queues.of(pending.request).firstPlace(pending, now),
        reason(pending, shortage(pending)));
  }

  void tellChanges(long now) {
    IdentityHashMap<RequestShape, Map<Long, String>> shortages = new IdentityHashMap<>();
    queues.forEachInOrder(
        now,
        (pending, place) -> {
          askForYield(pending);
          String shortage =
              shortages
                  .computeIfAbsent(pending.shape, unused -> new HashMap<>())
                  .computeIfAbsent(pending.request.holdMillis(), unused -> shortage(pending));
          String reason = reason(pending, shortage);
          if (!reason.equals(pending.toldReason)
              || Math.abs(place - pending.toldPlace) * EXACT_PLACES >= place) {
            tell(pending, place, reason);
          }
        });
  }

  private void askForYield(PendingRequest pending) {
    Request request = pending.request;
    boolean mayAsk =
        accounts.allow(request)
            && !request.requirements().isInAllocation()
            && !request.isSpare()
            && !displacements.helped().contains(pending);
    NodeView node = mayAsk ? nodes.claimYield(pending, coverage) : null;
    if (node != null) {
      sender.accept(node, new TreeMessage.AskYield());
    }
  }

  private String reason(PendingRequest pending, String shortage) {
    if (displacements.helped().contains(pending)) {
      return "another job is giving way to it";
    } else if (!accounts.allow(pending.request)) {
      return "the user may hold no more than "
          + settings.policy().limits().running().of(pending.user())
          + " tokens (MaxRunning)";
    }
    return pending.earmarkedOn.isEmpty()
        ? shortage
        : shortage + "; what it needs is earmarked for it as that comes free";
  }

  /** Call it only after all that fits has been offered. */
  private String shortage(PendingRequest pending) {
    RequestShape shape = pending.shape;
    Requirements requirements = shape.requirements();
    Obstacle obstacle = nodes.obstacle(shape);
    String fromSlurm =
        requirements.resources().isEmpty() && isExpected(shape)
            ? "; more nodes can come from Slurm"
            : "";
    if (obstacle == Obstacle.TOKENS && requirements.isInAllocation()) {
      return "all tokens of the allocation are in use";
    } else if (obstacle == Obstacle.ENGINE && fromSlurm.isEmpty()) {
      return "no node that has engine "
          + requirements.engine()
          + " is in the cluster with tokens now; wait for one, or name another engine";
    } else if (obstacle != Obstacle.NONE) {
      boolean forToken = obstacle.isShortage() && obstacle != Obstacle.RESOURCE;
      return NodeReasons.describe(obstacle, shape, nodes)
          + (forToken ? reserved(pending) : "")
          + fromSlurm;
    }
    List<NodeView> usable =
        nodes.eligible(requirements).stream()
            .filter(node -> node.status.timeLeft().isEnoughFor(pending.request))
            .filter(node -> nodes.obstacle(node, shape) == Obstacle.NONE)
            .toList();
    if (usable.isEmpty()) {
      return "the nodes that have room reach their wall time too soon" + fromSlurm;
    } else if (requirements.tokens() > 1
        && usable.stream().mapToLong(node -> node.room(requirements, node.used())).sum()
            < requirements.tokens()) {
      return "fewer than " + requirements.tokens() + " tokens are free" + reserved(pending);
    }
    return heldBack(pending.request, usable)
        .map(each -> each.reason() + fromSlurm)
        .orElse(
            pending.request.isSpare()
                ? "it takes only a token that nobody else waits for"
                : "what is free is earmarked for a request that has waited longer than MaxStarve");
  }

  private String reserved(PendingRequest pending) {
    return coverage
        .competingWith(pending)
        .map(each -> "; tokens are kept for " + each.describe())
        .orElse("");
  }

  /** The reservation that keeps the request from these nodes, which have room for it. */
  private Optional<InForce.Booking> heldBack(Request request, List<NodeView> usable) {
    Requirements requirements = request.requirements();
    if (coverage.isEmpty()) {
      return Optional.empty();
    } else if (requirements.isAllocation()) {
      return coverage.holdsBack(
          request,
          Subtrees.fit(
              requirements.tokens(),
              usable,
              nodes.all(),
              node -> node.room(requirements, node.used())));
    }
    return usable.stream()
        .flatMap(node -> coverage.holdsBack(request, Map.of(node, 1)).stream())
        .findFirst();
  }

  private void tell(PendingRequest pending, int place, String reason) {
    pending.toldPlace = place;
    pending.toldReason = reason;
    sender.accept(
        pending.entry,
        new TreeMessage.Enqueued(
            pending.entry.membership,
            pending.request.id(),
            place,
            queues.ahead(pending.request) + queues.of(pending.request).size(),
            reason,
            displacements.helped().contains(pending)));
  }
}
