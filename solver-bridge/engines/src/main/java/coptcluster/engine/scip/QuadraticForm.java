package coptcluster.engine.scip;

import coptcluster.model.Columns;
import coptcluster.model.QuadraticTerms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Quadratic terms, with each convex group of them written as a sum of squares. This build of SCIP
 * cannot find eigenvalues, so it would take {@code x*x + x*y + y*y} for non-convex and branch on
 * it, which never ends if the columns are free.
 *
 * @param products the terms that are left, each with two columns and a value
 * @param convex whether all the terms together are proven convex, once multiplied by the sign
 */
record QuadraticForm(List<Square> squares, List<Product> products, boolean convex) {
  /** The most columns that products may link in a group that is to be factored. */
  static final int MAX_GROUP_COLUMNS = 1000;

  /** What is left of a matrix with ones on its diagonal counts as zero below this. */
  private static final double ROUNDING = 1e-11;

  /** A pivot may be this part of the largest, so that a banded matrix keeps its order. */
  private static final double PIVOT_SHARE = 0.1;

  /** {@code weight * (values . x[columns])^2}. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Square(double weight, int[] columns, double[] values) {
    double base(double[] point) {
      return IntStream.range(0, columns.length)
          .mapToDouble(i -> values[i] * point[columns[i]])
          .sum();
    }
  }

  record Product(int first, int second, double value) {}

  /** {@code sign} is 1 where convex terms make a convex problem, and -1 where concave ones do. */
  static QuadraticForm of(QuadraticTerms terms, double sign, Columns columns) {
    List<Square> squares = new ArrayList<>();
    List<Product> products = new ArrayList<>();
    boolean convex = true;
    for (List<Product> group : groups(merged(terms))) {
      int[] members =
          group.stream()
              .flatMapToInt(term -> IntStream.of(term.first, term.second))
              .distinct()
              .sorted()
              .toArray();
      Optional<List<Square>> factored =
          members.length > MAX_GROUP_COLUMNS ? Optional.empty() : factor(group, members, sign);
      convex &= factored.isPresent();
      // SCIP makes products of binaries linear, which serves it better.
      boolean binary =
          Arrays.stream(members).allMatch(column -> columns.types().get(column) == Columns.BINARY);
      if (factored.isPresent() && !binary) {
        squares.addAll(factored.get());
      } else {
        products.addAll(group);
      }
    }
    return new QuadraticForm(squares, products, convex);
  }

  /** With repeated terms summed and zeros left out. */
  static List<Product> merged(QuadraticTerms terms) {
    Map<Long, Double> sums = new TreeMap<>();
    for (int term = 0; term < terms.count(); term++) {
      long low = Math.min(terms.first().get(term), terms.second().get(term));
      long high = Math.max(terms.first().get(term), terms.second().get(term));
      sums.merge((low << 32) | high, terms.values().get(term), Double::sum);
    }
    return sums.entrySet().stream()
        .filter(sum -> sum.getValue() != 0)
        .map(
            sum -> new Product((int) (sum.getKey() >> 32), sum.getKey().intValue(), sum.getValue()))
        .toList();
  }

  static double value(QuadraticTerms terms, double[] point) {
    double sum = 0;
    for (int i = 0; i < terms.count(); i++) {
      sum += terms.values().get(i) * point[terms.first().get(i)] * point[terms.second().get(i)];
    }
    return sum;
  }

  /** Splits the terms into groups that share no column. */
  private static Collection<List<Product>> groups(List<Product> terms) {
    Map<Integer, Integer> parents = new HashMap<>();
    for (Product term : terms) {
      int first = root(parents, term.first);
      int second = root(parents, term.second);
      if (first != second) {
        parents.put(Math.max(first, second), Math.min(first, second));
      }
    }
    Map<Integer, List<Product>> groups = new TreeMap<>();
    for (Product term : terms) {
      groups.computeIfAbsent(root(parents, term.first), root -> new ArrayList<>()).add(term);
    }
    return groups.values();
  }

  private static int root(Map<Integer, Integer> parents, int column) {
    int at = column;
    for (Integer parent = parents.get(at); parent != null; parent = parents.get(at)) {
      int above = parents.getOrDefault(parent, parent);
      parents.put(at, above);
      at = above;
    }
    return at;
  }

  /** A Cholesky factor with pivoting; empty if the matrix is not positive semidefinite. */
  private static Optional<List<Square>> factor(List<Product> group, int[] members, double sign) {
    int size = members.length;
    double[][] matrix = new double[size][size];
    for (Product term : group) {
      int i = Arrays.binarySearch(members, term.first);
      int j = Arrays.binarySearch(members, term.second);
      matrix[i][j] += sign * term.value / 2;
      matrix[j][i] += sign * term.value / 2;
    }
    double[] scales = new double[size];
    Arrays.setAll(scales, i -> matrix[i][i]);
    if (Arrays.stream(scales).anyMatch(diagonal -> diagonal <= 0)) {
      return Optional.empty();
    }
    List<Square> squares = new ArrayList<>();
    for (int pivot = pivot(matrix, scales); pivot >= 0; pivot = pivot(matrix, scales)) {
      double[] row = matrix[pivot].clone();
      double diagonal = row[pivot];
      double least = ROUNDING * ROUNDING * scales[pivot];
      int[] used =
          IntStream.range(0, size).filter(i -> row[i] * row[i] > least * scales[i]).toArray();
      for (int i : used) {
        double multiple = row[i] / diagonal;
        for (int j : used) {
          matrix[i][j] -= multiple * row[j];
        }
      }
      for (int i = 0; i < size; i++) {
        matrix[i][pivot] = 0;
        matrix[pivot][i] = 0;
      }
      squares.add(
          new Square(
              sign * diagonal,
              Arrays.stream(used).map(i -> members[i]).toArray(),
              Arrays.stream(used).mapToDouble(i -> row[i] / diagonal).toArray()));
    }
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        if (Math.abs(matrix[i][j]) > 2 * ROUNDING * Math.sqrt(scales[i] * scales[j])) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(squares);
  }

  /** -1 once no positive diagonal entry is left. */
  private static int pivot(double[][] matrix, double[] scales) {
    double largest = 0;
    for (int i = 0; i < scales.length; i++) {
      largest = Math.max(largest, matrix[i][i] / scales[i]);
    }
    for (int i = 0; i < scales.length && largest > ROUNDING; i++) {
      if (matrix[i][i] / scales[i] >= PIVOT_SHARE * largest) {
        return i;
      }
    }
    return -1;
  }
}
