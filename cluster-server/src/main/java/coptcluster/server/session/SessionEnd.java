package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;

/**
 * Why a session takes no more jobs.
 *
 * @param revoked whether an administrator ended it, so that its client must not open another
 */
record SessionEnd(StopReason reason, boolean revoked) {
  static final StopReason CLIENT_GONE =
      new StopReason(StopReason.Kind.ABSENCE, "loss of the client's connection");
  static final StopReason ORPHANED = new StopReason(StopReason.Kind.ABSENCE, "OrphanLimit");
  static final StopReason DRAIN = StopReason.by("the draining of its node");
  static final StopReason IDLE = StopReason.by("IdleRelease");
  static final StopReason LENT = StopReason.by("another Envr of its program");

  static SessionEnd by(StopReason reason) {
    return new SessionEnd(reason, false);
  }

  String message() {
    return "the session was ended by " + reason;
  }

  Refusal refusal() {
    return new Refusal(ErrorCode.SESSION_ENDED, message());
  }

  /** A home would take SESSION_ENDED for a crash, and start a revoked batch job again. */
  Refusal refusalForHome() {
    if (isDisplacement()) {
      return new Refusal(ErrorCode.NO_TOKEN, reason.text());
    }
    return revoked ? new Refusal(ErrorCode.CANCELLED, message()) : refusal();
  }

  boolean isDisplacement() {
    return reason.kind() == StopReason.Kind.DISPLACED;
  }

  Wire.Frame revocation() {
    return Messages.frame(0)
        .setSessionRevoked(Wire.SessionRevoked.newBuilder().setMessage(message()))
        .build();
  }
}
