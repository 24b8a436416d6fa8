package coptcluster.server.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The daemon's handlers for compressed frames, on a channel with no socket and a fake clock. */
class CompressionTest {
  private final FrameCodec codec = new FrameCodec();
  private final EmbeddedChannel channel = new EmbeddedChannel(codec);
  private final Peer peer =
      new Peer(
          channel, new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "", ""));
  private final Queue<Runnable> compressions = new ArrayDeque<>();
  private long nanos;

  @AfterEach
  void close() {
    channel.finishAndReleaseAll();
  }

  private static Wire.Frame zeros(long id) {
    return Messages.frame(id)
        .setData(
            Wire.Data.newBuilder().setData(ByteString.copyFrom(new byte[Protocol.CHUNK_BYTES])))
        .build();
  }

  private static ByteBuf deflated(long id) {
    return FrameCodec.encodeDeflated(DeflatedFrames.deflate(zeros(id)).orElseThrow());
  }

  private void logIn() {
    codec.allowFullFrames();
    Compression.install(channel.pipeline());
    channel.pipeline().replace("deflater", "", new FrameDeflater(compressions::add, () -> nanos));
  }

  private List<Long> arrived() {
    return channel.inboundMessages().stream()
        .map(frame -> ((Wire.Frame) frame).getRequestId())
        .toList();
  }

  @Test
  void nothingIsInflatedBeforeTheLoginOrWithoutTheCapability() {
    assertThatThrownBy(() -> channel.writeInbound(deflated(1)))
        .hasCauseInstanceOf(Refusal.class)
        .hasMessageContaining("over the limit of 4096");
    assertThat(arrived()).isEmpty();
  }

  @Test
  void oneReadIsInflatedOverSeveralTurnsAndInOrder() {
    logIn();
    ByteBuf read = Unpooled.buffer();
    IntStream.rangeClosed(1, 10).forEach(id -> read.writeBytes(deflated(id)));
    byte[] plain = Messages.done(11).toByteArray();
    List<List<Long>> afterOneTurn = new ArrayList<>();
    // From inside the loop, since this channel would otherwise run the next turn at once.
    channel
        .eventLoop()
        .execute(
            () -> {
              channel.pipeline().fireChannelRead(read.writeInt(plain.length).writeBytes(plain));
              afterOneTurn.add(channel.config().isAutoRead() ? List.of() : arrived());
            });
    channel.runPendingTasks();
    channel.runPendingTasks();
    assertThat(afterOneTurn).containsExactly(List.of(1L, 2L, 3L, 4L));
    assertThat(arrived()).hasSize(11).isSorted();
    assertThat(channel.config().isAutoRead()).isTrue();
  }

  @Test
  void nothingIsInflatedOrReadWhileTheConversationHoldsItsClientBack() {
    logIn();
    peer.setReading(false);
    channel.writeInbound(deflated(1), deflated(2));
    assertThat(arrived()).isEmpty();
    assertThat(channel.config().isAutoRead()).isFalse();

    peer.setReading(true);
    channel.runPendingTasks();
    assertThat(channel.inboundMessages()).containsExactly(zeros(1), zeros(2));
    assertThat(channel.config().isAutoRead()).isTrue();
  }

  @Test
  void aDamagedFrameIsAProtocolErrorAndNothingFollowsIt() {
    logIn();
    ByteBuf damaged = deflated(2);
    damaged.setInt(damaged.writerIndex() - Integer.BYTES, 0);
    assertThatThrownBy(() -> channel.writeInbound(deflated(1), damaged, deflated(3)))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.PROTOCOL))
        .hasMessage("a compressed frame is damaged");
    assertThat(arrived()).containsExactly(1L);
  }

  @Test
  void afterASlowWriteFramesAreCompressedOffTheLoopAndKeepTheirOrder() throws IOException {
    logIn();
    sendTaking(20_000_000);
    peer.send(zeros(2));
    peer.send(Messages.done(3));
    assertThat(channel.outboundMessages()).hasSize(1);
    assertThat(peer.isWritable()).isFalse();

    compressions.remove().run();
    channel.runPendingTasks();
    assertThat(peer.isWritable()).isTrue();
    assertSent(zeros(1), false);
    assertSent(zeros(2), true);
    assertSent(Messages.done(3), false);
  }

  @Test
  void afterAQuickWriteTheyStayPlain() throws IOException {
    logIn();
    sendTaking(1_000_000);
    peer.send(zeros(2));
    assertSent(zeros(1), false);
    assertSent(zeros(2), false);
  }

  private void sendTaking(long waitNanos) {
    peer.write(zeros(1));
    nanos += waitNanos;
    peer.flush();
  }

  private void assertSent(Wire.Frame frame, boolean compressed) throws IOException {
    ByteBuf bytes = channel.readOutbound();
    assertThat(bytes.getByte(0) < 0).isEqualTo(compressed);
    try (DataInputStream stream = new DataInputStream(new ByteBufInputStream(bytes, true))) {
      assertThat(Wire.Frame.parseFrom(FrameStreams.readInflating(stream))).isEqualTo(frame);
    }
  }

  @Test
  void itIsOfferedOnlyToAnotherMachineThatNamesIt() {
    assertThat(Compression.suits(from("192.0.2.2"), Set.of("callbacks", "deflate"))).isTrue();
    assertThat(Compression.suits(from("192.0.2.2"), Set.of("callbacks"))).isFalse();
    assertThat(Compression.suits(from("192.0.2.1"), Set.of("deflate"))).isFalse();
    assertThat(Compression.suits(from("127.0.0.1"), Set.of("deflate"))).isFalse();
  }

  private static EmbeddedChannel from(String address) {
    return new EmbeddedChannel() {
      @Override
      protected SocketAddress localAddress0() {
        return new InetSocketAddress("192.0.2.1", 1);
      }

      @Override
      protected SocketAddress remoteAddress0() {
        return new InetSocketAddress(address, 1);
      }
    };
  }
}
