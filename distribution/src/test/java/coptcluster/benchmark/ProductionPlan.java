package coptcluster.benchmark;

import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Random;

/**
 * How much of each product to make and to keep in each week, with 5,000,000 nonzeros. Costs,
 * demands, capacities and machine hours are drawn anew for each week, with the few digits that a
 * planner's tables have.
 */
final class ProductionPlan {
  private static final int PRODUCTS = 10_000;
  private static final int WEEKS = 50;
  private static final int MACHINES = 200;
  private static final int MACHINES_PER_PRODUCT = 7;

  // The rows: a balance for each product and week, the machines' weeks, and the closing stocks.
  private static final int BALANCES = PRODUCTS * WEEKS;
  private static final int FIRST_CLOSING_ROW = BALANCES + MACHINES * WEEKS;
  private static final int ROWS = FIRST_CLOSING_ROW + PRODUCTS;
  private static final int COLUMNS = 2 * BALANCES;
  private static final int NONZEROS = BALANCES * (MACHINES_PER_PRODUCT + 3);

  private final Random random = new Random(1);
  private final DoubleBuffer costs = DoubleBuffer.allocate(COLUMNS);
  private final DoubleBuffer limits = DoubleBuffer.allocate(COLUMNS);
  private final IntBuffer starts = IntBuffer.allocate(COLUMNS + 1).put(0);
  private final IntBuffer indices = IntBuffer.allocate(NONZEROS);
  private final DoubleBuffer values = DoubleBuffer.allocate(NONZEROS);

  private ProductionPlan() {}

  /**
   * The protocol cannot load without solving, so the last column's bounds cross: HiGHS sees that
   * before it starts on a solve.
   */
  static Problem withCrossedBounds() {
    ProductionPlan plan = new ProductionPlan();
    for (int product = 0; product < PRODUCTS; product++) {
      plan.addProduction(product);
    }
    for (int product = 0; product < PRODUCTS; product++) {
      plan.addStocks(product);
    }
    return new Problem(
        new Objective(false, 0, plan.costs.flip(), QuadraticTerms.NONE),
        Columns.continuous(
            DoubleBuffer.allocate(COLUMNS).put(COLUMNS - 1, 1e6), plan.limits.flip()),
        plan.rows(),
        new SparseVectors(plan.starts.flip(), plan.indices.flip(), plan.values.flip()),
        Extensions.NONE);
  }

  private void addProduction(int product) {
    int[] machines =
        random.ints(0, MACHINES).distinct().limit(MACHINES_PER_PRODUCT).sorted().toArray();
    for (int week = 0; week < WEEKS; week++) {
      addEntry(product * WEEKS + week, 1);
      for (int machine : machines) {
        addEntry(BALANCES + machine * WEEKS + week, hundredths(0.1, 5));
      }
      endColumn(hundredths(5, 200), random.nextInt(500, 2_000));
    }
  }

  private void addStocks(int product) {
    for (int week = 0; week < WEEKS; week++) {
      addEntry(product * WEEKS + week, -1);
      addEntry(week + 1 < WEEKS ? product * WEEKS + week + 1 : FIRST_CLOSING_ROW + product, 1);
      endColumn(hundredths(0.05, 4), random.nextInt(1_000, 5_000));
    }
  }

  private Rows rows() {
    double[] lower = new double[ROWS];
    double[] upper = new double[ROWS];
    for (int row = 0; row < ROWS; row++) {
      if (row < BALANCES) {
        lower[row] = random.nextInt(500);
        upper[row] = lower[row];
      } else if (row < FIRST_CLOSING_ROW) {
        lower[row] = Double.NEGATIVE_INFINITY;
        upper[row] = random.nextInt(250_000, 350_000);
      } else {
        lower[row] = random.nextInt(200);
        upper[row] = Double.POSITIVE_INFINITY;
      }
    }
    return new Rows(DoubleBuffer.wrap(lower), DoubleBuffer.wrap(upper), Buffers.NO_INTS);
  }

  private void addEntry(int row, double value) {
    indices.put(row);
    values.put(value);
  }

  private void endColumn(double cost, double limit) {
    costs.put(cost);
    limits.put(limit);
    starts.put(indices.position());
  }

  private double hundredths(double least, double most) {
    return Math.rint(random.nextDouble(least, most) * 100) / 100;
  }
}
