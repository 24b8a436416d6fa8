package coptcluster.server.network;

import static java.util.Objects.requireNonNull;

import coptcluster.link.ServerLink;
import coptcluster.protocol.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A link through the {@link InnerPort}. It adds the flow control that Netty's local channels lack.
 */
final class InnerLink extends ServerLink {
  /** A local channel queues without limit, so a sender waits beyond this many frames. */
  private static final int MAX_UNDER_WAY = 4;

  private record Parcel(Wire.Frame frame, InnerLink sender) {}

  private final Semaphore room = new Semaphore(MAX_UNDER_WAY);
  private volatile @Nullable Channel channel;
  private volatile @Nullable Channel farEnd;
  private volatile boolean throttled;

  InnerLink(Executor background) {
    super(background);
  }

  /** The first handler of the side that serves a link. */
  static final class FarEnd extends SimpleChannelInboundHandler<Parcel> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, Parcel parcel) {
      parcel.sender.farEnd = context.channel();
      parcel.sender.room.release();
      context.fireChannelRead(parcel.frame);
    }
  }

  /** The handler of this link's own channel. */
  ChannelHandler nearEnd() {
    return new SimpleChannelInboundHandler<Wire.Frame>() {
      @Override
      public void handlerAdded(ChannelHandlerContext context) {
        channel = context.channel();
      }

      @Override
      protected void channelRead0(ChannelHandlerContext context, Wire.Frame frame) {
        receive(frame);
        throttle();
      }

      @Override
      public void channelInactive(ChannelHandlerContext context) {
        lose(new ClosedChannelException());
      }
    };
  }

  /** A local channel never fills up, so the far end is told when it would have. */
  private void throttle() {
    // Set before the count is read, so that a reader who makes room meanwhile calls this again.
    throttled = true;
    boolean full = isFull();
    throttled = full;
    ChannelOutboundBuffer unsent = requireNonNull(farEnd).unsafe().outboundBuffer();
    if (unsent != null) {
      unsent.setUserDefinedWritability(1, !full);
    }
  }

  @Override
  protected void onRoom() {
    try {
      if (throttled) {
        requireNonNull(channel).eventLoop().execute(this::throttle);
      }
    } catch (RejectedExecutionException e) {
      // The port is closed, and the link with it.
    }
  }

  @Override
  protected void transmit(Wire.Frame frame, boolean flush) {
    room.acquireUninterruptibly();
    var unused = requireNonNull(channel).writeAndFlush(new Parcel(frame, this));
  }

  @Override
  protected void disconnect(IOException cause) {
    room.release(Integer.MAX_VALUE / 2);
    var unused = requireNonNull(channel).close();
  }
}
