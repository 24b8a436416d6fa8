package coptcluster.session;

import coptcluster.link.Connector;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** Gets a seat again after its link was lost: the same session if it lives, else a new one. */
final class Reconnection {
  private static final long RETRY_MILLIS = 200;

  /**
   * A node keeps a session whose connection closed for this long, so a port gets as long to open.
   */
  private static final long CLOSED_PORT_MILLIS = 3_000;

  /** How long a node that does not answer may still be alive, before its work is started again. */
  private static final long SILENT_NODE_MILLIS = 20_000;

  private final ClientSettings settings;
  private final Consumer<Notice> notices;
  private final StopSignal cancel;

  Reconnection(ClientSettings settings, Consumer<Notice> notices, StopSignal cancel) {
    this.settings = settings;
    this.notices = notices;
    this.cancel = cancel;
  }

  /**
   * Tries until a seat is had or no hope is left.
   *
   * @param mayMove whether a new session will do, which waits in the queue as long as it takes
   */
  NodeSession replace(NodeSession lost, boolean mayMove) {
    WaitClock clock = new WaitClock(null, notices);
    StopSignal unwanted = new StopSignal();
    cancel.whenRaised(() -> unwanted.raise(StopReason.CLIENT));
    TokenRequest admission =
        new TokenRequest(settings, lost.engine().toString(), clock, notices, unwanted);
    Optional<Refusal> ended = lost.link().dismissal();
    String fault = ended.map(Refusal::getMessage).orElse("");
    long lastProgress = 0;
    boolean told = false;
    while (true) {
      boolean silent = false;
      if (ended.isEmpty()) {
        try {
          return announced(lost.resume(settings.credentials()));
        } catch (IOException e) {
          silent = !Connector.isRefusedPort(e);
          fault = Failures.describe(e);
        } catch (Refusal refusal) {
          silent = refusal.code() == ErrorCode.TOO_MANY_CONNECTIONS;
          ended = silent ? ended : Optional.of(refusal);
          fault = refusal.getMessage();
        }
      }
      if (mayMove && (!silent || clock.elapsedMillis() > SILENT_NODE_MILLIS)) {
        long before = clock.elapsedMillis();
        try {
          Optional<NodeSession> seat =
              ended.isPresent() ? admission.tryEachServer() : eitherSeat(lost, admission, unwanted);
          if (seat.isPresent()) {
            return seat.get();
          }
          silent |= admission.metSilence();
          if (admission.hasQueuedSince(before)) {
            lastProgress = clock.elapsedMillis();
          }
        } catch (Refusal refusal) {
          // While a tree forms again, the nodes that have the engine may not have joined yet. And
          // that no other node will do is no reason to give up one that may still be solving.
          boolean early =
              refusal.code() == ErrorCode.ENGINE_UNAVAILABLE && before <= SILENT_NODE_MILLIS;
          if (refusal.code() == ErrorCode.CANCELLED || !(early || silent)) {
            throw refusal;
          }
          silent = true;
        }
      }
      // A drain has not waited for a session that gave way, so its node may be restarting.
      boolean awaitsRestart = lost.hasGivenWay();
      long patience =
          Math.max(
              silent || awaitsRestart
                  ? settings.recovery().reconnectTime().toMillis()
                  : CLOSED_PORT_MILLIS,
              mayMove ? settings.waitTime().toMillis() : 0);
      if (clock.elapsedMillis() - lastProgress >= patience || (ended.isPresent() && !mayMove)) {
        String others = mayMove && admission.hasFaults() ? "\n" + admission.faults() : "";
        throw new Refusal(
            ErrorCode.CONNECTION_LOST,
            "lost cluster server " + lost.address() + " (" + fault + ")" + others);
      }
      if (awaitsRestart && !told && admission.hasFaults()) {
        told = true;
        notices.accept(
            Notice.warning(admission.faults() + "; trying again for " + patience / 1000 + " s"));
      }
      WaitClock.pause(
          clock.elapsedMillis() < CLOSED_PORT_MILLIS ? RETRY_MILLIS : 5 * RETRY_MILLIS, cancel);
      if (cancel.isRaised()) {
        throw TokenRequest.cancelled();
      }
    }
  }

  /** A new seat, unless the lost one answers first: its solve may be hours ahead of a new one. */
  private Optional<NodeSession> eitherSeat(
      NodeSession lost, TokenRequest admission, StopSignal unwanted) {
    try (BackgroundResume resume = new BackgroundResume(lost, settings.credentials(), unwanted)) {
      Optional<NodeSession> fresh;
      try {
        fresh = admission.tryEachServer();
      } catch (Refusal refusal) {
        return Optional.of(announced(resume.finish(false).orElseThrow(() -> refusal)));
      }
      // The network that has let the new seat through may have come back only this moment.
      Optional<NodeSession> resumed = resume.finish(fresh.isPresent());
      if (resumed.isEmpty()) {
        return fresh;
      }
      fresh.ifPresent(NodeSession::leave);
      return resumed.map(this::announced);
    }
  }

  private NodeSession announced(NodeSession resumed) {
    notices.accept(Notice.info("reconnected to cluster server " + resumed.address()));
    return resumed;
  }
}
