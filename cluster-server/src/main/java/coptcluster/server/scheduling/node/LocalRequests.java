package coptcluster.server.scheduling.node;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.AllocationPart;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.TreeMessage.Enqueued;
import coptcluster.server.scheduling.TreeMessage.Placed;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import coptcluster.server.scheduling.TreeMessage.Unclaimed;
import coptcluster.server.scheduling.TreeMessage.Withdraw;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Sees each request that entered at this node from the {@link LocalQueue} to its answer. */
final class LocalRequests {
  private final String id;
  private final LocalQueue queue;
  private final MessageRouter router;
  private final Grants grants;
  private final StatusReporter reporter;
  private final Function<Request, String> engineFor;
  private final Consumer<Effect> effects;
  private String membership = "";

  LocalRequests(
      String id,
      LocalQueue queue,
      MessageRouter router,
      Grants grants,
      StatusReporter reporter,
      Function<Request, String> engineFor,
      Consumer<Effect> effects) {
    this.id = id;
    this.queue = queue;
    this.router = router;
    this.grants = grants;
    this.reporter = reporter;
    this.engineFor = engineFor;
    this.effects = effects;
  }

  void forgetRoot() {
    membership = "";
  }

  void tick(long now) {
    queue.overdue(now).forEach(this::giveUp);
    queue.resend(now).forEach(router::toRoot);
  }

  void onAcknowledged(Acknowledged acknowledged, long now) {
    if (!membership.equals(acknowledged.membership())) {
      membership = acknowledged.membership();
      queue.announceAll(now).forEach(router::toRoot);
    }
  }

  void onRejected(Rejected rejected) {
    if (queue.remove(rejected.requestId()) != null) {
      effects.accept(new Effect.Refused(rejected.requestId(), rejected.code(), rejected.message()));
      router.toRoot(new Withdraw(rejected.requestId()));
    }
  }

  private void giveUp(LocalQueue.Entry entry) {
    Request request = entry.request;
    queue.remove(request.id());
    router.toRoot(new Withdraw(request.id()));
    boolean answered = !entry.reason.isEmpty();
    // A root that has fallen silent must not keep clients from tokens that are free right here.
    Optional<String> reserved = answered ? Optional.empty() : grants.forbidsAlone(request);
    if (!answered && reserved.isEmpty() && grants.grantAlone(request, engineFor.apply(request))) {
      reporter.report();
      return;
    }
    String reason =
        answered
            ? entry.reason
            : "the root of the cluster did not answer"
                + reserved.map(why -> ", and " + why).orElse("");
    effects.accept(
        entry.mayWait
            ? new Effect.Refused(request.id(), ErrorCode.QUEUE_TIMEOUT, timeout(reason))
            : new Effect.Refused(request.id(), ErrorCode.NO_TOKEN, noToken(reason)));
  }

  /** The first line is the vendor's, which scripts look for. */
  private static String noToken(String reason) {
    return "no more token available\n"
        + reason
        + "; set WaitTime in client.ini to wait in the queue";
  }

  private static String timeout(String reason) {
    return reason + "; raise WaitTime in client.ini to wait longer";
  }

  void onPlaced(Placed placed) {
    LocalQueue.Entry entry = queue.find(placed.requestId());
    if (entry == null) {
      // Should this be a repeat, its bearer finds the ticket revoked and asks again.
      router.toRoot(new Unclaimed(placed.requestId(), placed.node(), placed.ticket()));
      return;
    } else if (!placed.node().equals(id) || entry.request.batchJob().isPresent()) {

      effects.accept(new Effect.Redirected(placed.requestId(), placed.address(), placed.ticket()));
    } else if (!grants.grant(placed.ticket(), entry.request)) {
      return; // The ticket ran out on its way. The root places the request again.
    }
    queue.remove(placed.requestId());
    router.toRoot(new Withdraw(placed.requestId()));
  }

  void onAllocated(String requestId, List<AllocationPart> parts) {
    if (queue.remove(requestId) == null) {
      parts.forEach(part -> router.toRoot(new Unclaimed(requestId, part.node(), part.ticket())));
    } else {
      effects.accept(new Effect.Allocated(requestId, parts));
      router.toRoot(new Withdraw(requestId));
    }
  }

  void onEnqueued(Enqueued enqueued, long now) {
    LocalQueue.Entry entry = queue.find(enqueued.requestId());
    if (entry == null) {
      router.toRoot(new Withdraw(enqueued.requestId()));
      return;
    } else if (!enqueued.membership().equals(membership)) {
      return; // From a root that may have forgotten the request since.
    }
    queue.accept(entry, enqueued, now);
    if (entry.mayWait) {
      effects.accept(
          new Effect.Waiting(
              enqueued.requestId(), enqueued.place(), enqueued.queueSize(), enqueued.reason()));
    } else if (router.isAlone() && reporter.yieldable() == 0 && !enqueued.soon()) {
      giveUp(entry);
    }
  }
}
