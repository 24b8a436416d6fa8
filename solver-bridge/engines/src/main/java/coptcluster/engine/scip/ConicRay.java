package coptcluster.engine.scip;

import coptcluster.engine.common.SolverRun;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Cones;
import coptcluster.model.Extensions;
import coptcluster.model.Indicators;
import coptcluster.model.Objective;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SosSets;
import coptcluster.model.check.Evaluation;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks for a direction in which a problem with cones improves without end. SCIP does not find one
 * by itself, and would search such a problem for ever.
 */
final class ConicRay {
  /** For a step of at most 1 in each column, as a part of the largest cost. */
  private static final double LEAST_GAIN = 1e-5;

  /** Missing a cone by e can gain the root of e, so a ray must be exact but for rounding. */
  private static final double ROUNDING = 1e-13;

  private static final int NODE_LIMIT = 100;
  private static final double TIME_SHARE = 0.2;

  private ConicRay() {}

  /** If true, the problem is unbounded unless it is infeasible. */
  static boolean exists(Problem problem, SolverRun run) {
    if (problem.extensions().cones().count() == 0) {
      return false;
    }
    Problem steps = steps(problem);
    if (steps.columns().lower().equals(steps.columns().upper())) {
      return false;
    }
    double largest =
        IntStream.range(0, problem.columns().count())
            .mapToDouble(column -> Math.abs(problem.objective().costs().get(column)))
            .max()
            .orElse(0);
    Parameters shortened =
        run.parameters().with(Parameters.TIME_LIMIT, TIME_SHARE * run.secondsLeft());
    SolverRun brief = new SolverRun(shortened, Monitor.NONE, run.stop());
    // Most problems have no such direction even without their cones, which is quick to tell.
    if (improving(steps.withExtensions(Extensions.NONE), largest, brief).isEmpty()) {
      return false;
    }
    return improving(alongEdges(steps), largest, brief).isPresent()
        || improving(steps, largest, brief).filter(ray -> isExact(steps, ray)).isPresent();
  }

  /** An LP of the steps that move only the heads of cones, where a search is never exact. */
  private static Problem alongEdges(Problem steps) {
    Columns columns = steps.columns();
    double[] lower =
        IntStream.range(0, columns.count()).mapToDouble(columns.lower()::get).toArray();
    double[] upper =
        IntStream.range(0, columns.count()).mapToDouble(columns.upper()::get).toArray();
    Cones cones = steps.extensions().cones();
    for (int cone = 0; cone < cones.count(); cone++) {
      int[] members = Problems.members(cones, cone);
      for (int i = Math.max(1, Problems.headCount(cones, cone)); i < members.length; i++) {
        lower[members[i]] = 0;
        upper[members[i]] = 0;
      }
    }
    return new Problem(
        steps.objective(),
        new Columns(DoubleBuffer.wrap(lower), DoubleBuffer.wrap(upper), columns.types()),
        steps.rows(),
        steps.matrix(),
        Extensions.NONE);
  }

  private static Optional<DoubleBuffer> improving(
      Problem steps, double largestCost, SolverRun run) {
    Outcome best = ScipSolve.aside(run, steps, NODE_LIMIT);
    double gain = -steps.objective().direction() * best.summary().figures().objective();
    return gain > LEAST_GAIN * largestCost
        ? Optional.of(((Bundle) best.arrays()).get(Section.VALUES))
        : Optional.empty();
  }

  /** The steps that no bound or row ends, and that move no column which anything else restricts. */
  private static Problem steps(Problem problem) {
    Columns columns = problem.columns();
    double[] lower = reach(columns.lower(), -1);
    double[] upper = reach(columns.upper(), 1);
    Extensions more = problem.extensions();
    Cones cones = more.cones();
    IntConsumer pin =
        column -> {
          lower[column] = 0;
          upper[column] = 0;
        };
    IntStream.range(0, columns.count()).filter(columns::isInteger).forEach(pin);
    Stream.of(
            problem.objective().quadratic().first(),
            problem.objective().quadratic().second(),
            more.quadraticRows().terms().first(),
            more.quadraticRows().terms().second(),
            more.quadraticRows().rows().linear().indices(),
            more.sosSets().members().indices(),
            more.indicators().rows().linear().indices())
        .flatMapToInt(used -> IntStream.range(0, used.limit()).map(used::get))
        .forEach(pin);
    for (int cone = 0; cone < cones.count(); cone++) {
      int[] members = Problems.members(cones, cone);
      int heads = Math.max(1, Problems.headCount(cones, cone));
      Arrays.stream(members, 0, heads).forEach(head -> lower[head] = 0);
    }
    byte[] types = new byte[columns.count()];
    Arrays.fill(types, Columns.CONTINUOUS);
    Objective objective = problem.objective();
    return new Problem(
        new Objective(objective.maximize(), 0, objective.costs(), QuadraticTerms.NONE),
        new Columns(DoubleBuffer.wrap(lower), DoubleBuffer.wrap(upper), ByteBuffer.wrap(types)),
        new Rows(
            DoubleBuffer.wrap(reach(problem.rows().lower(), Double.NEGATIVE_INFINITY)),
            DoubleBuffer.wrap(reach(problem.rows().upper(), Double.POSITIVE_INFINITY)),
            Buffers.NO_INTS),
        problem.matrix(),
        new Extensions(QuadraticRows.NONE, SosSets.NONE, Indicators.NONE, cones));
  }

  /** 0 where there is a bound, and {@code open} where there is none. */
  private static double[] reach(DoubleBuffer bounds, double open) {
    return IntStream.range(0, bounds.limit())
        .mapToDouble(i -> Math.abs(bounds.get(i)) < SolverRun.INFINITY ? 0 : open)
        .toArray();
  }

  private static boolean isExact(Problem steps, DoubleBuffer ray) {
    Columns columns = steps.columns();
    Rows rows = steps.rows();
    Cones cones = steps.extensions().cones();
    DoubleBuffer activities = DoubleBuffer.wrap(Evaluation.rowActivities(steps, ray));
    return isWithin(ray, columns.lower(), columns.upper())
        && isWithin(activities, rows.lower(), rows.upper())
        && IntStream.range(0, cones.count()).allMatch(cone -> isInside(cones, cone, ray));
  }

  private static boolean isWithin(DoubleBuffer values, DoubleBuffer lower, DoubleBuffer upper) {
    return IntStream.range(0, values.limit())
        .allMatch(
            i -> Math.max(lower.get(i) - values.get(i), values.get(i) - upper.get(i)) <= ROUNDING);
  }

  private static boolean isInside(Cones cones, int cone, DoubleBuffer ray) {
    int heads = Problems.headCount(cones, cone);
    if (heads == 0) {
      return ExponentialCone.of(cones, cone).contains(ray, ROUNDING);
    }
    double[] x = Arrays.stream(Problems.members(cones, cone)).mapToDouble(ray::get).toArray();
    double squares = Arrays.stream(x, heads, x.length).map(value -> value * value).sum();
    return squares <= heads * x[0] * x[heads - 1] * (1 + ROUNDING);
  }
}
