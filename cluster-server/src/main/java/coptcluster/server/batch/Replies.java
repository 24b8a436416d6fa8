package coptcluster.server.batch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Peer;
import java.util.Queue;

/** Sends answers from a thread that may block, no faster than the other side reads them. */
final class Replies {
  private static final int MAX_UNDER_WAY = 8;

  private final Peer peer;

  @GuardedBy("this")
  private int underWay;

  @GuardedBy("this")
  private boolean closed;

  Replies(Peer peer) {
    this.peer = peer;
  }

  synchronized void send(Wire.Frame.Builder frame) {
    while (underWay >= MAX_UNDER_WAY || !peer.isWritable()) {
      pause(1_000);
    }
    underWay++;
    Wire.Frame built = frame.build();
    peer.execute(
        () -> {
          peer.send(built);
          sent();
        });
  }

  private synchronized void sent() {
    underWay--;
    notifyAll();
  }

  /** Waits for a while, or until {@link #wake}. Throws once the connection is gone. */
  @SuppressWarnings("WaitNotInLoop") // Every caller loops.
  synchronized void pause(long millis) {
    try {
      if (!closed) {
        wait(millis);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      closed = true;
    }
    if (closed) {
      throw new Refusal(ErrorCode.CONNECTION_LOST, "the client has gone");
    }
  }

  /** The next element of a queue whose producer calls {@link #wake}. */
  synchronized <T> T take(Queue<T> queue) {
    while (queue.isEmpty()) {
      pause(60_000);
    }
    return queue.remove();
  }

  synchronized void wake() {
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
