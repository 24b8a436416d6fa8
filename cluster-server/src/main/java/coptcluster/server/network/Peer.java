package coptcluster.server.network;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.logging.Audit;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.AttributeKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** One connection, past its handshake. Safe for any thread. */
public final class Peer {
  /** What may wait to be sent before the other side counts as not reading. */
  private static final long MAX_UNSENT_BYTES = 16 << 20;

  private static final int MAX_GATHERED_FLUSHES = 32;
  private static final long FAREWELL_MILLIS = 1_000;
  private static final AttributeKey<Boolean> DISMISSED = AttributeKey.valueOf("dismissed");

  private static final AttributeKey<Caller> CLAIMED = AttributeKey.valueOf("claimed");

  private final Channel channel;
  private final Caller caller;
  private final Set<String> capabilities;

  public Peer(Channel channel, Caller caller) {
    this(channel, caller, Set.of());
  }

  /** The {@code capabilities} are those that the other side has named in its Hello. */
  public Peer(Channel channel, Caller caller, Set<String> capabilities) {
    this.capabilities = capabilities;
    this.channel = channel;
    this.caller = caller;
  }

  public Caller caller() {
    return caller;
  }

  public boolean can(String capability) {
    return capabilities.contains(capability);
  }

  /** The same connection, on behalf of someone else, who has named no capability. */
  public Peer actingFor(Caller other) {
    return new Peer(channel, other);
  }

  /** Runs a task on the connection's event loop after a while. */
  public Future<?> schedule(Runnable task, long millis) {
    return channel.eventLoop().schedule(task, millis, MILLISECONDS);
  }

  /** Notes who a connection says it is, for the audit log. */
  static void identify(Channel channel, Caller claimed) {
    channel.attr(CLAIMED).set(claimed);
  }

  static String describe(Channel channel) {
    Caller claimed = channel.attr(CLAIMED).get();
    if (claimed != null) {
      return claimed.audited();
    }
    return channel.remoteAddress() instanceof InetSocketAddress remote
        ? remote.getAddress().getHostAddress()
        : "an unknown address";
  }

  /** This node's address on the connection. */
  public InetAddress localAddress() {
    return ((InetSocketAddress) channel.localAddress()).getAddress();
  }

  /** Sends a frame now. If it is a refusal, the audit log gets it too. */
  public void send(Wire.Frame frame) {
    if (frame.hasFailure()) {
      Audit.refusal(caller.audited(), Messages.fromWire(frame.getFailure()));
    }
    write(frame);
    flush();
  }

  /** Queues a frame for the next {@link #flush}. */
  public void write(Wire.Frame frame) {
    if (channel.isActive() && channel.bytesBeforeWritable() > MAX_UNSENT_BYTES) {
      close();
    } else {
      var unused = channel.write(frame);
    }
  }

  public void flush() {
    channel.flush();
  }

  /** From now on, frames that are sent at about the same time share a packet. */
  public void gatherFlushes() {
    channel.pipeline().addFirst(new FlushConsolidationHandler(MAX_GATHERED_FLUSHES, true));
  }

  public boolean isWritable() {
    return channel.isWritable();
  }

  /** Holds the other side back while its frames cannot be dealt with. */
  public void setReading(boolean reading) {
    FrameInflater inflater = channel.pipeline().get(FrameInflater.class);
    if (inflater == null) {
      channel.config().setAutoRead(reading);
    } else {
      inflater.setWanted(reading);
      execute(inflater::pass);
    }
  }

  /** Runs a task on the connection's event loop, unless the daemon has stopped that. */
  public void execute(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException e) {
      // The connection went with its event loop, so nothing is left to do for it.
    }
  }

  /** Like {@link #execute}, but at once if this is that event loop. */
  public void runOnLoop(Runnable task) {
    if (channel.eventLoop().inEventLoop()) {
      task.run();
    } else {
      execute(task);
    }
  }

  /** Says why, and closes. */
  public void dismiss(Refusal reason) {
    dismiss(channel, reason);
  }

  /**
   * Says why, and closes a moment later unless the other side does first. Closing with unread input
   * would reset the connection, and the reason could be lost with it.
   */
  public static void dismiss(Channel channel, Refusal reason) {
    if (channel.isActive() && channel.attr(DISMISSED).setIfAbsent(true) == null) {
      if (reason.code() != ErrorCode.SHUTTING_DOWN && reason.code() != ErrorCode.SESSION_ENDED) {
        Audit.refusal(describe(channel), reason);
      }
      var unusedWrite = channel.writeAndFlush(Messages.failure(0, reason));
      var unusedTimer =
          channel.eventLoop().schedule(() -> close(channel), FAREWELL_MILLIS, MILLISECONDS);
    }
  }

  /** Whether what still arrives is to be ignored. */
  public static boolean isDismissed(Channel channel) {
    return channel.hasAttr(DISMISSED);
  }

  public void close() {
    close(channel);
  }

  private static void close(Channel channel) {
    var unused = channel.close();
  }
}
