package coptcluster.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * One live connection. Its thread sorts answers by request and answers heartbeats. Once it is lost,
 * every call throws {@link IOException}.
 */
public final class ServerLink implements AutoCloseable {
  /**
   * For each link's reader, since a new thread would cost a short session more than its socket, and
   * for writes from threads that must not block on a stalled socket.
   */
  public static final Executor BACKGROUND = Executors.newCachedThreadPool(ServerLink::daemonThread);

  private final FrameSocket frames;
  private final long heartbeatNanos;
  private final Map<Long, Exchange> exchanges = new ConcurrentHashMap<>();
  private final Queue<Wire.Frame> deferred = new ConcurrentLinkedQueue<>();
  private final AtomicLong roundTrips = new AtomicLong();
  private final AtomicLong bytesSent = new AtomicLong();
  private final AtomicBoolean heartbeatUnderWay = new AtomicBoolean();
  private final CompletableFuture<IOException> lost = new CompletableFuture<>();
  private final CompletableFuture<String> revoked = new CompletableFuture<>();

  private ServerLink(FrameSocket frames, Wire.Welcome welcome) {
    this.frames = frames;
    this.heartbeatNanos = MILLISECONDS.toNanos(welcome.getHeartbeatMillis());
  }

  static ServerLink start(FrameSocket frames, Wire.Welcome welcome) {
    ServerLink link = new ServerLink(frames, welcome);
    BACKGROUND.execute(link::readUntilLost);
    return link;
  }

  private static Thread daemonThread(Runnable task) {
    Thread thread = new Thread(task, "coptcluster-link");
    thread.setDaemon(true);
    return thread;
  }

  /** Sends a request. The caller closes the exchange when it has the answers that it wants. */
  public Exchange ask(Wire.Frame.Builder request) throws IOException {
    long id = roundTrips.incrementAndGet();
    Exchange exchange = new Exchange(() -> exchanges.remove(id));
    exchanges.put(id, exchange);
    transmit(request.setRequestId(id).build(), true);
    return exchange;
  }

  /** Sends a frame that has no answer of its own, now. */
  public void write(Wire.Frame.Builder frame) throws IOException {
    transmit(frame.build(), true);
  }

  /** Sends a frame that has no answer, at the latest together with the next request. */
  public void enqueue(Wire.Frame.Builder frame) throws IOException {
    transmit(frame.build(), false);
  }

  /** Sends a frame that has no answer, without blocking. A failure shows as the link's loss. */
  public void post(Wire.Frame.Builder frame) {
    BACKGROUND.execute(() -> writeOrLose(frame.build()));
  }

  /** Like {@link #post}, but in order, and it may block. */
  public void send(Wire.Frame.Builder frame) {
    writeOrLose(frame.build());
  }

  /** Leaves a frame that has no answer to go with the next request or heartbeat. Never blocks. */
  public void defer(Wire.Frame.Builder frame) {
    deferred.add(frame.build());
  }

  public InetAddress localAddress() {
    return frames.localAddress();
  }

  private void transmit(Wire.Frame frame, boolean flush) throws IOException {
    bytesSent.addAndGet(Protocol.LENGTH_BYTES + frame.getSerializedSize());
    if (frame.getSerializedSize() > Protocol.MAX_FRAME_BYTES) {
      throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "the request is larger than a frame's 1 MB");
    }
    try {
      enqueueDeferred();
      if (!isLost() && flush) {
        frames.write(frame);
      } else if (!isLost()) {
        frames.enqueue(frame);
      }
    } catch (IOException e) {
      lose(e);
    }
    if (isLost()) {
      throw lost.join();
    }
  }

  private void writeOrLose(Wire.Frame frame) {
    try {
      enqueueDeferred();
      frames.write(frame);
    } catch (IOException e) {
      lose(e);
    }
  }

  private void enqueueDeferred() throws IOException {
    for (Wire.Frame frame = deferred.poll(); frame != null; frame = deferred.poll()) {
      frames.enqueue(frame);
    }
  }

  private void readUntilLost() {
    long lastHeartbeat = System.nanoTime();
    try {
      while (true) {
        Wire.Frame frame = frames.read();
        Exchange exchange = exchanges.get(frame.getRequestId());
        if (exchange != null) {
          exchange.deliver(frame);
          exchange.awaitRoom();
        } else if (frame.getRequestId() == 0 && frame.hasFailure()) {
          throw new Dismissed(Messages.fromWire(frame.getFailure()));
        } else if (frame.hasSessionRevoked()) {
          revoked.complete(frame.getSessionRevoked().getMessage());
        }
        // The server is never quiet for longer than a heartbeat, so its frames can serve as a
        // clock.
        if (System.nanoTime() - lastHeartbeat >= heartbeatNanos / 2
            && !heartbeatUnderWay.getAndSet(true)) {
          lastHeartbeat = System.nanoTime();
          BACKGROUND.execute(
              () -> {
                writeOrLose(Messages.HEARTBEAT);
                heartbeatUnderWay.set(false);
              });
        }
      }
    } catch (IOException e) {
      lose(e);
    } finally {
      // Running out of memory here must not leave callers waiting for good.
      lose(new IOException("the client could not take what the server sent"));
    }
  }

  private void lose(IOException cause) {
    if (lost.complete(cause)) {
      frames.close();
      for (Exchange exchange : exchanges.values()) {
        exchange.deliver(cause);
      }
    }
  }

  /** Drops a link whose session is known to be over, so that nobody tries to resume it. */
  public void dismiss(Refusal reason) {
    lose(new Dismissed(reason));
  }

  public boolean isLost() {
    return lost.isDone();
  }

  /** The server's reason, if it was the server that ended this link and it said why. */
  public Optional<Refusal> dismissal() {
    return isLost() && lost.join() instanceof Dismissed dismissed
        ? Optional.of(dismissed.reason())
        : Optional.empty();
  }

  public void whenLost(Runnable action) {
    var unused = lost.thenRun(action);
  }

  /** Passes on the server's message once an administrator has ended this link's session. */
  public void whenRevoked(Consumer<String> action) {
    var unused = revoked.thenAccept(action);
  }

  public Traffic traffic() {
    return new Traffic(roundTrips.get(), bytesSent.get());
  }

  @Override
  public void close() {
    lose(new IOException("the connection was closed"));
  }
}
