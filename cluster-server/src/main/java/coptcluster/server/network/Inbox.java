package coptcluster.server.network;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a client's steps one at a time and in order. A step that cannot block runs on the caller's
 * thread when nothing is ahead of it, which spares a small solve two changes of thread.
 */
public final class Inbox {
  /** The client is held back beyond this many steps, each of which may hold a frame. */
  private static final int MAX_WAITING = 8;

  private final Executor blocking;
  private final Consumer<Boolean> setReading;

  @GuardedBy("this")
  private final Queue<Runnable> waiting = new ArrayDeque<>();

  @GuardedBy("this")
  private boolean busy;

  @GuardedBy("this")
  private boolean heldBack;

  public Inbox(Executor blocking, Consumer<Boolean> setReading) {
    this.blocking = blocking;
    this.setReading = setReading;
  }

  /** {@code mayBlock} is asked only when no other step runs, so it may read what steps write. */
  public void submit(BooleanSupplier mayBlock, Runnable step) {
    synchronized (this) {
      if (busy || mayBlock.getAsBoolean()) {
        waiting.add(step);
        if (waiting.size() >= MAX_WAITING) {
          heldBack = true;
          setReading.accept(false);
        }
        if (!busy) {
          busy = true;
          blocking.execute(this::drain);
        }
        return;
      }
      busy = true;
    }
    try {
      step.run();
    } finally {
      handOn();
    }
  }

  private synchronized void handOn() {
    busy = !waiting.isEmpty();
    if (busy) {
      blocking.execute(this::drain);
    }
  }

  private void drain() {
    try {
      for (Runnable step = next(); step != null; step = next()) {
        step.run();
      }
    } finally {
      handOn();
    }
  }

  private synchronized @Nullable Runnable next() {
    if (heldBack && waiting.size() <= MAX_WAITING / 2) {
      heldBack = false;
      setReading.accept(true);
    }
    return waiting.poll();
  }
}
