package coptcluster.engine.scip;

import coptcluster.engine.scip.QuadraticForm.Product;
import coptcluster.model.Columns;
import coptcluster.model.Cones;
import coptcluster.model.Extensions;
import coptcluster.model.Indicators;
import coptcluster.model.OneSidedRows;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The smooth problem around a solution: its integers, the zeros of its SOS sets and the corners of
 * its cones are fixed, and the indicators that bind are rows.
 */
final class Neighbourhood {
  /** A value counts as zero below this. */
  private static final double ZERO = 1e-5;

  /** To be minimised. */
  final Condition objective;

  /** The problem's rows come first. */
  final List<Condition> conditions = new ArrayList<>();

  final double[] lower;
  final double[] upper;

  private final double[] center;

  Neighbourhood(Problem problem, double[] center) {
    this.center = center;
    objective = objective(problem);
    lower = new double[center.length];
    upper = new double[center.length];
    Columns columns = problem.columns();
    for (int column = 0; column < center.length; column++) {
      lower[column] = columns.lower().get(column);
      upper[column] = columns.upper().get(column);
      if (columns.isInteger(column)) {
        fix(column, Math.rint(center[column]) + 0.0);
      }
    }
    SparseVectors byRow = Problems.byRow(problem);
    Rows rows = problem.rows();
    for (int row = 0; row < rows.count(); row++) {
      conditions.add(
          Condition.Quadratic.of(
              byRow, row, List.of(), rows.lower().get(row), rows.upper().get(row)));
    }
    addExtensions(problem.extensions());
  }

  private static Condition objective(Problem problem) {
    double direction = problem.objective().direction();
    int[] columns = IntStream.range(0, problem.columns().count()).toArray();
    DoubleBuffer costs = problem.objective().costs();
    return new Condition.Quadratic(
        columns,
        Arrays.stream(columns).mapToDouble(column -> direction * costs.get(column)).toArray(),
        QuadraticForm.merged(problem.objective().quadratic()).stream()
            .map(term -> new Product(term.first(), term.second(), direction * term.value()))
            .toList(),
        Double.NEGATIVE_INFINITY,
        Double.POSITIVE_INFINITY);
  }

  private void addExtensions(Extensions more) {
    QuadraticRows quadratic = more.quadraticRows();
    for (int row = 0; row < quadratic.count(); row++) {
      add(quadratic.rows(), row, QuadraticForm.merged(Problems.terms(quadratic, row)));
    }
    Indicators indicators = more.indicators();
    for (int i = 0; i < indicators.count(); i++) {
      if (Math.round(center[indicators.columns().get(i)]) == indicators.activeValues().get(i)) {
        add(indicators.rows(), i, List.of());
      }
    }
    IntBuffer members = more.sosSets().members().indices();
    for (int entry = 0; entry < members.limit(); entry++) {
      if (Math.abs(center[members.get(entry)]) < ZERO) {
        fix(members.get(entry), 0);
      }
    }
    Cones cones = more.cones();
    for (int cone = 0; cone < cones.count(); cone++) {
      switch (cones.types().get(cone)) {
        case Cones.QUADRATIC -> addSecondOrderCone(Problems.members(cones, cone), 1);
        case Cones.ROTATED -> addSecondOrderCone(Problems.members(cones, cone), 2);
        default -> addExponentialCone(ExponentialCone.of(cones, cone));
      }
    }
  }

  private void add(OneSidedRows rows, int row, List<Product> products) {
    conditions.add(
        Condition.Quadratic.of(rows.linear(), row, products, rows.lower(row), rows.upper(row)));
  }

  private void addSecondOrderCone(int[] members, int headCount) {
    int first = members[0];
    int last = members[headCount - 1];
    double size = Math.max(center[first], center[last]);
    if (size < ZERO) {
      Arrays.stream(members).forEach(column -> fix(column, center[column]));
      return;
    }
    lower[first] = Math.max(lower[first], 0);
    lower[last] = Math.max(lower[last], 0);
    // Divided by the size, the squares measure a distance.
    List<Product> products = new ArrayList<>();
    products.add(new Product(first, last, -headCount / size));
    for (int i = headCount; i < members.length; i++) {
      products.add(new Product(members[i], members[i], 1 / size));
    }
    conditions.add(
        new Condition.Quadratic(new int[0], new double[0], products, Double.NEGATIVE_INFINITY, 0));
  }

  private void addExponentialCone(ExponentialCone cone) {
    Condition.Exponential condition = new Condition.Exponential(cone);
    if (condition.member(0, center) < ZERO || condition.member(1, center) < ZERO) {
      Arrays.stream(cone.columns()).forEach(column -> fix(column, center[column]));
    } else {
      conditions.add(condition);
    }
  }

  private void fix(int column, double value) {
    lower[column] = value;
    upper[column] = value;
  }
}
