package coptcluster.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.Notice;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The time that one request may wait, and the manual's lines that count it off. */
final class WaitClock {
  private final long startNanos = System.nanoTime();
  private final @Nullable Duration limit;
  private final Consumer<Notice> notices;
  private long nextLineSeconds = 2;

  /** With no limit it never runs out. */
  WaitClock(@Nullable Duration limit, Consumer<Notice> notices) {
    this.limit = limit;
    this.notices = notices;
  }

  long elapsedMillis() {
    return NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  long remainingMillis() {
    return limit == null ? Long.MAX_VALUE : Math.max(0, limit.toMillis() - elapsedMillis());
  }

  /** Prints a line if one is due, and returns the nanoseconds until the next. */
  long tick() {
    long seconds = elapsedMillis() / 1000;
    if (seconds >= nextLineSeconds && remainingMillis() > 0) {
      String total = limit == null ? "" : " / " + limit.toSeconds();
      notices.accept(
          Notice.info(
              String.format(Locale.ROOT, "wait for license in %2d%s secs", seconds, total)));
    }
    while (nextLineSeconds <= seconds) {
      nextLineSeconds += nextLineSeconds < 10 ? 2 : nextLineSeconds < 120 ? 10 : 60;
    }
    return MILLISECONDS.toNanos(nextLineSeconds * 1000 - elapsedMillis());
  }

  /** Sleeps, unless or until the signal is raised. An interrupt of the thread raises it. */
  static void pause(long millis, StopSignal cancel) {
    CountDownLatch raised = new CountDownLatch(1);
    cancel.whenRaised(raised::countDown);
    try {
      var unused = raised.await(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      cancel.raise(StopReason.CLIENT);
      Thread.currentThread().interrupt();
    }
  }
}
