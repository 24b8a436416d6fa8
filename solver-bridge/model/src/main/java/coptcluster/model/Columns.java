package coptcluster.model;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The variables. An absent bound is an infinite double. */
public record Columns(DoubleBuffer lower, DoubleBuffer upper, ByteBuffer types) {
  public static final byte CONTINUOUS = 'C';
  public static final byte INTEGER = 'I';

  /** An integer whose bounds are also cut to 0 and 1. */
  public static final byte BINARY = 'B';

  /** Zero, or any value between the bounds. */
  public static final byte SEMI_CONTINUOUS = 'S';

  /** Zero, or an integer between the bounds. */
  public static final byte SEMI_INTEGER = 'N';

  public static Columns continuous(DoubleBuffer lower, DoubleBuffer upper) {
    byte[] types = new byte[lower.limit()];
    Arrays.fill(types, CONTINUOUS);
    return new Columns(lower, upper, ByteBuffer.wrap(types));
  }

  public int count() {
    return types.limit();
  }

  public boolean isInteger(int column) {
    byte type = types.get(column);
    return type == INTEGER || type == BINARY || type == SEMI_INTEGER;
  }

  /** The same columns, with the bounds of each binary cut to 0 and 1. */
  public Columns withBinaryBounds() {
    int[] uncut =
        IntStream.range(0, count())
            .filter(i -> types.get(i) == BINARY && (lower.get(i) < 0 || upper.get(i) > 1))
            .toArray();
    if (uncut.length == 0) {
      return this;
    }
    Columns cut = new Columns(Buffers.copy(lower), Buffers.copy(upper), types);
    for (int column : uncut) {
      cut.lower.put(column, Math.max(lower.get(column), 0));
      cut.upper.put(column, Math.min(upper.get(column), 1));
    }
    return cut;
  }

  public boolean isSemi(int column) {
    byte type = types.get(column);
    return type == SEMI_CONTINUOUS || type == SEMI_INTEGER;
  }
}
