package coptcluster.server.enumeration;

import coptcluster.model.Columns;
import coptcluster.model.Indicators;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SosSets;
import coptcluster.model.SparseVectors;
import coptcluster.server.enumeration.ExactLp.Row;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * Solves one of the {@link RandomMips} exactly. It lists the values of the narrow integers, and
 * solves for the other columns with fractions. Of those at most one is an integer, and the best
 * objective is convex in it, so one of the two whole numbers beside its continuous optimum is best.
 */
final class Enumeration {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  /** A row that binds always, or while column {@code on} has the value {@code when}. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Dense(double[] factors, double lower, double upper, int on, int when) {}

  private final Problem problem;
  private final int count;
  private final List<Dense> rows = new ArrayList<>();
  private double[] lower;
  private double[] upper;
  private int[] listed;
  private int[] loose;
  private double best = INFINITY;

  private Enumeration(Problem problem) {
    this.problem = problem;
    count = problem.columns().count();
    double[][] matrix = new double[problem.rows().count()][count];
    for (int column = 0; column < count; column++) {
      double[] entries = dense(problem.matrix(), column, matrix.length);
      for (int row = 0; row < matrix.length; row++) {
        matrix[row][column] = entries[row];
      }
    }
    for (int row = 0; row < matrix.length; row++) {
      Rows sides = problem.rows();
      rows.add(new Dense(matrix[row], sides.lower().get(row), sides.upper().get(row), -1, 0));
    }
    Indicators indicators = problem.extensions().indicators();
    for (int i = 0; i < indicators.count(); i++) {
      double side = indicators.rows().rightSides().get(i);
      byte sense = indicators.rows().senses().get(i);
      rows.add(
          new Dense(
              dense(indicators.rows().linear(), i, count),
              sense == 'L' ? -INFINITY : side,
              sense == 'G' ? INFINITY : side,
              indicators.columns().get(i),
              indicators.activeValues().get(i)));
    }
  }

  /**
   * The optimum of the problem as a minimum: infinity if it is infeasible, minus that if unbounded.
   */
  static double minimum(Problem problem) {
    Enumeration all = new Enumeration(problem);
    SosSets sets = problem.extensions().sosSets();
    int[] members = sets.count() == 0 ? new int[0] : sets.inOrder(0);
    int width = sets.count() == 0 ? 0 : sets.types().get(0);
    for (int from = 0; from <= Math.max(0, members.length - width); from++) {
      all.resetBounds();
      for (int i = 0; i < members.length; i++) {
        if (i < from || i >= from + width) {
          all.lower[members[i]] = Math.max(all.lower[members[i]], 0);
          all.upper[members[i]] = Math.min(all.upper[members[i]], 0);
        }
      }
      all.list(0);
    }
    return all.best < -1e20 ? -INFINITY : all.best;
  }

  private static double[] dense(SparseVectors vectors, int vector, int length) {
    double[] values = new double[length];
    for (int entry = vectors.start(vector); entry < vectors.end(vector); entry++) {
      values[vectors.indices().get(entry)] = vectors.values().get(entry);
    }
    return values;
  }

  private void resetBounds() {
    Columns columns = problem.columns();
    lower = IntStream.range(0, count).mapToDouble(columns.lower()::get).toArray();
    upper = IntStream.range(0, count).mapToDouble(columns.upper()::get).toArray();
    for (Dense row : rows) {
      if (row.on < 0
          && IntStream.range(0, count)
              .allMatch(i -> row.factors[i] == 0 || (row.factors[i] > 0 && lower[i] >= 0))) {
        IntStream.range(0, count)
            .filter(i -> row.factors[i] > 0 && columns.isInteger(i))
            .forEach(i -> upper[i] = Math.min(upper[i], Math.floor(row.upper / row.factors[i])));
      }
    }
    IntPredicate narrow = i -> columns.isInteger(i) && upper[i] - lower[i] < 1000;
    listed = IntStream.range(0, count).filter(narrow).toArray();
    loose = IntStream.range(0, count).filter(narrow.negate()).toArray();
  }

  private void list(int depth) {
    if (!rows.stream().filter(this::binds).allMatch(this::canHold)) {
      return;
    } else if (depth == listed.length) {
      solveRest();
      return;
    }
    int column = listed[depth];
    double from = lower[column];
    double to = upper[column];
    for (int value = (int) Math.ceil(from); value <= to; value++) {
      lower[column] = value;
      upper[column] = value;
      list(depth + 1);
    }
    lower[column] = from;
    upper[column] = to;
  }

  private boolean binds(Dense row) {
    return row.on < 0 || (lower[row.on] == row.when && upper[row.on] == row.when);
  }

  private boolean canHold(Dense row) {
    return least(row.factors, 1) <= row.upper && -least(row.factors, -1) >= row.lower;
  }

  private double least(double[] factors, int sign) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      double factor = sign * factors[i];
      sum += factor == 0 ? 0 : factor * (factor > 0 ? lower[i] : upper[i]);
    }
    return sum;
  }

  /**
   * With the listed columns fixed, the objective is {@code constant + costs * x + bend * x * x}.
   */
  private void solveRest() {
    Objective objective = problem.objective();
    double direction = objective.direction();
    double[] costs =
        IntStream.range(0, count).mapToDouble(i -> direction * objective.costs().get(i)).toArray();
    double bend = 0;
    QuadraticTerms terms = objective.quadratic();
    for (int i = 0; i < terms.count(); i++) {
      int first = terms.first().get(i);
      int second = terms.second().get(i);
      double value = direction * terms.values().get(i);
      if (Arrays.binarySearch(listed, first) >= 0) {
        costs[second] += value * lower[first];
      } else if (Arrays.binarySearch(listed, second) >= 0) {
        costs[first] += value * lower[second];
      } else {
        bend += value;
      }
    }
    double constant = direction * objective.constant();
    if (cannotBeatBest(costs, constant)) {
      return;
    }
    Row cost = exact(costs, 1, -constant);
    List<Row> all = constraints();
    Optional<List<BigFraction>> point = minimize(cost, bend, all);
    int integer =
        IntStream.range(0, loose.length)
            .filter(i -> problem.columns().isInteger(loose[i]))
            .findFirst()
            .orElse(-1);
    if (point.isPresent() && integer >= 0) {
      BigFraction value = point.get().get(integer);
      BigInteger near = value.getNumerator().divide(value.getDenominator());
      for (int step = -1; step <= 1; step++) {
        BigFraction whole = new BigFraction(near).add(step);
        List<Row> fixed = new ArrayList<>(all);
        fixed.add(0, Row.on(integer, loose.length, 1, whole));
        fixed.add(0, Row.on(integer, loose.length, -1, whole.negate()));
        keep(cost, bend, minimize(cost, bend, fixed));
      }
    } else {
      keep(cost, bend, point);
    }
  }

  /** A quick look, which spares most of the fractions: each row bounds each loose column. */
  private boolean cannotBeatBest(double[] costs, double constant) {
    double[] oldLower = lower.clone();
    double[] oldUpper = upper.clone();
    for (int round = 0; round < 3; round++) {
      for (Dense row : rows) {
        for (int column : loose) {
          if (binds(row) && row.factors[column] != 0) {
            tighten(row.factors, column, 1, row.upper);
            tighten(row.factors, column, -1, row.lower);
          }
        }
      }
    }
    boolean hopeless =
        Arrays.stream(loose).anyMatch(i -> lower[i] > upper[i])
            || constant + least(costs, 1) >= best;
    lower = oldLower;
    upper = oldUpper;
    return hopeless;
  }

  /** The new bound is a little too wide, so that rounding cannot cut a solution off. */
  private void tighten(double[] factors, int column, int sign, double side) {
    double[] others = factors.clone();
    others[column] = 0;
    double limit = (sign * side - least(others, sign)) / (sign * factors[column]);
    double slack = 1e-3 + 1e-9 * Math.abs(limit);
    if (Double.isFinite(limit) && sign * factors[column] > 0) {
      upper[column] = Math.min(upper[column], limit + slack);
    } else if (Double.isFinite(limit)) {
      lower[column] = Math.max(lower[column], limit - slack);
    }
  }

  private void keep(Row cost, double bend, Optional<List<BigFraction>> point) {
    if (point.isPresent()) {
      BigFraction square =
          bend == 0 ? BigFraction.ZERO : point.get().get(0).pow(2).multiply(new BigFraction(bend));
      best = Math.min(best, cost.at(point.get()).subtract(cost.side()).add(square).doubleValue());
    }
  }

  /** Only a problem with one loose column has a square of it. */
  private static Optional<List<BigFraction>> minimize(Row cost, double bend, List<Row> rows) {
    if (bend == 0) {
      return ExactLp.minimize(cost, rows);
    }
    BigFraction lowest = cost.factors().get(0).divide(new BigFraction(-2 * bend));
    List<Row> above = new ArrayList<>(rows);
    above.add(Row.on(0, 1, -1, lowest.negate()));
    return ExactLp.minimize(Row.on(0, 1, 1, BigFraction.ZERO), above)
        .or(() -> ExactLp.minimize(Row.on(0, 1, -1, BigFraction.ZERO), rows));
  }

  private List<Row> constraints() {
    List<Dense> binding = new ArrayList<>();
    for (int column : loose) {
      double[] unit = new double[count];
      unit[column] = 1;
      binding.add(new Dense(unit, lower[column], upper[column], -1, 0));
    }
    rows.stream().filter(this::binds).forEach(binding::add);
    List<Row> all = new ArrayList<>();
    for (Dense row : binding) {
      if (row.upper < INFINITY) {
        all.add(exact(row.factors, 1, row.upper));
      }
      if (row.lower > -INFINITY) {
        all.add(exact(row.factors, -1, row.lower));
      }
    }
    return all;
  }

  /** {@code sign * factors * x <= sign * side} over the loose columns. */
  private Row exact(double[] factors, int sign, double side) {
    double fixed = Arrays.stream(listed).mapToDouble(i -> factors[i] * lower[i]).sum();
    return new Row(
        Arrays.stream(loose).mapToObj(i -> new BigFraction(sign * factors[i])).toList(),
        new BigFraction(sign * (side - fixed)));
  }
}
