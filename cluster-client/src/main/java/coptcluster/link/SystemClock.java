package coptcluster.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import java.util.concurrent.CompletableFuture;

/** Real time. */
public final class SystemClock implements Clock {
  public static final Clock INSTANCE = new SystemClock();

  private SystemClock() {}

  @Override
  public long millis() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }

  @Override
  public void pause(long millis, StopSignal cancel) {
    try {
      cancel.await(millis);
    } catch (InterruptedException e) {
      cancel.raise(StopReason.CLIENT);
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void later(long millis, Runnable task) {
    CompletableFuture.delayedExecutor(millis, MILLISECONDS, SocketLink.BACKGROUND).execute(task);
  }
}
