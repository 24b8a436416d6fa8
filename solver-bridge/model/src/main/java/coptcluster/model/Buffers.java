package coptcluster.model;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** The empty buffers that stand for an absent array, and copies of others. */
public final class Buffers {
  public static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);
  public static final IntBuffer NO_INTS = IntBuffer.allocate(0);
  public static final DoubleBuffer NO_DOUBLES = DoubleBuffer.allocate(0);

  private Buffers() {}

  /** A copy on the heap, which may be written to until it is handed on. */
  public static DoubleBuffer copy(DoubleBuffer array) {
    return DoubleBuffer.allocate(array.limit()).put(0, array, 0, array.limit());
  }

  static IntBuffer join(IntBuffer head, IntBuffer tail) {
    return IntBuffer.allocate(head.limit() + tail.limit())
        .put(0, head, 0, head.limit())
        .put(head.limit(), tail, 0, tail.limit());
  }

  static DoubleBuffer join(DoubleBuffer head, DoubleBuffer tail) {
    return DoubleBuffer.allocate(head.limit() + tail.limit())
        .put(0, head, 0, head.limit())
        .put(head.limit(), tail, 0, tail.limit());
  }
}
