package coptcluster.engine.scip;

import coptcluster.model.Columns;
import coptcluster.model.Cones;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** Views of a problem, and problems made from it. */
final class Problems {
  private Problems() {}

  /** Whether the problem has quadratic terms or cones. */
  static boolean isNonlinear(Problem problem) {
    return problem.objective().quadratic().count() > 0 || !problem.extensions().isLinear();
  }

  static boolean isLp(Problem problem) {
    return !problem.isMip() && !isNonlinear(problem);
  }

  static double lower(Columns columns, int column) {
    double lower = columns.lower().get(column);
    return columns.types().get(column) == Columns.BINARY ? Math.max(lower, 0) : lower;
  }

  static double upper(Columns columns, int column) {
    double upper = columns.upper().get(column);
    return columns.types().get(column) == Columns.BINARY ? Math.min(upper, 1) : upper;
  }

  /** The matrix with one vector for each row. */
  static SparseVectors byRow(Problem problem) {
    SparseVectors matrix = problem.matrix();
    int[] starts = new int[problem.rows().count() + 1];
    for (int entry = 0; entry < matrix.entryCount(); entry++) {
      starts[matrix.indices().get(entry) + 1]++;
    }
    for (int row = 1; row < starts.length; row++) {
      starts[row] += starts[row - 1];
    }
    int[] next = starts.clone();
    int[] columns = new int[matrix.entryCount()];
    double[] values = new double[matrix.entryCount()];
    for (int column = 0; column < matrix.count(); column++) {
      for (int entry = matrix.start(column); entry < matrix.end(column); entry++) {
        int place = next[matrix.indices().get(entry)]++;
        columns[place] = column;
        values[place] = matrix.values().get(entry);
      }
    }
    return new SparseVectors(
        IntBuffer.wrap(starts), IntBuffer.wrap(columns), DoubleBuffer.wrap(values));
  }

  static int[] indices(SparseVectors vectors, int vector) {
    int[] indices = new int[vectors.end(vector) - vectors.start(vector)];
    vectors.indices().get(vectors.start(vector), indices);
    return indices;
  }

  static double[] values(SparseVectors vectors, int vector) {
    double[] values = new double[vectors.end(vector) - vectors.start(vector)];
    vectors.values().get(vectors.start(vector), values);
    return values;
  }

  static double product(SparseVectors vectors, int vector, double[] point) {
    double sum = 0;
    for (int entry = vectors.start(vector); entry < vectors.end(vector); entry++) {
      sum += vectors.values().get(entry) * point[vectors.indices().get(entry)];
    }
    return sum;
  }

  /** 0 for an exponential cone. */
  static int headCount(Cones cones, int cone) {
    byte type = cones.types().get(cone);
    return type == Cones.QUADRATIC ? 1 : type == Cones.ROTATED ? 2 : 0;
  }

  static int[] members(Cones cones, int cone) {
    int[] members = new int[cones.starts().get(cone + 1) - cones.starts().get(cone)];
    cones.columns().get(cones.starts().get(cone), members);
    return members;
  }

  static QuadraticTerms terms(QuadraticRows rows, int row) {
    int from = rows.termStarts().get(row);
    int count = rows.termStarts().get(row + 1) - from;
    QuadraticTerms all = rows.terms();
    return new QuadraticTerms(
        all.first().slice(from, count),
        all.second().slice(from, count),
        all.values().slice(from, count));
  }
}
