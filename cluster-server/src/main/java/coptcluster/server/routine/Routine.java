package coptcluster.server.routine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a step until it is closed, whatever the step throws. An executor on its own would drop
 * the step for good at the first {@link OutOfMemoryError}, and say nothing.
 */
public final class Routine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Routine.class);

  private final String name;
  private final Runnable step;
  private final Runnable afterClose;
  private final Future<?> repetition;
  private volatile boolean closed;

  private Routine(
      ScheduledExecutorService thread,
      String name,
      Duration firstPause,
      Duration pause,
      Runnable step,
      Runnable afterClose) {
    this.name = name;
    this.step = step;
    this.afterClose = afterClose;
    repetition =
        thread.scheduleWithFixedDelay(
            this::run, firstPause.toNanos(), pause.toNanos(), NANOSECONDS);
  }

  /** Runs the step on a new thread of this name. */
  public static Routine start(String name, Duration firstPause, Duration pause, Runnable step) {
    ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory(name, true));
    return new Routine(thread, name, firstPause, pause, step, thread::shutdown);
  }

  /** Runs the step on a thread that has other work too, and that the caller shuts down. */
  public static Routine startOn(
      ScheduledExecutorService thread, String name, Duration pause, Runnable step) {
    return new Routine(thread, name, pause, pause, step, () -> {});
  }

  private void run() {
    try {
      step.run();
    } catch (RuntimeException | Error failure) {
      try {
        if (!closed) {
          LOG.error("internal error in the routine '{}': {}", name, failure.toString(), failure);
        }
      } catch (OutOfMemoryError e) {
        // The log line needs memory too, and the next step matters more.
      }
    }
  }

  /** A step under way is left to finish, or to end with the process. */
  @Override
  public void close() {
    closed = true;
    repetition.cancel(false);
    afterClose.run();
  }
}
