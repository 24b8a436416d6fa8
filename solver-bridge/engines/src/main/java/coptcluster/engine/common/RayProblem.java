package coptcluster.engine.common;

import coptcluster.engine.ProblemExtender;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import coptcluster.model.check.Hessian;
import coptcluster.model.check.RayCheck;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * An LP over the directions that no bound or linear row stops, and in which the objective does not
 * bend.
 */
public final class RayProblem {
  private RayProblem() {}

  /** No step is longer than 1, and the {@code held} columns stand still. */
  public static Problem of(Problem problem, BitSet held) {
    Objective objective = problem.objective();
    Columns columns = problem.columns();
    Rows rows = problem.rows();
    BitSet none = new BitSet();
    ProblemExtender rays =
        new ProblemExtender(
            new Problem(
                new Objective(
                    objective.maximize(), 0, scaledUp(objective.costs()), QuadraticTerms.NONE),
                Columns.continuous(
                    opened(columns.lower(), held, -1), opened(columns.upper(), held, 1)),
                new Rows(
                    opened(rows.lower(), none, Double.NEGATIVE_INFINITY),
                    opened(rows.upper(), none, Double.POSITIVE_INFINITY),
                    Buffers.NO_INTS),
                problem.matrix(),
                Extensions.NONE));
    SparseVectors hessian = Hessian.of(objective.quadratic(), columns.count());
    for (int column = 0; column < hessian.count(); column++) {
      int flat = rays.addRow(0, 0);
      for (int entry = hessian.start(column); entry < hessian.end(column); entry++) {
        int other = hessian.indices().get(entry);
        rays.addEntry(flat, other, hessian.values().get(entry));
        if (other != column) {
          rays.addEntry(rows.count() + other, column, hessian.values().get(entry));
        }
      }
    }
    return rays.build();
  }

  /** A solver would take costs that are all tiny for zero. */
  private static DoubleBuffer scaledUp(DoubleBuffer costs) {
    double largest =
        IntStream.range(0, costs.limit()).mapToDouble(i -> Math.abs(costs.get(i))).max().orElse(0);
    return largest == 0 || largest >= 1
        ? costs
        : DoubleBuffer.wrap(
            IntStream.range(0, costs.limit()).mapToDouble(i -> costs.get(i) / largest).toArray());
  }

  private static DoubleBuffer opened(DoubleBuffer bounds, BitSet held, double whereAbsent) {
    double[] opened = new double[bounds.limit()];
    Arrays.setAll(opened, i -> RayCheck.isAbsent(bounds.get(i)) && !held.get(i) ? whereAbsent : 0);
    return DoubleBuffer.wrap(opened);
  }
}
