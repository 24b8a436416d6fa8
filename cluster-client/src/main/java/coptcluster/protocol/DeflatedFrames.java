package coptcluster.protocol;

import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * The compressed form of a frame: its plain length, and a zlib stream. Frames share no dictionary,
 * so a link keeps no state for them, and one frame's length tells nothing about another's content.
 */
public final class DeflatedFrames {
  /** The bit that marks such a frame, in the length that precedes it. */
  public static final int FLAG = 1 << 31;

  /** A smaller frame saves too little to be worth the work. */
  public static final int MIN_BYTES = 4096;

  private DeflatedFrames() {}

  /** Whether a connection between these addresses never leaves the machine. */
  public static boolean isLoopback(InetAddress near, InetAddress far) {
    return far.isLoopbackAddress() || far.equals(near);
  }

  /** Never one with a secret, since the compressed length would tell something about it. */
  public static boolean suits(Wire.Frame frame) {
    boolean bulk =
        switch (frame.getBodyCase()) {
          case UPLOAD, DATA, JOB_EVENT, CALLBACK_QUESTION -> true;
          case SUBMIT -> !hasSecret(frame.getSubmit().getWishes());
          default -> false;
        };
    return bulk && frame.getSerializedSize() >= MIN_BYTES;
  }

  private static boolean hasSecret(Wire.OpenSession wishes) {
    return !wishes.getAllocationSecret().isEmpty()
        || !wishes.getTicket().isEmpty()
        || wishes.getLendersCount() > 0;
  }

  /** Empty unless that saves a tenth. The frame must be one that {@link #suits}. */
  public static Optional<byte[]> deflate(Wire.Frame frame) {
    byte[] plain = frame.toByteArray();
    ByteBuffer packed = ByteBuffer.allocate(plain.length - plain.length / 10).putInt(plain.length);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(plain);
      deflater.finish();
      while (!deflater.finished() && packed.hasRemaining()) {
        deflater.deflate(packed);
      }
      return deflater.finished()
          ? Optional.of(Arrays.copyOf(packed.array(), packed.position()))
          : Optional.empty();
    } finally {
      deflater.end();
    }
  }

  /** The bytes of the plain frame. It never makes more of them than a frame may have. */
  public static byte[] inflate(byte[] packed) throws ProtocolException {
    if (packed.length < Integer.BYTES) {
      throw damaged();
    }
    ByteBuffer input = ByteBuffer.wrap(packed);
    long size = Integer.toUnsignedLong(input.getInt());
    if (size > Protocol.MAX_FRAME_BYTES) {
      throw new ProtocolException(
          "a compressed frame of "
              + size
              + " bytes is over the limit of "
              + Protocol.MAX_FRAME_BYTES);
    }
    byte[] plain = new byte[(int) size];
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(input);
      boolean full = inflater.inflate(plain) == size;
      // With its output full, zlib may not have come to the checksum yet.
      boolean ended = inflater.inflate(new byte[1]) == 0 && inflater.finished();
      if (!full || !ended || input.hasRemaining()) {
        throw damaged();
      }
      return plain;
    } catch (DataFormatException e) {
      throw damaged();
    } finally {
      inflater.end();
    }
  }

  private static ProtocolException damaged() {
    return new ProtocolException("a compressed frame is damaged");
  }
}
