package coptcluster.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The answers to one request, in order. */
public final class Exchange implements AutoCloseable {
  private static final Object WAKE_UP = new Object();

  private final BlockingQueue<Object> arrivals = new LinkedBlockingQueue<>();
  private final Backlog backlog = new Backlog(arrivals);
  private final Runnable onClose;
  private volatile int maxUnread = Integer.MAX_VALUE;

  public Exchange(Runnable onClose) {
    this.onClose = onClose;
  }

  public void deliver(Object frameOrFailure) {
    backlog.add(frameOrFailure);
  }

  /**
   * Holds the link, and so the server, back while this many answers are unread. It is for a link
   * with no other request, since theirs wait too.
   */
  public synchronized void limitUnread(int answers) {
    maxUnread = answers;
    notifyAll();
  }

  public int unread() {
    return arrivals.size();
  }

  /** For the link's thread, before it reads on. */
  void awaitRoom() throws InterruptedIOException {
    if (unread() < maxUnread) {
      return;
    }
    synchronized (this) {
      try {
        while (unread() >= maxUnread) {
          wait();
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
    }
  }

  /** Makes a {@link #poll} return early, from any thread. */
  public void wake() {
    arrivals.add(WAKE_UP);
  }

  /**
   * The next answer, or null after the time or a {@link #wake}.
   *
   * @throws Refusal if the answer is a failure
   * @throws IOException if the link is lost
   */
  public Wire.@Nullable Frame poll(long nanos) throws IOException, InterruptedException {
    Object arrival = arrivals.poll(nanos, NANOSECONDS);
    backlog.taken(arrival);
    if (maxUnread < Integer.MAX_VALUE) {
      synchronized (this) {
        notifyAll();
      }
    }
    if (arrival instanceof IOException lost) {
      throw lost;
    } else if (!(arrival instanceof Wire.Frame frame)) {
      return null;
    } else if (frame.hasFailure()) {
      throw Messages.fromWire(frame.getFailure());
    } else {
      return frame;
    }
  }

  /** Waits for the next answer, through interrupts: the link's silence limit bounds the wait. */
  public Wire.Frame next() throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          Wire.Frame frame = poll(Long.MAX_VALUE);
          if (frame != null) {
            return frame;
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() {
    onClose.run();
    limitUnread(Integer.MAX_VALUE);
  }
}
