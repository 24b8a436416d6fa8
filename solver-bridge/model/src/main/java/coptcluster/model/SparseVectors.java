package coptcluster.model;

import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.stream.IntStream;

/**
 * Sparse vectors stored end to end: vector {@code i} holds the entries from {@code starts[i]} up to
 * {@code starts[i + 1]}. With no vectors, {@code starts} is empty.
 */
public record SparseVectors(IntBuffer starts, IntBuffer indices, DoubleBuffer values) {
  public static final SparseVectors NONE =
      new SparseVectors(Buffers.NO_INTS, Buffers.NO_INTS, Buffers.NO_DOUBLES);

  /** One vector, with an entry for each of these values. */
  public static SparseVectors dense(DoubleBuffer values) {
    int count = values.limit();
    return new SparseVectors(
        IntBuffer.wrap(new int[] {0, count}),
        IntBuffer.wrap(IntStream.range(0, count).toArray()),
        values);
  }

  public int count() {
    return Math.max(0, starts.limit() - 1);
  }

  public int start(int vector) {
    return starts.get(vector);
  }

  public int end(int vector) {
    return starts.get(vector + 1);
  }

  public int entryCount() {
    return indices.limit();
  }
}
