package coptcluster.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SocketLinkTest {
  private ServerSocket port;
  private Socket near;
  private Socket far;
  private FrameSocket server;
  private SocketLink link;

  @BeforeEach
  void connect() throws IOException {
    port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    near = new Socket(port.getInetAddress(), port.getLocalPort());
    far = port.accept();
    server = new FrameSocket(far, far);
  }

  private void start() throws IOException {
    link =
        SocketLink.start(
            new FrameSocket(near, near),
            Wire.Welcome.newBuilder().setHeartbeatMillis(600_000).build());
  }

  @AfterEach
  void close() throws IOException {
    link.close();
    far.close();
    port.close();
  }

  @Test
  void aCompressedFrameIsTakenOnlyOnceTheServerHasOfferedThem() throws IOException {
    start();
    Wire.Frame zeros =
        Messages.frame(1)
            .setData(Wire.Data.newBuilder().setData(ByteString.copyFrom(new byte[8_000])))
            .build();
    byte[] packed = DeflatedFrames.deflate(zeros).orElseThrow();
    server.allowCompression();
    FrameStreams.writeDeflated(new DataOutputStream(near.getOutputStream()), packed);
    assertThat(server.read()).isEqualTo(zeros);

    try (Exchange exchange = link.ask(Messages.done(0).toBuilder())) {
      far.getOutputStream().write(new byte[] {(byte) 0x80, 0, 0, 9});
      assertThatThrownBy(exchange::next).hasMessageContaining("does not speak this protocol");
    }
  }

  @Test
  void aLinkWithALimitReadsOnOnlyWhenAnAnswerIsTaken() throws IOException {
    start();
    link.limitUnread(1);
    try (Exchange exchange = link.ask(Messages.done(0).toBuilder())) {
      long id = server.read().getRequestId();
      for (int place = 0; place < 1_000; place++) {
        server.write(
            Messages.frame(id).setQueued(Wire.Queued.newBuilder().setPlace(place)).build());
      }
      for (int place = 0; place < 1_000; place++) {
        assertThat(exchange.unread()).isLessThanOrEqualTo(1);
        assertThat(exchange.next().getQueued().getPlace()).isEqualTo(place);
      }
    }
  }

  @Test
  void aLinkThatIsGivenUpForSilenceIsReset() throws IOException {
    near.setSoTimeout(1);
    start();

    assertThatThrownBy(() -> far.getInputStream().read()).hasMessageContaining("reset");
  }

  @Test
  void anyOtherIsClosedInOrder() throws IOException {
    start();
    link.close();

    assertThat(far.getInputStream().read()).isEqualTo(-1);
  }
}
