package coptcluster.server.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.config.MainSettings;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's port. It is bound first, so that its number is known, and opened when all is ready.
 */
public final class Listener implements AutoCloseable {
  /** Gives a connection what serves its role, or throws the {@link Refusal} that ends it. */
  @FunctionalInterface
  public interface Services {
    Conversation converse(Peer peer);
  }

  private static final int MAX_EVENT_LOOPS = 4;

  private final MainSettings settings;
  private final Wire.Welcome welcome;
  private final EventLoopGroup loops;
  private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
  private final Channel port;
  private volatile @Nullable Gate gate;
  private volatile @Nullable Services services;

  public Listener(MainSettings settings) {
    this.settings = settings;
    int silenceMillis = Math.toIntExact(settings.leaseTime().toMillis());
    welcome =
        Wire.Welcome.newBuilder()
            .setVersion(Protocol.VERSION)
            .setServerVersion(Protocol.productVersion())
            .addCapabilities(Protocol.CALLBACKS)
            .addCapabilities(Protocol.SPARE_TOKENS)
            .setSilenceMillis(silenceMillis)
            .setHeartbeatMillis(silenceMillis / ConversationHandler.HEARTBEATS_PER_LEASE)
            .build();
    InetSocketAddress address =
        settings.bind().isEmpty()
            ? new InetSocketAddress(settings.port())
            : new InetSocketAddress(settings.bind(), settings.port());
    if (address.isUnresolved()) {
      throw new Refusal(
          ErrorCode.CONFIGURATION,
          "[Main] Bind = " + settings.bind() + " is no address or known host name");
    }
    int threads = Math.min(MAX_EVENT_LOOPS, Runtime.getRuntime().availableProcessors());
    loops =
        new MultiThreadIoEventLoopGroup(
            threads, new DefaultThreadFactory("network", true), NioIoHandler.newFactory());
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(
                ChannelOption.WRITE_BUFFER_WATER_MARK,
                new WriteBufferWaterMark(Protocol.CHUNK_BYTES, 4 * Protocol.CHUNK_BYTES))
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopLoops();
      throw new Refusal(
          ErrorCode.CONFIGURATION,
          "cannot listen on port "
              + settings.port()
              + (settings.bind().isEmpty() ? "" : " of " + settings.bind())
              + ": "
              + bound.cause().getMessage()
              + "\nstop the program that uses the port, or change [Main] Port or Bind in cls.ini");
    }
    port = bound.channel();
  }

  private void accept(Channel channel) {
    connections.add(channel);
    Services ready = requireNonNull(services);
    boolean full = connections.size() > settings.maxConnections();
    requireNonNull(gate).tls().ifPresent(tls -> tls.install(channel.pipeline()));
    channel
        .pipeline()
        .addLast(new FrameCodec(), new Handshake(requireNonNull(gate), ready, welcome));
    if (full) {
      Peer.dismiss(
          channel,
          new Refusal(
              ErrorCode.TOO_MANY_CONNECTIONS,
              "the server has its limit of "
                  + settings.maxConnections()
                  + " connections; try again later, or raise [Main] MaxConnections"));
    }
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) port.localAddress();
  }

  /** For connections that the daemon itself makes. */
  public EventLoopGroup loops() {
    return loops;
  }

  public void open(Gate guard, Services ready) {
    gate = guard;
    services = ready;
    port.config().setAutoRead(true);
  }

  public void stopAccepting() {
    port.close().awaitUninterruptibly();
  }

  @Override
  public void close() {
    stopAccepting();
    for (Channel connection : connections) {
      Peer.dismiss(connection, shuttingDown());
    }
    connections.newCloseFuture().awaitUninterruptibly(2, SECONDS);
    stopLoops();
  }

  public static Refusal shuttingDown() {
    return new Refusal(ErrorCode.SHUTTING_DOWN, "the server is shutting down");
  }

  private void stopLoops() {
    loops.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }
}
