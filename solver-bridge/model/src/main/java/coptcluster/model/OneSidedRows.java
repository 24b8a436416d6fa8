package coptcluster.model;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** The linear parts, senses and right-hand sides of quadratic or indicator constraints. */
public record OneSidedRows(SparseVectors linear, ByteBuffer senses, DoubleBuffer rightSides) {
  public static final byte LESS_EQUAL = 'L';
  public static final byte GREATER_EQUAL = 'G';
  public static final byte EQUAL = 'E';

  public static final OneSidedRows NONE =
      new OneSidedRows(SparseVectors.NONE, Buffers.NO_BYTES, Buffers.NO_DOUBLES);

  /** The least that a row may come to, which is infinite if its sense sets none. */
  public double lower(int row) {
    return senses.get(row) == LESS_EQUAL ? Double.NEGATIVE_INFINITY : rightSides.get(row);
  }

  public double upper(int row) {
    return senses.get(row) == GREATER_EQUAL ? Double.POSITIVE_INFINITY : rightSides.get(row);
  }

  public int count() {
    return senses.limit();
  }
}
