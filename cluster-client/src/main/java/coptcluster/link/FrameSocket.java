package coptcluster.link;

import coptcluster.protocol.CompressionPolicy;
import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Wire;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Frames on a socket. One thread may read while any others write. */
final class FrameSocket {
  private static final int BUFFER_BYTES = 1 << 14;

  private final Socket socket;
  private final DataInputStream input;
  private final DataOutputStream output;
  private volatile boolean inflates;

  /** Null on a link that never compresses. */
  private @Nullable CompressionPolicy compression;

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

  /** For a server that has proved itself, and has said that it knows compressed frames. */
  synchronized void allowCompression() {
    inflates = true;
    if (!DeflatedFrames.isLoopback(socket.getLocalAddress(), socket.getInetAddress())) {
      compression = new CompressionPolicy();
    }
  }

  Wire.Frame read() throws IOException {
    return Wire.Frame.parseFrom(
        inflates ? FrameStreams.readInflating(input) : FrameStreams.read(input));
  }

  /** Writes a frame that may wait in the buffer for the next, so that both share a packet. */
  synchronized void enqueue(Wire.Frame frame) throws IOException {
    send(frame, false);
  }

  synchronized void write(Wire.Frame frame) throws IOException {
    send(frame, true);
  }

  private void send(Wire.Frame frame, boolean flush) throws IOException {
    CompressionPolicy policy = compression;
    if (policy == null || !DeflatedFrames.suits(frame)) {
      put(frame, null, flush);
      return;
    }
    byte[] packed = null;
    if (policy.triesNext()) {
      long began = System.nanoTime();
      packed = DeflatedFrames.deflate(frame).orElse(null);
      policy.tried(System.nanoTime() - began, packed != null);
    }
    long ready = System.nanoTime();
    put(frame, packed, flush);
    policy.sent(
        packed == null ? frame.getSerializedSize() : packed.length, System.nanoTime() - ready);
  }

  private void put(Wire.Frame frame, byte @Nullable [] packed, boolean flush) throws IOException {
    if (packed == null) {
      FrameStreams.write(output, frame);
    } else {
      FrameStreams.writeDeflated(output, packed);
    }
    if (flush) {
      output.flush();
    }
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
