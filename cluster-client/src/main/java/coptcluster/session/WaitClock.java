package coptcluster.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.link.Clock;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.Notice;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The time that one request may wait, and the manual's lines that count it off. */
final class WaitClock {
  private final Clock clock;
  private final long startMillis;
  private final @Nullable Duration limit;
  private final Consumer<Notice> notices;
  private long nextLineSeconds = 2;

  /** With no limit it never runs out. */
  WaitClock(@Nullable Duration limit, Clock clock, Consumer<Notice> notices) {
    this.clock = clock;
    startMillis = clock.millis();
    this.limit = limit;
    this.notices = notices;
  }

  long elapsedMillis() {
    return clock.millis() - startMillis;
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

  /** Sleeps for so long, or for the time that is left, unless or until the signal is raised. */
  void pause(long millis, StopSignal cancel) {
    clock.pause(Math.min(millis, remainingMillis()), cancel);
  }
}
