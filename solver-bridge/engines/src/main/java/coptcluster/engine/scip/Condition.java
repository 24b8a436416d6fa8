package coptcluster.engine.scip;

import coptcluster.engine.scip.QuadraticForm.Product;
import coptcluster.model.SparseVectors;
import java.util.List;

/** A smooth function of the columns, and the range in which it must stay. */
sealed interface Condition {
  double lower();

  double upper();

  double value(double[] point);

  /** Gives the parts of the first derivatives, which add up where a column comes twice. */
  void slopes(double[] point, SlopeSink sink);

  /** The same for the second derivatives, both above and below the diagonal. */
  void curvatures(double[] point, CurvatureSink sink);

  @FunctionalInterface
  interface SlopeSink {
    void add(int column, double value);
  }

  @FunctionalInterface
  interface CurvatureSink {
    void add(int first, int second, double value);
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Quadratic(
      int[] columns, double[] values, List<Product> products, double lower, double upper)
      implements Condition {
    static Quadratic of(
        SparseVectors linear, int vector, List<Product> products, double lower, double upper) {
      return new Quadratic(
          Problems.indices(linear, vector),
          Problems.values(linear, vector),
          products,
          lower,
          upper);
    }

    @Override
    public double value(double[] point) {
      double sum = 0;
      for (int i = 0; i < columns.length; i++) {
        sum += values[i] * point[columns[i]];
      }
      for (Product term : products) {
        sum += term.value() * point[term.first()] * point[term.second()];
      }
      return sum;
    }

    @Override
    public void slopes(double[] point, SlopeSink sink) {
      for (int i = 0; i < columns.length; i++) {
        sink.add(columns[i], values[i]);
      }
      for (Product term : products) {
        sink.add(term.first(), term.value() * point[term.second()]);
        sink.add(term.second(), term.value() * point[term.first()]);
      }
    }

    @Override
    public void curvatures(double[] point, CurvatureSink sink) {
      for (Product term : products) {
        sink.add(term.first(), term.second(), term.value());
        sink.add(term.second(), term.first(), term.value());
      }
    }
  }

  /** {@code r + s * log(s / t) <= 0}, which is the cone wherever s and t are positive. */
  record Exponential(ExponentialCone cone) implements Condition {
    @Override
    public double lower() {
      return Double.NEGATIVE_INFINITY;
    }

    @Override
    public double upper() {
      return 0;
    }

    @Override
    public double value(double[] point) {
      double s = member(1, point);
      return member(2, point) + s * (Math.log(s) - Math.log(member(0, point)));
    }

    @Override
    public void slopes(double[] point, SlopeSink sink) {
      double ratio = member(1, point) / member(0, point);
      double[] slopes = {-ratio, Math.log(ratio) + 1, 1};
      for (int i = 0; i < slopes.length; i++) {
        sink.add(cone.columns()[i], cone.scales()[i] * slopes[i]);
      }
    }

    @Override
    public void curvatures(double[] point, CurvatureSink sink) {
      double s = member(1, point);
      double[] factors = {-cone.scales()[0] * s / member(0, point), cone.scales()[1]};
      for (int i = 0; i < factors.length; i++) {
        for (int j = 0; j < factors.length; j++) {
          sink.add(cone.columns()[i], cone.columns()[j], factors[i] * factors[j] / s);
        }
      }
    }

    double member(int index, double[] point) {
      return cone.scales()[index] * point[cone.columns()[index]];
    }
  }
}
