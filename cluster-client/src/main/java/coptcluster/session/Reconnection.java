package coptcluster.session;

import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.session.ReconnectPolicy.Node;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gets a link again after one was lost: to the same session if it lives, else to a new one. */
public final class Reconnection {
  /** No node in the tree suits the request, but one that is restarting may. */
  private static final Set<ErrorCode> NO_SUITABLE_NODE =
      EnumSet.of(ErrorCode.ENGINE_UNAVAILABLE, ErrorCode.LIMIT_EXCEEDED, ErrorCode.NOT_FOUND);

  private final NodeSession lost;
  private final Dialler dialler;
  private final Clock clock;
  private final Consumer<Notice> notices;
  private final StopSignal cancel;
  private final WaitClock waited;
  private Node node;
  private String fault;
  private @Nullable Refusal lastRefusal;

  public Reconnection(
      NodeSession lost, Dialler dialler, Clock clock, Consumer<Notice> notices, StopSignal cancel) {
    this.lost = lost;
    this.dialler = dialler;
    this.clock = clock;
    this.notices = notices;
    this.cancel = cancel;
    waited = new WaitClock(null, clock, notices);
    Optional<Refusal> dismissal = lost.link().dismissal();
    node = dismissal.map(Node::after).orElse(Node.SILENT);
    fault = dismissal.map(Refusal::getMessage).orElse("");
  }

  /** The same session, or a refusal. */
  public NodeSession resume(Duration reconnectTime) {
    ReconnectPolicy policy = new ReconnectPolicy(false, reconnectTime, Duration.ZERO);
    while (true) {
      Optional<NodeSession> resumed = tryToResume();
      if (resumed.isPresent()) {
        return announced(resumed.get());
      } else if (waited.elapsedMillis() >= policy.patienceMillis(node)) {
        throw lostServer("");
      }
      pause(policy);
    }
  }

  /** The same session or a new one, which waits in the queue for as long as it takes. */
  NodeSession resumeOrReplace(ClientSettings settings) {
    ReconnectPolicy policy =
        new ReconnectPolicy(true, settings.recovery().reconnectTime(), settings.waitTime());
    StopSignal unwanted = new StopSignal();
    cancel.whenRaised(() -> unwanted.raise(StopReason.CLIENT));
    TokenRequest request =
        new TokenRequest(settings, dialler, lost.engine().toString(), waited, notices, unwanted);
    long lastQueued = 0;
    boolean told = false;
    while (true) {
      Optional<NodeSession> found = tryToResume();
      long before = waited.elapsedMillis();
      if (found.isEmpty() && policy.asksOthers(node, before)) {
        found = tryToReplace(request, unwanted);
        lastQueued = request.hasQueuedSince(before) ? waited.elapsedMillis() : lastQueued;
      }
      if (found.isPresent()) {
        return announced(found.get());
      }
      String others = lastRefusal != null ? lastRefusal.getMessage() : request.faults();
      long patience = policy.patienceMillis(node);
      if (waited.elapsedMillis() - lastQueued >= patience) {
        throw lastRefusal != null ? lastRefusal : lostServer(others.isEmpty() ? "" : "\n" + others);
      } else if (!told && !others.isEmpty()) {
        told = true;
        notices.accept(
            Notice.warning(
                others.replace("\n", "; ") + "; trying again for " + patience / 1000 + " s"));
      }
      pause(policy);
    }
  }

  /** From now on only a new session will do. */
  void giveUpLost() {
    node = Node.GONE;
    fault = "its session was left";
  }

  /** Whether the lost session's node has yet to say that it is over. */
  boolean lostMayLive() {
    return node != Node.GONE;
  }

  private Optional<NodeSession> tryToResume() {
    try {
      return node == Node.GONE ? Optional.empty() : Optional.of(lost.resume(dialler));
    } catch (IOException e) {
      node = Node.after(e);
      fault = Failures.describe(e);
    } catch (Refusal refusal) {
      node = Node.after(refusal);
      fault = refusal.getMessage();
    }
    return Optional.empty();
  }

  private Optional<NodeSession> tryToReplace(TokenRequest request, StopSignal unwanted) {
    lastRefusal = null;
    try {
      return node == Node.GONE ? request.tryEachServer() : whicheverComesFirst(request, unwanted);
    } catch (Refusal refusal) {
      // That no other node will do is no reason to give up one that may be solving, or restarting.
      if (refusal.code() == ErrorCode.CANCELLED
          || (node == Node.GONE && !NO_SUITABLE_NODE.contains(refusal.code()))) {
        throw refusal;
      }
      lastRefusal = refusal;
      return Optional.empty();
    }
  }

  /**
   * A new session, unless the lost one answers first: its solve may be hours ahead of a new one.
   */
  private Optional<NodeSession> whicheverComesFirst(TokenRequest request, StopSignal unwanted) {
    try (BackgroundResume background = new BackgroundResume(lost, dialler, clock, unwanted)) {
      Optional<NodeSession> fresh;
      try {
        fresh = request.tryEachServer();
      } catch (Refusal refusal) {
        return Optional.of(background.finish(false).orElseThrow(() -> refusal));
      }
      // The network that has let the new session through may have come back only this moment.
      Optional<NodeSession> resumed = background.finish(fresh.isPresent());
      if (resumed.isPresent()) {
        fresh.ifPresent(NodeSession::leave);
        return resumed;
      }
      return fresh;
    }
  }

  private void pause(ReconnectPolicy policy) {
    clock.pause(policy.pauseMillis(waited.elapsedMillis()), cancel);
    if (cancel.isRaised()) {
      throw TokenRequest.cancelled();
    }
  }

  private Refusal lostServer(String more) {
    return new Refusal(
        ErrorCode.CONNECTION_LOST,
        "lost cluster server " + lost.address() + " (" + fault + ")" + more);
  }

  private NodeSession announced(NodeSession found) {
    if (found.id().equals(lost.id())) {
      notices.accept(Notice.info("reconnected to cluster server " + found.address()));
    }
    return found;
  }
}
