package coptcluster.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.packed.Payload;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.function.Predicate;

/** A client that sends whatever frames or bytes a test wants, and nothing by itself. */
public final class RawClient implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream input;
  private final DataOutputStream output;

  public RawClient(int port) throws IOException {
    this(port, InetAddress.getLoopbackAddress());
  }

  /** One that comes from another loopback address. */
  public RawClient(int port, InetAddress source) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port, source, 0);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Program.PATIENCE.toMillis());
    input = new DataInputStream(socket.getInputStream());
    output = new DataOutputStream(socket.getOutputStream());
  }

  /** One that is past the handshake, on a daemon with no password. */
  public static RawClient greeted(int port, Wire.Role role, String user) throws IOException {
    RawClient client = new RawClient(port);
    Wire.Frame answer =
        client.ask(
            Messages.frame(0)
                .setHello(
                    Wire.Hello.newBuilder()
                        .setOldestVersion(1)
                        .setNewestVersion(1)
                        .setRole(role)
                        .setUser(user)
                        .setMachine("laptop")));
    assertThat(answer.hasWelcome()).as(answer.getFailure().getMessage()).isTrue();
    return client;
  }

  /** Asks for a session, and returns the first answer. */
  public Wire.Frame open(Wire.OpenSession.Builder request) throws IOException {
    return ask(Messages.frame(1).setOpenSession(request));
  }

  public void upload(long blobId, Payload payload) throws IOException {
    for (long offset = 0; offset < payload.size(); offset += Protocol.CHUNK_BYTES) {
      int length = (int) Math.min(Protocol.CHUNK_BYTES, payload.size() - offset);
      send(
          Messages.frame(0)
              .setUpload(
                  Wire.Upload.newBuilder()
                      .setBlobId(blobId)
                      .setSize(payload.size())
                      .addPieces(
                          Wire.Piece.newBuilder()
                              .setData(Messages.bytes(payload, offset, length)))));
    }
  }

  public void sendBytes(byte[] bytes) throws IOException {
    output.write(bytes);
  }

  public void send(Wire.Frame.Builder frame) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    FrameStreams.write(new DataOutputStream(bytes), frame.build());
    sendBytes(bytes.toByteArray());
  }

  public Wire.Frame ask(Wire.Frame.Builder frame) throws IOException {
    send(frame);
    return next(answer -> !answer.hasHeartbeat());
  }

  /** Skips frames up to the first that matches. */
  public Wire.Frame next(Predicate<Wire.Frame> wanted) throws IOException {
    while (true) {
      Wire.Frame frame = Wire.Frame.parseFrom(FrameStreams.read(input));
      if (wanted.test(frame)) {
        return frame;
      }
    }
  }

  /** Reads up to the failure that ends the connection, and checks that it does end. */
  public Wire.Failure awaitDismissal() throws IOException {
    Wire.Failure failure = next(Wire.Frame::hasFailure).getFailure();
    assertThatThrownBy(() -> next(frame -> false))
        .isInstanceOfAny(EOFException.class, SocketException.class);
    return failure;
  }

  /** Ends the connection without the reset that {@link #close} causes if input is unread. */
  public void closeInOrder() throws IOException {
    socket.shutdownOutput();
  }

  /** Ends the connection with a TCP reset, as a gateway may. */
  public void reset() throws IOException {
    socket.setSoLinger(true, 0);
    socket.close();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
