package coptcluster.server.tuning;

import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.run.Task;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** An engine whose time is a function of its parameters, times a noise that depends on the seed. */
final class TestEngine {
  static final double OPTIMUM = 100;

  /** Draws the logarithm of the factor by which a search is slower than usual. */
  interface Noise extends ToDoubleFunction<Random> {}

  static final Noise NONE = random -> 0;
  static final Noise MILD = random -> 0.3 * random.nextGaussian();

  /** A Pareto tail with no mean: one search in ten takes ten times as long as the quickest. */
  static final Noise HEAVY_TAILED = random -> -Math.log(1 - random.nextDouble()) - 1;

  private TestEngine() {}

  /** Equal for equal parameters, and unrelated otherwise, as a real search's path is. */
  static Random path(Task task, long world) {
    String search = task.fileName() + task.parameters().without(Parameters.TIME_LIMIT);
    return new Random(new SplittableRandom(world << 32 ^ search.hashCode()).nextLong());
  }

  static Function<Task, Summary> timed(
      ToDoubleFunction<Task> usualSeconds, Noise noise, long world) {
    return task -> {
      Random path = path(task, world);
      double seconds = usualSeconds.applyAsDouble(task) * Math.exp(noise.applyAsDouble(path));
      return optimal(seconds, OPTIMUM).withAttribute("NodeCnt", 1 + path.nextInt(1_000_000));
    };
  }

  static Summary optimal(double seconds, double objective) {
    return Summary.of(
            SolveStatus.OPTIMAL, new Progress(seconds, objective, objective, Direction.MINIMIZE))
        .withChecked(Checked.SOLUTION);
  }

  /** A search that never ends, and stands at these figures whenever it is stopped. */
  static Summary endless(double objective, double bound, Direction direction) {
    return Summary.of(
        SolveStatus.TIMEOUT, new Progress(Double.POSITIVE_INFINITY, objective, bound, direction));
  }

  static boolean has(Task task, String name, double value) {
    return task.parameters().get(name).equals(OptionalDouble.of(value));
  }
}
