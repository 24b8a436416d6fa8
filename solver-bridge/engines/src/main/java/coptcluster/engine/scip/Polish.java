package coptcluster.engine.scip;

import coptcluster.engine.common.SolverRun;
import coptcluster.model.Names;
import coptcluster.model.Problem;
import coptcluster.model.check.Evaluation;
import coptcluster.model.check.SolutionCheck;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Sharpens the solution of a nonlinear problem. SCIP closes in on a curved optimum with straight
 * cuts, so an objective that is right to 1e-6 leaves the values off by 1e-3. Newton's method on the
 * bounds and conditions that bind finds them almost exactly.
 */
final class Polish {
  /** For all the steps together, each of which solves a dense system: about half a second. */
  private static final double MAX_OPERATIONS = 1e9;

  private static final int MAX_STEPS = 200;

  /** Keeps the system solvable where conditions repeat each other or the objective is flat. */
  private static final double DAMPING = 1e-10;

  private static final double BINDING = 1e-6;
  private static final double CONVERGED = 1e-9;
  private static final double WRONG_SIGN = 1e-8;

  /** By using its tolerances, SCIP's point may be this much better than any true solution. */
  private static final double ALLOWED_LOSS = 1e-5;

  /** The duals are the objective's slopes, as COPT's are. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Point(double[] values, double[] rowDuals, double[] reducedCosts) {}

  private final Neighbourhood around;
  private final List<Condition> conditions;
  private final double[] point;

  /** For each column and then each condition: -1 if it is held at its lower end, 1 at its upper. */
  private final int[] sides;

  private final double[] multipliers;

  private Polish(Neighbourhood around, double[] start) {
    this.around = around;
    conditions = around.conditions;
    point = start.clone();
    sides = new int[point.length + conditions.size()];
    multipliers = new double[conditions.size()];
    for (int item = 0; item < sides.length; item++) {
      double value = value(item);
      double margin = BINDING * Math.max(1, Math.abs(value));
      if (value <= lower(item) + margin || lower(item) == upper(item)) {
        hold(item, -1);
      } else if (value >= upper(item) - margin) {
        hold(item, 1);
      }
    }
  }

  /** Empty unless it reaches a solution that meets the optimality conditions and is as good. */
  static Optional<Point> of(Problem problem, double[] start, SolverRun run) {
    Neighbourhood around = new Neighbourhood(problem, start);
    Polish polish = new Polish(around, start);
    if (!polish.converge(run)) {
      return Optional.empty();
    }
    DoubleBuffer values = DoubleBuffer.wrap(polish.point);
    double objective = Evaluation.objective(problem, values);
    double loss = around.objective.value(polish.point) - around.objective.value(start);
    if (loss > ALLOWED_LOSS * Math.max(1, Math.abs(objective))
        || !SolutionCheck.violations(problem, Names.NONE, values, objective, run.parameters(), true)
            .isEmpty()) {
      return Optional.empty();
    }
    double direction = problem.objective().direction();
    double[] rowDuals = new double[problem.rows().count()];
    Arrays.setAll(rowDuals, row -> -direction * polish.multipliers[row] + 0.0);
    double[] reducedCosts = polish.gradient();
    Arrays.setAll(reducedCosts, i -> polish.sides[i] == 0 ? 0 : direction * reducedCosts[i] + 0.0);
    return Optional.of(new Point(polish.point, rowDuals, reducedCosts));
  }

  private boolean converge(SolverRun run) {
    double operations = 0;
    int restingSteps = 0;
    for (int count = 0; count < MAX_STEPS && !run.isOver(); count++) {
      int[] free = IntStream.range(0, point.length).filter(column -> sides[column] == 0).toArray();
      int[] held =
          IntStream.range(0, conditions.size()).filter(i -> sides[point.length + i] != 0).toArray();
      operations += Math.pow((double) free.length + held.length, 3) / 3;
      if (operations > MAX_OPERATIONS) {
        return false;
      }
      // The curvature depends on the multipliers, so the first round only estimates those.
      double[] change = eliminate(system(free, held, count == 0));
      if (!Arrays.stream(change).allMatch(Double::isFinite)) {
        return false;
      }
      for (int i = 0; i < held.length; i++) {
        multipliers[held[i]] += change[free.length + i];
      }
      boolean rests = count > 0 && advance(free, change) && isStationary() && !releaseWorst();
      // One more step takes the error down to rounding.
      restingSteps = rests ? restingSteps + 1 : 0;
      if (restingSteps == 2) {
        return IntStream.range(0, sides.length).allMatch(this::isMet);
      }
    }
    return false;
  }

  /** Newton's equations, each with its right side last, for the free columns and multipliers. */
  private double[][] system(int[] free, int[] held, boolean estimate) {
    int size = free.length + held.length;
    double[][] system = new double[size][size + 1];
    int[] places = new int[point.length];
    Arrays.fill(places, -1);
    double[] gradient = gradient();
    for (int i = 0; i < free.length; i++) {
      places[free[i]] = i;
      system[i][i] = estimate ? 1 : DAMPING;
      system[i][size] = -gradient[free[i]];
    }
    addCurvature(system, places, around.objective, estimate ? 0 : 1);
    for (int i = 0; i < held.length; i++) {
      int row = free.length + i;
      int item = point.length + held[i];
      Condition condition = conditions.get(held[i]);
      addCurvature(system, places, condition, multipliers[held[i]]);
      condition.slopes(
          point,
          (column, value) -> {
            if (places[column] >= 0) {
              system[row][places[column]] += value;
              system[places[column]][row] += value;
            }
          });
      system[row][row] = -DAMPING;
      double residual = (sides[item] < 0 ? lower(item) : upper(item)) - value(item);
      // A residual that is only rounding would be divided by the damping.
      system[row][size] = estimate || Math.abs(residual) < 1e-14 ? 0 : residual;
    }
    return system;
  }

  private void addCurvature(double[][] system, int[] places, Condition condition, double weight) {
    condition.curvatures(
        point,
        (first, second, value) -> {
          if (places[first] >= 0 && places[second] >= 0) {
            system[places[first]][places[second]] += weight * value;
          }
        });
  }

  /** Steps as far as the first bound in the way, and holds that. Returns whether all is at rest. */
  private boolean advance(int[] free, double[] change) {
    double[] rates = new double[sides.length];
    boolean resting = true;
    for (int i = 0; i < free.length; i++) {
      rates[free[i]] = change[i];
      resting &= Math.abs(change[i]) <= BINDING * Math.max(1, Math.abs(point[free[i]]));
    }
    double length = 1;
    int blocking = -1;
    for (int item = 0; item < sides.length; item++) {
      if (sides[item] != 0) {
        continue;
      }
      int at = item;
      if (item >= point.length) {
        condition(item).slopes(point, (column, value) -> rates[at] += value * rates[column]);
      }
      double room = rates[item] < 0 ? value(item) - lower(item) : upper(item) - value(item);
      if (room + CONVERGED < length * Math.abs(rates[item])) {
        length = room <= 0 ? 0 : room / Math.abs(rates[item]);
        blocking = item;
      }
    }
    for (int column : free) {
      point[column] += length * rates[column];
    }
    if (blocking >= 0) {
      hold(blocking, rates[blocking] < 0 ? -1 : 1);
    }
    return resting && blocking < 0;
  }

  private boolean isStationary() {
    double[] gradient = gradient();
    double allowed = CONVERGED * slopeScale();
    return IntStream.range(0, point.length)
        .allMatch(column -> sides[column] != 0 || Math.abs(gradient[column]) <= allowed);
  }

  /** Lets go of what most holds the objective back from the wrong side, if anything does. */
  private boolean releaseWorst() {
    double[] gradient = gradient();
    double worst = WRONG_SIGN * slopeScale();
    int released = -1;
    for (int item = 0; item < sides.length; item++) {
      double slope = item < point.length ? gradient[item] : -multipliers[item - point.length];
      if (lower(item) < upper(item) && sides[item] * slope > worst) {
        worst = sides[item] * slope;
        released = item;
      }
    }
    if (released >= 0) {
      sides[released] = 0;
    }
    if (released >= point.length) {
      multipliers[released - point.length] = 0;
    }
    return released >= 0;
  }

  /** Whether an item is within its range, and at its end if it has a price. */
  private boolean isMet(int item) {
    double value = value(item);
    double margin = 10 * CONVERGED * Math.max(1, Math.abs(value));
    return value >= (sides[item] > 0 ? upper(item) : lower(item)) - margin
        && value <= (sides[item] < 0 ? lower(item) : upper(item)) + margin;
  }

  private double slopeScale() {
    double[] largest = {1};
    around.objective.slopes(
        point, (column, value) -> largest[0] = Math.max(largest[0], Math.abs(value)));
    return largest[0];
  }

  /** Of the objective plus each condition times its multiplier. */
  private double[] gradient() {
    double[] gradient = new double[point.length];
    around.objective.slopes(point, (column, value) -> gradient[column] += value);
    for (int i = 0; i < multipliers.length; i++) {
      double multiplier = multipliers[i];
      if (multiplier != 0) {
        conditions.get(i).slopes(point, (column, value) -> gradient[column] += multiplier * value);
      }
    }
    return gradient;
  }

  private void hold(int item, int side) {
    sides[item] = side;
    if (item < point.length) {
      point[item] = side < 0 ? lower(item) : upper(item);
    }
  }

  private Condition condition(int item) {
    return conditions.get(item - point.length);
  }

  private double value(int item) {
    return item < point.length ? point[item] : condition(item).value(point);
  }

  private double lower(int item) {
    return item < point.length ? around.lower[item] : condition(item).lower();
  }

  private double upper(int item) {
    return item < point.length ? around.upper[item] : condition(item).upper();
  }

  /**
   * Gaussian elimination with row pivoting. A singular system gives numbers that are not finite.
   */
  private static double[] eliminate(double[][] system) {
    int size = system.length;
    for (int column = 0; column < size; column++) {
      int largest = column;
      for (int row = column + 1; row < size; row++) {
        largest = Math.abs(system[row][column]) > Math.abs(system[largest][column]) ? row : largest;
      }
      double[] pivot = system[largest];
      system[largest] = system[column];
      system[column] = pivot;
      for (int row = column + 1; row < size; row++) {
        double[] target = system[row];
        double multiple = target[column] / pivot[column];
        if (multiple != 0) {
          for (int i = column; i <= size; i++) {
            target[i] -= multiple * pivot[i];
          }
        }
      }
    }
    double[] solution = new double[size];
    for (int row = size - 1; row >= 0; row--) {
      double rest = system[row][size];
      for (int i = row + 1; i < size; i++) {
        rest -= system[row][i] * solution[i];
      }
      solution[row] = rest / system[row][row];
    }
    return solution;
  }
}
