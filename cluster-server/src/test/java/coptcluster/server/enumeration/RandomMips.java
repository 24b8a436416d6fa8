package coptcluster.server.enumeration;

import static coptcluster.testing.DenseProblem.INFINITY;
import static coptcluster.testing.DenseProblem.bytes;
import static coptcluster.testing.DenseProblem.doubles;
import static coptcluster.testing.DenseProblem.ints;
import static coptcluster.testing.DenseProblem.vectors;

import coptcluster.model.Cones;
import coptcluster.model.Extensions;
import coptcluster.model.Indicators;
import coptcluster.model.OneSidedRows;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.SosSets;
import coptcluster.testing.DenseProblem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Small MIPs of the kinds that solvers get wrong, and that {@link Enumeration} can solve. Every
 * number is a multiple of a quarter, so that doubles hold sums of them exactly.
 */
final class RandomMips {
  private static final double[] WIDE = {
    1e6, 1e9, 2e9, 2147483647, 1e10, INFINITY, INFINITY, INFINITY
  };

  private final SplittableRandom random;
  private final DenseProblem problem;
  private final int count;

  /** The rows are laid around this point, so that most problems have a solution. */
  private final double[] point;

  private final List<Integer> binaries = new ArrayList<>();
  private final List<Integer> capped = new ArrayList<>();
  private final double direction;
  private boolean hasWideInteger;

  private RandomMips(long seed) {
    random = new SplittableRandom(seed);
    direction = chance(0.7) ? 1 : -1;
    problem = direction > 0 ? DenseProblem.minimize() : DenseProblem.maximize();
    count = random.nextInt(3, 9);
    point = new double[count];
  }

  /** With {@code extended}, half the problems have squares, a set or indicators. */
  static Problem make(long seed, boolean extended) {
    return new RandomMips(seed).build(extended);
  }

  private Problem build(boolean extended) {
    boolean squares = chance(0.25) && extended;
    boolean sets = chance(0.2) && extended;
    boolean indicators = chance(0.2) && extended;
    int loose = random.nextInt(Math.min(count, squares ? 2 : 4));
    boolean withCap = chance(0.2);
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, new Random(random.nextLong()));
    for (int column = 0; column < count; column++) {
      if (order.get(column) < loose) {
        addLoose(column);
      } else {
        addListed(column, withCap && chance(0.7));
      }
    }
    for (int row = random.nextInt(1, 7); row > 0; row--) {
      addRow();
    }
    addCap();
    problem.constant(chance(0.2) ? random.nextInt(-50, 50) : 0);
    for (int square = squares ? random.nextInt(1, 4) : 0; square > 0; square--) {
      addSquare();
    }
    return problem
        .build()
        .withExtensions(
            new Extensions(
                QuadraticRows.NONE,
                sets ? set() : SosSets.NONE,
                indicators && !binaries.isEmpty() ? indicators() : Indicators.NONE,
                Cones.NONE));
  }

  /** A column whose values are not listed: a continuous one, or the one integer with no limit. */
  private void addLoose(int column) {
    boolean integer = !hasWideInteger && chance(0.3);
    hasWideInteger |= integer;
    point[column] = random.nextInt(0, 6) + (integer ? 0 : fraction());
    double lower = chance(0.25) ? -wide() : chance(0.6) ? 0 : point[column] - random.nextInt(5);
    double upper = integer || chance(0.3) ? wide() : point[column] + random.nextInt(20);
    problem.column(integer ? 'I' : 'C', cost(), lower, upper);
  }

  /** A {@code cap} column has a huge or absent upper bound, and only one row keeps it small. */
  private void addListed(int column, boolean cap) {
    if (cap) {
      capped.add(column);
      point[column] = random.nextInt(3);
      problem.column('I', cost(), 0, wide());
    } else if (chance(0.25)) {
      binaries.add(column);
      point[column] = random.nextInt(2);
      problem.column('B', cost(), 0, 1);
    } else {
      int lower = chance(0.7) ? 0 : random.nextInt(-3, 3);
      int upper = lower + random.nextInt(1, count > 6 ? 4 : count > 4 ? 6 : 14);
      point[column] = random.nextInt(lower, upper + 1);
      problem.column('I', cost(), lower - fraction(), upper + fraction());
    }
  }

  private void addRow() {
    double[] row = coefficients();
    double activity = activity(row) + (chance(0.08) ? random.nextInt(-9, 9) + fraction() : 0);
    double below = activity - random.nextInt(6) - fraction();
    double above = activity + random.nextInt(6) + fraction();
    switch (random.nextInt(9)) {
      case 0, 1 -> problem.row(activity, activity, row);
      case 2 -> problem.row(below, above, row);
      case 3, 4, 5 -> problem.row(below, INFINITY, row);
      default -> problem.row(-INFINITY, above, row);
    }
  }

  private void addCap() {
    if (!capped.isEmpty()) {
      double[] row = new double[count];
      capped.forEach(column -> row[column] = random.nextInt(2, 9));
      problem.row(-INFINITY, activity(row) + random.nextInt(12), row);
    }
  }

  private void addSquare() {
    double[] factor = new double[count];
    random.ints(random.nextInt(1, 4), 0, count).forEach(i -> factor[i] = random.nextInt(-2, 3));
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < count; j++) {
        if (factor[i] * factor[j] != 0) {
          problem.term(direction * factor[i] * factor[j], i, j);
        }
      }
    }
  }

  private SosSets set() {
    double[] weights = new double[count];
    int[] members = random.ints(random.nextInt(1, 6), 0, count).distinct().toArray();
    for (int i = 0; i < members.length; i++) {
      weights[members[i]] = i + 1;
    }
    return new SosSets(bytes(random.nextInt(1, 3)), vectors(weights));
  }

  private Indicators indicators() {
    int number = random.nextInt(1, 3);
    double[][] rows = new double[number][];
    Arrays.setAll(rows, i -> coefficients());
    return new Indicators(
        ints(random.ints(number, 0, binaries.size()).map(binaries::get).toArray()),
        bytes(random.ints(number, 0, 2).toArray()),
        new OneSidedRows(
            vectors(rows),
            bytes(random.ints(number, 0, 5).map("LLGGE"::charAt).toArray()),
            doubles(
                Arrays.stream(rows)
                    .mapToDouble(row -> activity(row) + random.nextInt(-4, 5))
                    .toArray())));
  }

  private double[] coefficients() {
    double[] row = new double[count];
    for (int column = 0; column < count; column++) {
      double size = chance(0.1) ? random.nextInt(1, 30) + fraction() : random.nextInt(1, 10);
      row[column] = chance(0.35) ? 0 : chance(0.5) ? size : -size;
    }
    row[random.nextInt(count)] = random.nextInt(1, 5);
    return row;
  }

  private double activity(double[] row) {
    return IntStream.range(0, count).mapToDouble(i -> row[i] * point[i]).sum();
  }

  private double cost() {
    return chance(0.25) ? 0 : random.nextInt(-9, 10);
  }

  private double fraction() {
    return chance(0.25) ? random.nextInt(1, 4) / 4.0 : 0;
  }

  private double wide() {
    return WIDE[random.nextInt(WIDE.length)];
  }

  private boolean chance(double probability) {
    return random.nextDouble() < probability;
  }
}
