package coptcluster.protocol;

import com.google.protobuf.MessageLite;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;

/** Length-prefixed frames on blocking streams. */
public final class FrameStreams {
  private FrameStreams() {}

  /** Writes one frame, and does not flush. */
  public static void write(DataOutputStream stream, MessageLite message) throws IOException {
    byte[] bytes = message.toByteArray();
    stream.writeInt(bytes.length);
    stream.write(bytes);
  }

  /** The bytes of the next frame. */
  public static byte[] read(DataInputStream stream) throws IOException {
    return readBytes(stream, stream.readInt());
  }

  /** Writes what {@link DeflatedFrames#deflate} has made, and does not flush. */
  public static void writeDeflated(DataOutputStream stream, byte[] packed) throws IOException {
    stream.writeInt(DeflatedFrames.FLAG | packed.length);
    stream.write(packed);
  }

  /** The plain bytes of the next frame, which may have been compressed. */
  public static byte[] readInflating(DataInputStream stream) throws IOException {
    int header = stream.readInt();
    byte[] bytes = readBytes(stream, header & ~DeflatedFrames.FLAG);
    return (header & DeflatedFrames.FLAG) == 0 ? bytes : DeflatedFrames.inflate(bytes);
  }

  private static byte[] readBytes(DataInputStream stream, int length) throws IOException {
    if (length < 0 || length > Protocol.MAX_FRAME_BYTES) {
      throw new ProtocolException("the other side does not speak this protocol");
    }
    byte[] bytes = new byte[length];
    stream.readFully(bytes);
    return bytes;
  }
}
