package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.TreeMessage.Enqueued;
import coptcluster.server.scheduling.TreeMessage.Placed;
import coptcluster.server.scheduling.TreeMessage.Rejected;
import coptcluster.server.scheduling.TreeMessage.Unclaimed;
import coptcluster.server.scheduling.TreeMessage.Withdraw;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Sees each request that entered at this node from the {@link Lobby} to its answer. */
final class LocalRequests {
  private final String id;
  private final Lobby lobby;
  private final MessageRouter router;
  private final Grants grants;
  private final StatusReporter reporter;
  private final Function<Request, String> engineFor;
  private final Consumer<Effect> effects;
  private String membership = "";

  LocalRequests(
      String id,
      Lobby lobby,
      MessageRouter router,
      Grants grants,
      StatusReporter reporter,
      Function<Request, String> engineFor,
      Consumer<Effect> effects) {
    this.id = id;
    this.lobby = lobby;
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
    lobby.overdue(now).forEach(this::giveUp);
    lobby.resend(now).forEach(router::toRoot);
  }

  void onAcknowledged(Acknowledged acknowledged, long now) {
    if (!membership.equals(acknowledged.membership())) {
      membership = acknowledged.membership();
      lobby.announceAll(now).forEach(router::toRoot);
    }
  }

  void onRejected(Rejected rejected) {
    if (lobby.remove(rejected.requestId()) != null) {
      effects.accept(new Effect.Refused(rejected.requestId(), rejected.code(), rejected.message()));
      router.toRoot(new Withdraw(rejected.requestId()));
    }
  }

  private void giveUp(Lobby.Waiter waiter) {
    Request request = waiter.request;
    lobby.remove(request.id());
    router.toRoot(new Withdraw(request.id()));
    boolean answered = !waiter.reason.isEmpty();
    // A root that has fallen silent must not keep clients from tokens that are free right here.
    if (!answered && grants.grantAlone(request, engineFor.apply(request))) {
      reporter.report();
      return;
    }
    String reason = answered ? waiter.reason : "the root of the cluster did not answer";
    effects.accept(
        waiter.mayWait
            ? new Effect.Refused(
                request.id(), ErrorCode.QUEUE_TIMEOUT, Explanations.timeout(reason))
            : new Effect.Refused(request.id(), ErrorCode.NO_TOKEN, Explanations.noToken(reason)));
  }

  void onPlaced(Placed placed) {
    Lobby.Waiter waiter = lobby.find(placed.requestId());
    if (waiter == null) {
      // Should this be a repeat, its bearer finds the ticket revoked and asks again.
      router.toRoot(new Unclaimed(placed.requestId(), placed.node(), placed.ticket()));
      return;
    } else if (!placed.node().equals(id) || waiter.request.batchJob().isPresent()) {

      effects.accept(new Effect.Redirected(placed.requestId(), placed.address(), placed.ticket()));
    } else if (!grants.grant(placed.ticket(), waiter.request)) {
      return; // The ticket ran out on its way. The root places the request again.
    }
    lobby.remove(placed.requestId());
    router.toRoot(new Withdraw(placed.requestId()));
  }

  void onAllotted(String requestId, List<AllocationPart> parts) {
    if (lobby.remove(requestId) == null) {
      parts.forEach(part -> router.toRoot(new Unclaimed(requestId, part.node(), part.ticket())));
    } else {
      effects.accept(new Effect.Allocated(requestId, parts));
      router.toRoot(new Withdraw(requestId));
    }
  }

  void onEnqueued(Enqueued enqueued, long now) {
    Lobby.Waiter waiter = lobby.find(enqueued.requestId());
    if (waiter == null) {
      router.toRoot(new Withdraw(enqueued.requestId()));
      return;
    } else if (!enqueued.membership().equals(membership)) {
      return; // From a root that may have forgotten the request since.
    }
    lobby.accept(waiter, enqueued.place(), enqueued.reason(), now);
    if (waiter.mayWait) {
      effects.accept(
          new Effect.Waiting(
              enqueued.requestId(), enqueued.place(), enqueued.queueSize(), enqueued.reason()));
    } else if (router.isAlone() && reporter.yieldable() == 0) {
      giveUp(waiter);
    }
  }
}
