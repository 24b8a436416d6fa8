package coptcluster.client;

import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A solve that runs on a thread of its own, from {@link Model#solveAsync}. Safe for many threads.
 * Once it is done, the results are read from the model.
 */
public final class AsyncSolve {
  private final StopSignal stop;
  private final FutureTask<Boolean> task;

  private AsyncSolve(StopSignal stop, Runnable solve) {
    this.stop = stop;
    this.task = new FutureTask<>(solve, true);
  }

  static AsyncSolve start(StopSignal stop, Runnable solve) {
    AsyncSolve started = new AsyncSolve(stop, solve);
    Thread thread = new Thread(started.task, "coptcluster-solve");
    thread.setDaemon(true);
    thread.start();
    return started;
  }

  /** Asks this solve to stop, and returns at once. The best solution so far is kept. */
  public void cancel() {
    stop.raise(StopReason.CLIENT);
  }

  public boolean isDone() {
    return task.isDone();
  }

  /** Waits for the end, and throws what {@link Model#solve} would have thrown. */
  public void await() throws CoptException, InterruptedException {
    await(ChronoUnit.FOREVER.getDuration());
  }

  /** Like {@link #await()}, but returns false if the solve is still running after this time. */
  public boolean await(Duration timeout) throws CoptException, InterruptedException {
    try {
      return task.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        return Calls.get(
            () -> {
              throw failure;
            });
      }
      throw (Error) Objects.requireNonNull(e.getCause());
    }
  }
}
