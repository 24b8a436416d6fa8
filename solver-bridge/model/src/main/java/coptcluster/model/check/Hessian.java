package coptcluster.model.check;

import coptcluster.model.QuadraticTerms;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/** A quadratic objective as a matrix: the lower triangle of Q in {@code x'Qx / 2}. */
public final class Hessian {
  private Hessian() {}

  /** One vector for each column, by ascending row; repeated terms are summed and zeros left out. */
  public static SparseVectors of(QuadraticTerms terms, int columns) {
    if (terms.count() == 0) {
      return SparseVectors.NONE;
    }
    int[] ends = new int[columns + 1];
    for (int term = 0; term < terms.count(); term++) {
      ends[Math.min(terms.first().get(term), terms.second().get(term)) + 1]++;
    }
    Arrays.parallelPrefix(ends, Integer::sum);
    // Each holds a row in its upper half and a term in its lower, so that it sorts by row.
    long[] byColumn = new long[terms.count()];
    for (int term = 0; term < terms.count(); term++) {
      int first = terms.first().get(term);
      int second = terms.second().get(term);
      byColumn[ends[Math.min(first, second)]++] = ((long) Math.max(first, second) << 32) | term;
    }
    IntBuffer starts = IntBuffer.allocate(columns + 1).put(0);
    IntBuffer rows = IntBuffer.allocate(terms.count());
    DoubleBuffer values = DoubleBuffer.allocate(terms.count());
    int next = 0;
    for (int column = 0; column < columns; column++) {
      Arrays.sort(byColumn, next, ends[column]);
      while (next < ends[column]) {
        int row = (int) (byColumn[next] >> 32);
        double sum = 0;
        for (; next < ends[column] && (byColumn[next] >> 32) == row; next++) {
          sum += terms.values().get((int) byColumn[next]);
        }
        if (sum != 0) {
          rows.put(row);
          values.put(row == column ? 2 * sum : sum);
        }
      }
      starts.put(rows.position());
    }
    return new SparseVectors(starts.flip(), rows.flip(), values.flip());
  }
}
