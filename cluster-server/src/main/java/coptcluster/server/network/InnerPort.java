package coptcluster.server.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.link.Dismissed;
import coptcluster.link.Exchange;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.local.LocalAddress;
import io.netty.channel.local.LocalChannel;
import io.netty.channel.local.LocalIoHandler;
import io.netty.channel.local.LocalServerChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Connections from the daemon to itself, which stay inside the process. They need no name that
 * resolves, no certificate and no login, so they work however the real port is set up.
 */
public final class InnerPort implements AutoCloseable {
  /** Netty's local channels queue without limit, so a sender waits beyond this many frames. */
  private static final int MAX_UNREAD = 4;

  private record Parcel(Wire.Frame frame, InnerLine sender) {}

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("inner", true), LocalIoHandler.newFactory());
  private final SocketAddress address;

  public InnerPort(Wire.Role role, Listener.Services services) {
    Caller self = new Caller(role, InetAddress.getLoopbackAddress(), "", "");
    address =
        new ServerBootstrap()
            .group(loop)
            .channel(LocalServerChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    Peer peer = new Peer(channel, self);
                    channel
                        .pipeline()
                        .addLast(
                            new Unpacker(), new ConversationHandler(peer, services.converse(peer)));
                  }
                })
            .bind(LocalAddress.ANY)
            .syncUninterruptibly()
            .channel()
            .localAddress();
  }

  public FrameLine connect() throws IOException {
    InnerLine line = new InnerLine();
    ChannelFuture connected =
        new Bootstrap()
            .group(loop)
            .channel(LocalChannel.class)
            .handler(line)
            .connect(address)
            .awaitUninterruptibly();
    if (!connected.isSuccess()) {
      throw new IOException("the server is shutting down", connected.cause());
    }
    line.channel = connected.channel();
    return line;
  }

  @Override
  public void close() {
    var unused = loop.shutdownGracefully(0, 1, SECONDS);
  }

  private static final class Unpacker extends SimpleChannelInboundHandler<Parcel> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, Parcel parcel) {
      parcel.sender.farEnd = context.channel();
      parcel.sender.room.release();
      context.fireChannelRead(parcel.frame);
    }
  }

  private static final class InnerLine extends SimpleChannelInboundHandler<Wire.Frame>
      implements FrameLine {
    private final Semaphore room = new Semaphore(MAX_UNREAD);
    private final Exchange answers = new Exchange(() -> {});
    private volatile @Nullable Channel channel;
    private volatile @Nullable Channel farEnd;
    private final AtomicLong requestId = new AtomicLong();

    @Override
    protected void channelRead0(ChannelHandlerContext context, Wire.Frame frame) {
      if (frame.getRequestId() == 0 && frame.hasFailure()) {
        answers.deliver(new Dismissed(Messages.fromWire(frame.getFailure())));
      } else if (frame.getRequestId() == requestId.get()) {
        answers.deliver(frame);
        throttle();
      }
    }

    /** A local channel never fills up, so the far end is told when it would have. */
    private void throttle() {
      ChannelOutboundBuffer unsent = requireNonNull(farEnd).unsafe().outboundBuffer();
      if (unsent != null) {
        unsent.setUserDefinedWritability(1, answers.unread() < MAX_UNREAD_ANSWERS);
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      room.release(Integer.MAX_VALUE / 2);
      answers.deliver(new ClosedChannelException());
    }

    @Override
    public void ask(Wire.Frame.Builder request) throws IOException {
      send(request.setRequestId(requestId.incrementAndGet()));
    }

    @Override
    public void send(Wire.Frame.Builder frame) throws IOException {
      Channel open = requireNonNull(channel);
      if (!open.isActive()) {
        throw new ClosedChannelException();
      }
      room.acquireUninterruptibly();
      var unused = open.writeAndFlush(new Parcel(frame.build(), this));
    }

    @Override
    public Wire.Frame next() throws IOException {
      try {
        return answers.next();
      } finally {
        // The queue cannot run empty without passing this length.
        if (answers.unread() == MAX_UNREAD_ANSWERS / 2) {
          throttleLater();
        }
      }
    }

    private void throttleLater() {
      try {
        requireNonNull(channel).eventLoop().execute(this::throttle);
      } catch (RejectedExecutionException e) {
        // The port is closed, and the line with it.
      }
    }

    @Override
    public void close() {
      var unused = requireNonNull(channel).close();
    }
  }
}
