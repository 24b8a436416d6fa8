package coptcluster.model;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.stream.IntStream;

/** Quadratic constraints. Row {@code i} owns the terms from {@code termStarts[i]} to the next. */
public record QuadraticRows(OneSidedRows rows, IntBuffer termStarts, QuadraticTerms terms) {
  public static final QuadraticRows NONE =
      new QuadraticRows(OneSidedRows.NONE, Buffers.NO_INTS, QuadraticTerms.NONE);

  public int count() {
    return rows.count();
  }

  /** With one more row at the end, whose linear part has a factor for every column. */
  public QuadraticRows plus(DoubleBuffer factors, QuadraticTerms more, byte sense, double side) {
    SparseVectors linear = rows.linear();
    int[] used = IntStream.range(0, factors.limit()).filter(i -> factors.get(i) != 0).toArray();
    return new QuadraticRows(
        new OneSidedRows(
            new SparseVectors(
                startsPlus(linear.starts(), linear.entryCount() + used.length),
                Buffers.join(linear.indices(), IntBuffer.wrap(used)),
                Buffers.join(
                    linear.values(),
                    DoubleBuffer.wrap(IntStream.of(used).mapToDouble(factors::get).toArray()))),
            ByteBuffer.allocate(count() + 1).put(0, rows.senses(), 0, count()).put(count(), sense),
            Buffers.join(rows.rightSides(), DoubleBuffer.wrap(new double[] {side}))),
        startsPlus(termStarts, terms.count() + more.count()),
        new QuadraticTerms(
            Buffers.join(terms.first(), more.first()),
            Buffers.join(terms.second(), more.second()),
            Buffers.join(terms.values(), more.values())));
  }

  private static IntBuffer startsPlus(IntBuffer starts, int end) {
    return Buffers.join(
        starts.limit() == 0 ? IntBuffer.allocate(1) : starts, IntBuffer.wrap(new int[] {end}));
  }
}
