package coptcluster.fake;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.link.Clock;
import coptcluster.model.run.StopSignal;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** Time that passes only in pauses, which return at once. Later tasks run on the pausing thread. */
public final class FakeClock implements Clock {
  private record Due(long millis, Runnable task) {}

  private static final long LONGEST_TEST_MILLIS = Duration.ofDays(2).toMillis();

  private final Queue<Due> tasks = new PriorityQueue<>(Comparator.comparingLong(Due::millis));
  private long now;

  @Override
  public long millis() {
    return now;
  }

  @Override
  public void pause(long millis, StopSignal cancel) {
    long end = now + millis;
    assertThat(end).as("the time of a loop that should have ended").isLessThan(LONGEST_TEST_MILLIS);
    while (!cancel.isRaised() && !tasks.isEmpty() && tasks.peek().millis <= end) {
      Due due = tasks.remove();
      now = Math.max(now, due.millis);
      due.task.run();
    }
    now = cancel.isRaised() ? now : Math.max(now, end);
  }

  public void pass(Duration time) {
    pause(time.toMillis(), new StopSignal());
  }

  @Override
  public void later(long millis, Runnable task) {
    tasks.add(new Due(now + millis, task));
  }

  public boolean hasTasks() {
    return !tasks.isEmpty();
  }
}
