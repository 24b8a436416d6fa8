package coptcluster.model.run;

/**
 * Who or what stopped a run. Code decides by the kind, and only people read the text.
 *
 * @param text completes the words "stopped by"
 */
public record StopReason(Kind kind, String text) {
  public static final StopReason CLIENT = new StopReason(Kind.CLIENT, "client");
  public static final StopReason SHUTDOWN = new StopReason(Kind.SHUTDOWN, "server shutdown");

  /** The reasons that lead to different steps. */
  public enum Kind {
    /** The job's owner asked for it. */
    CLIENT,
    /** It reached a memory limit that its owner set. */
    OWN_LIMIT,
    /** Its client was away for too long, so one that returns solves on. */
    ABSENCE,
    /** Its node is going away, so it may be carried on at another. */
    SHUTDOWN,
    /** It is a batch job whose token was needed for someone else, so it waits again. */
    DISPLACED,
    OTHER
  }

  /** A reason that nothing needs to tell from others. */
  public static StopReason by(String text) {
    return new StopReason(Kind.OTHER, text);
  }

  @Override
  public String toString() {
    return text;
  }
}
