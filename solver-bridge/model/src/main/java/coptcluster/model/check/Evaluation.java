package coptcluster.model.check;

import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/** The values that the parts of a problem take at a point. */
public final class Evaluation {
  private Evaluation() {}

  /** A sum, with the size of its largest term, to which its rounding errors are proportional. */
  static final class Sum {
    double value;
    double scale;

    Sum add(double term) {
      value += term;
      scale = Math.max(scale, Math.abs(term));
      return this;
    }

    Sum add(SparseVectors vectors, int vector, DoubleBuffer point) {
      for (int entry = vectors.start(vector); entry < vectors.end(vector); entry++) {
        add(vectors.values().get(entry) * point.get(vectors.indices().get(entry)));
      }
      return this;
    }

    Sum add(QuadraticTerms terms, int from, int to, DoubleBuffer point) {
      for (int i = from; i < to; i++) {
        double product = point.get(terms.first().get(i)) * point.get(terms.second().get(i));
        add(terms.values().get(i) * product);
      }
      return this;
    }
  }

  public static double objective(Problem problem, DoubleBuffer point) {
    return objectiveSum(problem.objective(), point).value;
  }

  public static double[] rowActivities(Problem problem, DoubleBuffer point) {
    return rowActivities(problem, point, new double[problem.rows().count()]);
  }

  public static double[] quadraticRowActivities(Problem problem, DoubleBuffer point) {
    QuadraticRows rows = problem.extensions().quadraticRows();
    double[] activities = new double[rows.count()];
    for (int row = 0; row < activities.length; row++) {
      Sum sum = new Sum().add(rows.rows().linear(), row, point);
      activities[row] =
          sum.add(rows.terms(), rows.termStarts().get(row), rows.termStarts().get(row + 1), point)
              .value;
    }
    return activities;
  }

  /** Also leaves the size of each row's largest term in {@code scales}. */
  static double[] rowActivities(Problem problem, DoubleBuffer point, double[] scales) {
    SparseVectors matrix = problem.matrix();
    double[] activities = new double[scales.length];
    for (int column = 0; column < matrix.count(); column++) {
      double value = point.get(column);
      if (value == 0) {
        continue;
      }
      for (int entry = matrix.start(column); entry < matrix.end(column); entry++) {
        int row = matrix.indices().get(entry);
        double term = matrix.values().get(entry) * value;
        activities[row] += term;
        scales[row] = Math.max(scales[row], Math.abs(term));
      }
    }
    return activities;
  }

  /**
   * The objective's slope in each column. The size of its largest term is left in {@code scales}.
   */
  static double[] gradient(Objective objective, DoubleBuffer point, double[] scales) {
    double[] slopes = new double[scales.length];
    objective.costs().get(0, slopes);
    Arrays.setAll(scales, column -> Math.abs(slopes[column]));
    QuadraticTerms terms = objective.quadratic();
    for (int i = 0; i < 2 * terms.count(); i++) {
      int column = (i % 2 == 0 ? terms.first() : terms.second()).get(i / 2);
      int other = (i % 2 == 0 ? terms.second() : terms.first()).get(i / 2);
      double term = terms.values().get(i / 2) * point.get(other);
      slopes[column] += term;
      scales[column] = Math.max(scales[column], Math.abs(term));
    }
    return slopes;
  }

  static Sum objectiveSum(Objective objective, DoubleBuffer point) {
    Sum sum = new Sum().add(objective.constant());
    for (int column = 0; column < point.limit(); column++) {
      sum.add(objective.costs().get(column) * point.get(column));
    }
    return sum.add(objective.quadratic(), 0, objective.quadratic().count(), point);
  }
}
