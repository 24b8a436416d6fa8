package coptcluster.model.check;

import coptcluster.model.SparseVectors;
import java.util.Arrays;

/**
 * Proves a quadratic objective convex. Without that, a point that no small step improves may be a
 * saddle point or a local optimum.
 */
public final class Convexity {
  /** What the proof came to. */
  public enum Result {
    CONVEX,
    NOT_CONVEX,
    TOO_LARGE
  }

  /** The largest factor to try: a dense one of 8,000 columns, twice what HiGHS's QP can take. */
  private static final long MAX_FACTOR_ENTRIES = 32_000_000;

  /** How far below zero an eigenvalue may lie, once the diagonal is scaled to ones. */
  private static final double TOLERANCE = 1e-8;

  private final SparseVectors hessian;
  private final double sign;
  private final double[] diagonal;

  private interface EntryVisitor {
    void visit(int row, int column, double value);
  }

  private Convexity(SparseVectors hessian, boolean maximize) {
    this.hessian = hessian;
    sign = maximize ? -1 : 1;
    diagonal = new double[hessian.count()];
    for (int column = 0; column < diagonal.length; column++) {
      int first = hessian.start(column);
      if (first < hessian.end(column) && hessian.indices().get(first) == column) {
        diagonal[column] = sign * hessian.values().get(first);
      }
    }
  }

  /** Gives up on a factor that would take more than {@code maxSteps} multiplications. */
  public static Result of(SparseVectors hessian, boolean maximize, double maxSteps) {
    return new Convexity(hessian, maximize).prove(maxSteps);
  }

  private Result prove(double maxSteps) {
    double[] offDiagonal = new double[diagonal.length];
    forEachOffDiagonal(
        (row, column, value) -> {
          offDiagonal[row] += Math.abs(value);
          offDiagonal[column] += Math.abs(value);
        });
    boolean dominant = true;
    for (int i = 0; i < diagonal.length; i++) {
      if (diagonal[i] < 0 || (diagonal[i] == 0 && offDiagonal[i] > 0)) {
        return Result.NOT_CONVEX;
      }
      dominant &= offDiagonal[i] <= diagonal[i] * (1 + TOLERANCE);
    }
    if (dominant) {
      return Result.CONVEX;
    }
    int[] places = places();
    int[] widths = widths(places);
    if (Arrays.stream(widths).asLongStream().sum() > MAX_FACTOR_ENTRIES
        || Arrays.stream(widths).mapToDouble(width -> width / 2.0 * width).sum() > maxSteps) {
      return Result.TOO_LARGE;
    }
    return hasCholeskyFactor(envelope(places, widths)) ? Result.CONVEX : Result.NOT_CONVEX;
  }

  /** Reverse breadth-first order, which keeps blocks apart and bands narrow. */
  private int[] places() {
    int count = diagonal.length;
    int[] starts = new int[count + 1];
    forEachOffDiagonal(
        (row, column, value) -> {
          starts[row]++;
          starts[column]++;
        });
    Arrays.parallelPrefix(starts, Integer::sum);
    int[] neighbours = new int[starts[count]];
    forEachOffDiagonal(
        (row, column, value) -> {
          neighbours[--starts[row]] = column;
          neighbours[--starts[column]] = row;
        });
    int[] places = new int[count];
    Arrays.fill(places, -1);
    int[] queue = new int[count];
    int queued = 0;
    for (int root = 0, visited = 0; root < count; root++) {
      if (places[root] < 0) {
        queue[queued++] = root;
        places[root] = count - queued;
      }
      for (; visited < queued; visited++) {
        for (int i = starts[queue[visited]]; i < starts[queue[visited] + 1]; i++) {
          if (places[neighbours[i]] < 0) {
            queue[queued++] = neighbours[i];
            places[neighbours[i]] = count - queued;
          }
        }
      }
    }
    return places;
  }

  /** How far before the diagonal each row has its first non-zero. */
  private int[] widths(int[] places) {
    int[] widths = new int[places.length];
    forEachOffDiagonal(
        (row, column, value) -> {
          int later = Math.max(places[row], places[column]);
          widths[later] = Math.max(widths[later], Math.abs(places[row] - places[column]));
        });
    return widths;
  }

  /** Each row from its first non-zero up to the diagonal; a factor has no entry outside them. */
  private double[][] envelope(int[] places, int[] widths) {
    double[][] rows = new double[places.length][];
    Arrays.setAll(rows, row -> new double[widths[row] + 1]);
    forEachOffDiagonal(
        (row, column, value) -> {
          int later = Math.max(places[row], places[column]);
          rows[later][widths[later] - Math.abs(places[row] - places[column])] =
              value / Math.sqrt(diagonal[row]) / Math.sqrt(diagonal[column]);
        });
    return rows;
  }

  private static boolean hasCholeskyFactor(double[][] rows) {
    for (int i = 0; i < rows.length; i++) {
      double[] row = rows[i];
      int first = i + 1 - row.length;
      double pivot = 1 + TOLERANCE;
      for (int j = first; j < i; j++) {
        double[] earlier = rows[j];
        int earlierFirst = j + 1 - earlier.length;
        double value = row[j - first];
        for (int k = Math.max(first, earlierFirst); k < j; k++) {
          value -= row[k - first] * earlier[k - earlierFirst];
        }
        value /= earlier[j - earlierFirst];
        row[j - first] = value;
        pivot -= value * value;
      }
      if (pivot <= 0 || Double.isNaN(pivot)) {
        return false;
      }
      row[i - first] = Math.sqrt(pivot);
    }
    return true;
  }

  private void forEachOffDiagonal(EntryVisitor visitor) {
    for (int column = 0; column < hessian.count(); column++) {
      for (int entry = hessian.start(column); entry < hessian.end(column); entry++) {
        int row = hessian.indices().get(entry);
        if (row != column) {
          visitor.visit(row, column, sign * hessian.values().get(entry));
        }
      }
    }
  }
}
