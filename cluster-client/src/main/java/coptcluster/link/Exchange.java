package coptcluster.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The answers to one request, in order. */
public final class Exchange implements AutoCloseable {
  private static final Object WAKE_UP = new Object();

  private final BlockingQueue<Object> arrivals = new LinkedBlockingQueue<>();
  private final Backlog backlog = new Backlog(arrivals);
  private final Runnable onTaken;
  private final Runnable onClose;
  private volatile boolean answered;
  private volatile boolean heartbeat;
  private volatile boolean caughtUp;

  Exchange(Runnable onTaken, Runnable onClose) {
    this.onTaken = onTaken;
    this.onClose = onClose;
  }

  void deliver(Object frameOrFailure) {
    answered = true;
    backlog.add(frameOrFailure);
  }

  void noteHeartbeat() {
    heartbeat = true;
    caughtUp = answered;
  }

  /** Whether the server has said since the request that it lives and has nothing to send. */
  public boolean sawHeartbeat() {
    return heartbeat;
  }

  /**
   * Whether it has said so after its first answer, and so not just while the request was on its
   * way.
   */
  public boolean sawHeartbeatAfterAnswer() {
    return caughtUp;
  }

  int unread() {
    return arrivals.size();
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
    onTaken.run();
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
  }
}
