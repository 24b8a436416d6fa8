package coptcluster.server.session;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.network.Peer;
import coptcluster.server.scheduling.AllocationPart;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection's request for a token, from {@code OpenSession} until it is answered; or for a part
 * of an allocation, until that is given back.
 */
final class ClientRequest {
  /** Seniority that a client claims from elsewhere counts up to a week. */
  private static final long MAX_WAITED_MILLIS = Duration.ofDays(7).toMillis();

  private final Peer peer;
  private final long requestId;
  private final Wire.OpenSession asked;
  private final Request request;
  private final SessionContext context;
  private final ClientRequests requests;
  private final long sinceMillis = Session.now();

  @GuardedBy("this")
  private boolean withdrawn;

  @GuardedBy("this")
  private boolean becameSession;

  @GuardedBy("this")
  private @Nullable HeldPart held;

  private record HeldPart(long number, Lease lease, long sinceMillis, TokenMeter.Hold metered) {}

  ClientRequest(
      Peer peer,
      long requestId,
      Wire.OpenSession asked,
      SessionContext context,
      ClientRequests requests) {
    this.requests = requests;
    this.peer = peer;
    this.requestId = requestId;
    this.asked = asked;
    this.context = context;
    request = SessionRequests.fromWire(context.desk().newRequestId(), peer.caller().who(), asked);
  }

  /**
   * Calls {@code answered} once, on the event loop, with the lease if it is this node's.
   *
   * @param lenders those of the sessions that the request names which the caller may end, by id
   */
  void apply(Map<String, Session> lenders, Consumer<Optional<Lease>> answered) {
    requests.add(this);
    // Looking for newly installed engines touches the disk.
    context
        .blocking()
        .execute(
            () -> {
              Optional<Refusal> localFault =
                  context.engines().refreshAndCheck(request.requirements().engine());
              submit(effect -> peer.execute(() -> answer(effect, answered)), lenders, localFault);
            });
  }

  private synchronized void submit(
      Consumer<Effect> listener, Map<String, Session> lenders, Optional<Refusal> localFault) {
    if (withdrawn) {
      return;
    }
    long waitMillis = asked.getWaitMillis() < 0 ? Long.MAX_VALUE : asked.getWaitMillis();
    long waitedMillis = waitedElsewhereMillis();
    context
        .desk()
        .submit(
            request.id(),
            listener,
            scheduler -> {
              scheduler.changeInventory(context.engines()::describe);
              if (!asked.getTicket().isEmpty()) {
                scheduler.redeem(request, asked.getTicket());
              } else if (asked.getLendersCount() > 0) {
                scheduler.handOver(
                    request,
                    List.copyOf(lenders.keySet()),
                    id -> requireNonNull(lenders.get(id)).lend());
              } else if (localFault.isPresent() && scheduler.isAlone()) {
                // This node knows more about why than the scheduler does.
                listener.accept(
                    new Effect.Refused(
                        request.id(), localFault.get().code(), localFault.get().getMessage()));
              } else {
                scheduler.request(request, waitMillis, waitedMillis);
              }
            });
  }

  private synchronized void answer(Effect effect, Consumer<Optional<Lease>> answered) {
    if (withdrawn) {
      return; // The release that is on its way to the scheduler undoes a grant as well.
    }
    Wire.Frame.Builder frame = Messages.frame(requestId);
    if (effect instanceof Effect.Waiting waiting) {
      peer.send(
          frame
              .setQueued(
                  Wire.Queued.newBuilder()
                      .setPlace(waiting.place())
                      .setQueueSize(waiting.queueSize())
                      .setReason(waiting.reason()))
              .build());
    } else if (effect instanceof Effect.Granted part && request.requirements().isAllocation()) {
      // No session begins, so the tokens are held until this request is withdrawn.
      TokenMeter.Hold metered =
          context.meter().hold(peer.caller().owner(), part.lease().request().requirements());
      held = new HeldPart(requests.nextNumber(), part.lease(), Session.now(), metered);
      peer.send(Messages.done(requestId));
    } else if (effect instanceof Effect.Granted granted) {
      answered.accept(Optional.of(granted.lease()));
      becameSession = true;
      requests.remove(this);
    } else {
      withdraw(() -> {});
      answered.accept(Optional.empty());
      if (effect instanceof Effect.Redirected redirected) {
        peer.send(
            frame
                .setRedirect(
                    Wire.Redirect.newBuilder()
                        .setAddress(redirected.address())
                        .setTicket(redirected.ticket()))
                .build());
      } else if (effect instanceof Effect.Allocated allocated) {
        peer.send(frame.setRedirect(redirect(allocated.parts())).build());
      } else if (effect instanceof Effect.Refused refused) {
        peer.send(Messages.failure(requestId, new Refusal(refused.code(), refused.message())));
      }
    }
  }

  private Wire.Redirect.Builder redirect(List<AllocationPart> parts) {
    Wire.Redirect.Builder redirect = Wire.Redirect.newBuilder();
    for (AllocationPart part : parts) {
      redirect.addParts(
          Wire.AllocationPart.newBuilder()
              .setAddress(part.node().equals(context.desk().nodeId()) ? "" : part.address())
              .setTicket(part.ticket())
              .setTokens(part.tokens()));
    }
    return redirect;
  }

  /** Leaves the queue, or gives back a token that was just granted, and then runs {@code after}. */
  synchronized void withdraw(Runnable after) {
    withdrawn = true;
    if (held != null) {
      held.metered.close();
    }
    requests.remove(this);
    context.desk().release(request.id(), after);
  }

  /** Withdraws it for an administrator, and tells the client. False if it was too late. */
  synchronized boolean revoke(String reason) {
    if (withdrawn || becameSession) {
      return false;
    }
    withdraw(() -> {});
    if (held != null) {
      peer.dismiss(new Refusal(ErrorCode.SESSION_ENDED, "the allocation was ended by " + reason));
    } else {
      Refusal ended =
          new Refusal(ErrorCode.CANCELLED, "the wait for a token was ended by " + reason);
      peer.send(Messages.failure(requestId, ended));
    }
    return true;
  }

  /** The part of an allocation that it holds, if any. */
  synchronized Optional<AllocationView> allocation() {
    return Optional.ofNullable(held)
        .map(
            part ->
                new AllocationView(
                    part.number, part.lease, Duration.ofMillis(Session.now() - part.sinceMillis)));
  }

  Request request() {
    return request;
  }

  /** How long it has waited, here and elsewhere. */
  Duration waited() {
    return Duration.ofMillis(Session.now() - sinceMillis + waitedElsewhereMillis());
  }

  private long waitedElsewhereMillis() {
    return Math.max(0, Math.min(asked.getWaitedMillis(), MAX_WAITED_MILLIS));
  }
}
