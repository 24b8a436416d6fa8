package coptcluster.server.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.link.ServerLink;
import coptcluster.protocol.Wire;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.local.LocalAddress;
import io.netty.channel.local.LocalChannel;
import io.netty.channel.local.LocalIoHandler;
import io.netty.channel.local.LocalServerChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.concurrent.Executor;

/**
 * Connections from the daemon to itself, which stay inside the process. They need no name that
 * resolves, no certificate and no login, so they work however the real port is set up.
 */
public final class InnerPort implements AutoCloseable {
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("inner", true), LocalIoHandler.newFactory());
  private final SocketAddress address;
  private final Executor background;

  public InnerPort(Wire.Role role, Listener.Services services, Executor background) {
    this.background = background;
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
                            new InnerLink.FarEnd(),
                            new ConversationHandler(peer, services.converse(peer)));
                  }
                })
            .bind(LocalAddress.ANY)
            .syncUninterruptibly()
            .channel()
            .localAddress();
  }

  public ServerLink connect() throws IOException {
    InnerLink link = new InnerLink(background);
    ChannelFuture connected =
        new Bootstrap()
            .group(loop)
            .channel(LocalChannel.class)
            .handler(link.nearEnd())
            .connect(address)
            .awaitUninterruptibly();
    if (!connected.isSuccess()) {
      throw new ConnectException("the server is shutting down");
    }
    return link;
  }

  @Override
  public void close() {
    var unused = loop.shutdownGracefully(0, 1, SECONDS);
  }
}
