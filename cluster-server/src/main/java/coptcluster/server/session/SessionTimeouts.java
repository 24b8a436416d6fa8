package coptcluster.server.session;

/**
 * When a session must give up its token, or its solve, or at last its result. Policy alone: times
 * are passed in, in milliseconds.
 */
final class SessionTimeouts {
  /** What is due. */
  enum Verdict {
    STAY,
    /** Stop the solve, if any, and free the token. */
    END,
    /** The same, because the solve has had no client for too long. */
    END_ORPHAN
  }

  private final SessionSettings settings;
  private final boolean keepRunning;
  private boolean linked = true;
  private boolean silent;
  private long unlinkedMillis;
  private long activeMillis;

  SessionTimeouts(SessionSettings settings, boolean keepRunning, long now) {
    this.settings = settings;
    this.keepRunning = keepRunning;
    this.activeMillis = now;
  }

  void linked() {
    linked = true;
  }

  void unlinked(boolean fellSilent, long now) {
    linked = false;
    silent = fellSilent;
    unlinkedMillis = now;
  }

  /** The client has sent a model or asked for a solve, or one has ended. */
  void active(long now) {
    activeMillis = now;
  }

  Verdict verdict(boolean solving, long now) {
    long away = now - unlinkedMillis;
    if (linked) {
      return Verdict.STAY;
    } else if (solving && (silent || keepRunning)) {
      // Silence may be a sleeping laptop. A closed connection is a client that has gone.
      return away >= settings.orphanLimit().toMillis() ? Verdict.END_ORPHAN : Verdict.STAY;
    }
    return away >= SessionSettings.RESUME_GRACE.toMillis() ? Verdict.END : Verdict.STAY;
  }

  /** How long it has been idle, if that is long enough to yield its token; else negative. */
  long yieldableMillis(boolean solving, long now) {
    long idle = now - activeMillis;
    return solving || settings.idleRelease().isZero() || idle < settings.idleRelease().toMillis()
        ? -1
        : idle;
  }
}
