package coptcluster.link;

import java.util.OptionalLong;

/** When to try another link for one piece of work, so that a bad path cannot loop. Policy alone. */
public final class RetryBudget {
  private static final int MAX_LOSSES_WITHOUT_NEWS = 20;

  /** One to say that the work is to stop, and one more in case that is cut. */
  private static final int MAX_LOSSES_AFTER_STOP = 2;

  private static final long FIRST_PAUSE_MILLIS = 200;

  /** A server waits only 3 s for a client whose connection was closed. */
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  private int lossesWithoutNews;
  private int lossesAfterStop;

  /**
   * Counts a lost link, and returns the milliseconds to wait before the next; empty to give up.
   *
   * @param news whether the link took the work further
   * @param stopped whether the user has asked the work to stop
   */
  public OptionalLong pauseAfterLoss(boolean news, boolean stopped) {
    lossesWithoutNews = news ? 0 : lossesWithoutNews + 1;
    lossesAfterStop += stopped ? 1 : 0;
    if (lossesWithoutNews > MAX_LOSSES_WITHOUT_NEWS || lossesAfterStop > MAX_LOSSES_AFTER_STOP) {
      return OptionalLong.empty();
    } else if (stopped || lossesWithoutNews < 2) {
      return OptionalLong.of(0);
    }
    return OptionalLong.of(
        Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << (lossesWithoutNews - 2)));
  }
}
