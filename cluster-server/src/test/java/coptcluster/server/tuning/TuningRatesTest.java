package coptcluster.server.tuning;

import static coptcluster.server.tuning.TestEngine.has;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Parameters;
import coptcluster.model.run.Task;
import coptcluster.server.tuning.FakeCluster.Node;
import coptcluster.server.tuning.TestEngine.Noise;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/**
 * How often the tuner is right, over many seeded engines. A solve with the defaults takes about 1
 * s. It prints the rates; {@code -Dtuning.runs=1000} gives those of docs/tuning.md.
 */
final class TuningRatesTest {
  private static final int RUNS = Integer.getInteger("tuning.runs", 20);
  private static final List<Node> ONE = List.of(Node.PLAIN);
  private static final List<Node> FOUR = Collections.nCopies(4, Node.PLAIN);
  private static final List<Node> UNLIKE =
      List.of(new Node("slow", "scip", 3), Node.PLAIN, new Node("quick", "scip", 0.4));

  private static final ToDoubleFunction<Task> FLAT = task -> 1;
  private static final ToDoubleFunction<Task> PLANTED = task -> has(task, "Presolve", 3) ? 0.5 : 1;
  private static final Predicate<Parameters> FOUND =
      best -> best.get("Presolve").equals(OptionalDouble.of(3));

  @Test
  void aPlantedSettingIsFound() {
    assertThat(rate("planted, 1 token", PLANTED, TestEngine.MILD, ONE, FOUND)).isGreaterThan(0.8);
    assertThat(rate("planted, 4 tokens", PLANTED, TestEngine.MILD, FOUR, FOUND)).isGreaterThan(0.8);
    assertThat(rate("planted, unlike", PLANTED, TestEngine.MILD, UNLIKE, FOUND)).isGreaterThan(0.8);
  }

  @Test
  void aPlantedSettingIsMostlyFoundUnderHeavyTails() {
    assertThat(rate("planted, heavy tails", PLANTED, TestEngine.HEAVY_TAILED, FOUR, FOUND))
        .isGreaterThan(0.4);
  }

  @Test
  void pureNoiseIsLeftAtItsDefaults() {
    Predicate<Parameters> left = Parameters.NONE::equals;
    // The test promises 95%, and the rest is room for chance in few runs.
    double least = 0.95 - 2 * Math.sqrt(0.05 * 0.95 / RUNS);
    assertThat(rate("noise, 1 token", FLAT, TestEngine.MILD, ONE, left)).isGreaterThan(least);
    assertThat(rate("noise, 4 tokens", FLAT, TestEngine.MILD, FOUR, left)).isGreaterThan(least);
    assertThat(rate("noise, unlike", FLAT, TestEngine.MILD, UNLIKE, left)).isGreaterThan(least);
    assertThat(rate("noise, heavy tails", FLAT, TestEngine.HEAVY_TAILED, FOUR, left))
        .isGreaterThan(least);
  }

  private static double rate(
      String name,
      ToDoubleFunction<Task> seconds,
      Noise noise,
      List<Node> nodes,
      Predicate<Parameters> right) {
    int rights = 0;
    int several = 0;
    for (long world = 0; world < RUNS; world++) {
      FakeCluster cluster = new FakeCluster(TestEngine.timed(seconds, noise, world), nodes);
      Parameters best = cluster.tune(120).tuned().get(0);
      rights += right.test(best) ? 1 : 0;
      several += best.asMap().size() > 1 ? 1 : 0;
    }
    System.out.printf(
        "%s: right in %d of %d runs; %d with more than one change%n", name, rights, RUNS, several);
    return (double) rights / RUNS;
  }
}
