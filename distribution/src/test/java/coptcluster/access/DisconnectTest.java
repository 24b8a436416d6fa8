package coptcluster.access;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.ConversationHandler;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.FrameCodec;
import coptcluster.server.network.FrameHandler;
import coptcluster.server.network.Peer;
import coptcluster.server.network.ServerTls;
import coptcluster.settings.TlsSetup;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.DataOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real sockets on loopback, since only the system decides where a reset shows. */
class DisconnectTest {
  @TempDir Path folder;
  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final CompletableFuture<Peer> greeted = new CompletableFuture<>();
  private final CompletableFuture<Disconnect> ended = new CompletableFuture<>();

  @AfterEach
  void stop() {
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }

  private TlsSetup tls() throws Exception {
    new TestAuthority(folder, "ours").issue("node", TestAuthority.valid());
    return TlsSetup.load(
            Optional.of(folder.resolve("ours.crt")),
            Optional.of(folder.resolve("node.crt")),
            Optional.of(folder.resolve("node.key")))
        .orElseThrow();
  }

  /** Begins a conversation at the first frame, as the handshake does at its last. */
  private final class Greeter extends FrameHandler implements Conversation {
    @Override
    protected void onFrame(ChannelHandlerContext context, Wire.Frame frame) {
      Peer peer =
          new Peer(
              context.channel(),
              new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "", ""));
      ConversationHandler.takeOver(context, Wire.Welcome.getDefaultInstance(), peer, this);
      peer.execute(() -> greeted.complete(peer));
    }

    @Override
    public void onFrame(Wire.Frame frame) {}

    @Override
    public void onClosed(Disconnect how) {
      ended.complete(how);
    }
  }

  private int listen(Optional<TlsSetup> tls) {
    Channel port =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    tls.ifPresent(
                        setup ->
                            channel
                                .pipeline()
                                .addLast(new ServerTls(setup, false, Runnable::run).newHandler()));
                    channel.pipeline().addLast(new FrameCodec(), new Greeter());
                  }
                })
            .bind(InetAddress.getLoopbackAddress(), 0)
            .syncUninterruptibly()
            .channel();
    return ((InetSocketAddress) port.localAddress()).getPort();
  }

  @ParameterizedTest
  @CsvSource({
    "false, CLOSED, false", "false, RESET, false", "false, RESET, true",
    "true, CLOSED, false", "true, RESET, false", "true, RESET, true"
  })
  void aResetIsToldFromAnOrderlyClose(boolean encrypted, Disconnect how, boolean showsOnWrite)
      throws Exception {
    Optional<TlsSetup> tls = encrypted ? Optional.of(tls()) : Optional.empty();
    Socket wire = new Socket(InetAddress.getLoopbackAddress(), listen(tls));
    try (Socket client =
        encrypted
            ? tls.get()
                .context()
                .getSocketFactory()
                .createSocket(wire, "127.0.0.1", wire.getPort(), true)
            : wire) {
      FrameStreams.write(new DataOutputStream(client.getOutputStream()), Messages.HEARTBEAT);
      Peer peer = greeted.get(60, SECONDS);
      loop.submit(() -> peer.setReading(!showsOnWrite)).sync();

      if (how == Disconnect.RESET) {
        wire.setSoLinger(true, 0);
        wire.close();
      } else {
        client.shutdownOutput();
      }
      Program.eventually(
          "the end of the connection",
          () -> {
            if (showsOnWrite) {
              peer.send(Messages.HEARTBEAT);
            }
            return ended.isDone();
          });

      assertThat(ended).isCompletedWithValue(how);
    }
  }
}
