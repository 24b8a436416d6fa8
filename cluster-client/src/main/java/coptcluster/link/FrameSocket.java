package coptcluster.link;

import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Wire;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** Frames on a socket. One thread may read while any others write. */
final class FrameSocket {
  private static final int BUFFER_BYTES = 1 << 14;

  private final Socket socket;
  private final DataInputStream input;
  private final DataOutputStream output;

  /**
   * Reads and writes through {@code carrier}: the socket itself, or TLS on it. Only the socket is
   * ever closed, because closing TLS would wait for a writer that is stalled.
   */
  FrameSocket(Socket socket, Socket carrier) throws IOException {
    this.socket = socket;
    input = new DataInputStream(new BufferedInputStream(carrier.getInputStream(), BUFFER_BYTES));
    output =
        new DataOutputStream(new BufferedOutputStream(carrier.getOutputStream(), BUFFER_BYTES));
  }

  Wire.Frame read() throws IOException {
    return Wire.Frame.parseFrom(FrameStreams.read(input));
  }

  /** Writes a frame that may wait in the buffer for the next, so that both share a packet. */
  synchronized void enqueue(Wire.Frame frame) throws IOException {
    FrameStreams.write(output, frame);
  }

  synchronized void write(Wire.Frame frame) throws IOException {
    enqueue(frame);
    output.flush();
  }

  InetAddress localAddress() {
    return socket.getLocalAddress();
  }

  void close(boolean reset) {
    try (socket) {
      socket.setSoLinger(reset, 0);
    } catch (IOException e) {
      // The socket is released whether or not the other side heard of it.
    }
  }
}
