package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns away the requests that may not wait, and tells the others their places and why they wait.
 */
final class Reception {
  /** Up to this place every change is told; further back, only a change of a tenth. */
  private static final int EXACT_PLACES = 10;

  private final SchedulerSettings settings;
  private final NodeTable nodes;
  private final WaitQueue queue;
  private final Accounts accounts;
  private final BiConsumer<NodeView, TreeMessage.ToNode> sender;
  private ExpectedNodes expected = ExpectedNodes.NONE;
  private String engineElsewhere = "";

  Reception(
      SchedulerSettings settings,
      NodeTable nodes,
      WaitQueue queue,
      Accounts accounts,
      BiConsumer<NodeView, TreeMessage.ToNode> sender) {
    this.settings = settings;
    this.nodes = nodes;
    this.queue = queue;
    this.accounts = accounts;
    this.sender = sender;
  }

  void expect(ExpectedNodes changed) {
    expected = changed;
  }

  /** Names a default engine that only another node may have, or none. */
  void expectEngine(String engine) {
    engineElsewhere = engine;
  }

  /** Whether the shape wants the default engine while all the nodes that have it are away. */
  private boolean isEngineAway(Shape shape) {
    Requirements requirements = shape.requirements();
    return requirements.engine().equals(engineElsewhere)
        && nodes.all().stream().allMatch(node -> lacksEngine(node, requirements));
  }

  private static boolean lacksEngine(NodeView node, Requirements requirements) {
    return node.status.inventory().engineFor(requirements).isEmpty();
  }

  private boolean isExpected(Shape shape) {
    return expected.serves(shape.requirements(), nodes.lenders());
  }

  /** The answer to a new request that may not even be tried. */
  @Nullable Rejected refuseAtOnce(Request request) {
    String user = request.who().user();
    int priority = settings.policy().limits().priority().of(user);
    int running = settings.policy().limits().running().of(user);
    Optional<String> full =
        new QueueRoom(settings.maxQueue())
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
  @Nullable Rejected refuseToQueue(Candidate candidate) {
    Request request = candidate.request;
    Obstacle obstacle = nodes.obstacle(candidate.shape);
    int waiting = settings.policy().limits().waiting().of(candidate.user());
    boolean engineAway = obstacle == Obstacle.ENGINE && isEngineAway(candidate.shape);
    if (obstacle.isLasting()
        && !engineAway
        && !nodes.couldEverServe(candidate.shape)
        && !isExpected(candidate.shape)) {
      return Explanations.rejection(candidate, obstacle, nodes.statuses());
    } else if (request.requirements().allocate() > 0
        && !engineAway
        && request.requirements().allocate() > capacity(candidate.shape)) {
      return new Rejected(
          request.id(),
          ErrorCode.LIMIT_EXCEEDED,
          "the nodes that could serve this allocation have room for "
              + capacity(candidate.shape)
              + " tokens in all; ask for no more");
    } else if (queue.sizeOf(candidate.person) > waiting) {
      return new Rejected(
          request.id(),
          ErrorCode.QUEUE_FULL,
          waiting
              + " requests of user "
              + candidate.user()
              + " wait, which is all that [Policy] MaxWaiting allows; try again later");
    }
    return null;
  }

  private long capacity(Shape shape) {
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

  void welcome(Candidate candidate, long now) {
    askForYield(candidate);
    tell(
        candidate,
        candidate.toldPlace > 0 ? candidate.toldPlace : queue.firstPlace(candidate, now),
        reason(candidate, shortage(candidate)));
  }

  void tellChanges(long now) {
    IdentityHashMap<Shape, Map<Long, String>> shortages = new IdentityHashMap<>();
    int place = 0;
    for (Candidate candidate : queue.inOrder(now)) {
      place++;
      askForYield(candidate);
      String shortage =
          shortages
              .computeIfAbsent(candidate.shape, unused -> new HashMap<>())
              .computeIfAbsent(candidate.request.holdMillis(), unused -> shortage(candidate));
      String reason = reason(candidate, shortage);
      if (!reason.equals(candidate.toldReason)
          || Math.abs(place - candidate.toldPlace) * EXACT_PLACES >= place) {
        tell(candidate, place, reason);
      }
    }
  }

  private void askForYield(Candidate candidate) {
    NodeView node =
        accounts.allow(candidate.request) && !candidate.request.requirements().isInAllocation()
            ? nodes.claimYield(candidate)
            : null;
    if (node != null) {
      sender.accept(node, new TreeMessage.Crowded());
    }
  }

  private String reason(Candidate candidate, String shortage) {
    if (!accounts.allow(candidate.request)) {
      return "the user may hold no more than "
          + settings.policy().limits().running().of(candidate.user())
          + " tokens (MaxRunning)";
    }
    return candidate.reservedOn.isEmpty()
        ? shortage
        : shortage + "; what it needs is reserved for it as that comes free";
  }

  /** Call it only after all that fits has been offered. */
  private String shortage(Candidate candidate) {
    Shape shape = candidate.shape;
    Requirements requirements = shape.requirements();
    Obstacle obstacle = nodes.obstacle(shape);
    String fromSlurm =
        requirements.resources().isEmpty() && isExpected(shape)
            ? "; more nodes can come from Slurm"
            : "";
    if (obstacle == Obstacle.TOKENS && requirements.isInAllocation()) {
      return "all tokens of the allocation are in use";
    } else if (obstacle == Obstacle.TOKENS
        && nodes.candidates(requirements).stream()
            .anyMatch(node -> lacksEngine(node, requirements))) {
      return "all tokens are in use on the nodes that have engine "
          + requirements.engine()
          + fromSlurm;
    } else if (obstacle == Obstacle.ENGINE && fromSlurm.isEmpty()) {
      return "no node that has engine "
          + requirements.engine()
          + " is in the cluster with tokens now; wait for one, or name another engine";
    } else if (obstacle != Obstacle.NONE) {
      return obstacle.reason(requirements) + fromSlurm;
    }
    List<NodeView> usable =
        nodes.candidates(requirements).stream()
            .filter(node -> node.status.timeLeft().isEnoughFor(candidate.request))
            .filter(node -> nodes.obstacle(node, shape) == Obstacle.NONE)
            .toList();
    if (usable.isEmpty()) {
      return "the nodes that have room reach their wall time too soon" + fromSlurm;
    } else if (requirements.allocate() > 1
        && usable.stream().mapToLong(node -> node.room(requirements, node.used())).sum()
            < requirements.allocate()) {
      return "fewer than " + requirements.allocate() + " tokens are free";
    }
    return "what is free is reserved for a request that has waited longer than MaxStarve";
  }

  private void tell(Candidate candidate, int place, String reason) {
    candidate.toldPlace = place;
    candidate.toldReason = reason;
    sender.accept(
        candidate.entry,
        new TreeMessage.Enqueued(
            candidate.entry.membership, candidate.request.id(), place, queue.size(), reason));
  }
}
