package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.link.Connector;
import coptcluster.link.Dismissed;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.network.FrameLine;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/** The session in which one attempt of a batch job runs, over as many connections as it takes. */
final class BatchSession implements AutoCloseable {
  /** How long a node that does not answer may still be solving, before the job starts again. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final long RETRY_MILLIS = 200;

  private final NodeLines lines;
  private final String node;
  private final Wire.SessionOpened opened;
  private final Executor blocking;
  private volatile FrameLine line;
  private boolean lost;

  private BatchSession(
      NodeLines lines, String node, FrameLine line, Wire.SessionOpened opened, Executor blocking) {
    this.lines = lines;
    this.node = node;
    this.line = line;
    this.opened = opened;
    this.blocking = blocking;
  }

  /** The ticket alone tells the node whose job it is, and what it needs. */
  static BatchSession claim(NodeLines lines, String node, String ticket, Executor blocking)
      throws IOException {
    FrameLine line = lines.connect(node);
    return new BatchSession(
        lines,
        node,
        line,
        open(
            line,
            Messages.frame(0).setOpenSession(Wire.OpenSession.newBuilder().setTicket(ticket))),
        blocking);
  }

  private static Wire.SessionOpened open(FrameLine line, Wire.Frame.Builder request)
      throws IOException {
    try {
      line.ask(request);
      return line.next().getSessionOpened();
    } catch (IOException | RuntimeException e) {
      line.close();
      throw e;
    }
  }

  Wire.SessionOpened opened() {
    return opened;
  }

  FrameLine line() {
    return line;
  }

  /** Sends a frame without blocking. If the line is lost, whoever reads it finds out. */
  void post(Wire.Frame.Builder frame) {
    FrameLine current = line;
    blocking.execute(
        () -> {
          try {
            current.send(frame);
          } catch (IOException e) {
            current.close();
          }
        });
  }

  /** Takes the session over on a new connection, or throws why the old one was lost. */
  void resume(IOException loss) throws IOException {
    lost = true;
    line.close();
    if (loss instanceof Dismissed dismissed) {
      throw dismissed.reason();
    }
    Wire.ResumeSession.Builder request =
        Wire.ResumeSession.newBuilder()
            .setSessionId(opened.getSessionId())
            .setResumeSecret(opened.getResumeSecret());
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (lost) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(RETRY_MILLIS));
      try {
        FrameLine next = lines.connect(node);
        open(next, Messages.frame(0).setResumeSession(request));
        line = next;
        lost = false;
      } catch (IOException e) {
        if (Connector.isRefusedPort(e) || System.nanoTime() - deadline > 0) {
          throw loss;
        }
      } catch (Refusal refusal) {
        throw loss;
      }
    }
  }

  /** Gives the token back. */
  @Override
  public void close() {
    try (FrameLine last = line) {
      if (!lost) {
        last.ask(Messages.frame(0).setCloseSession(Wire.CloseSession.getDefaultInstance()));
        while (!last.next().hasDone()) {
          // Events of a job that was abandoned.
        }
      }
    } catch (IOException | Refusal e) {
      // A node frees the token of a session that has lost its connection by itself.
    }
  }
}
