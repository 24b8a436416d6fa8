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
 * s. It prints the rates; {@code -Dtuning.runs=40} gives those of docs/tuning.md.
 */
final class TuningRatesTest {
  private static final int RUNS = Integer.getInteger("tuning.runs", 10);
  private static final List<Node> ONE = List.of(Node.PLAIN);
  private static final List<Node> FOUR = Collections.nCopies(4, Node.PLAIN);
  private static final List<Node> UNLIKE =
      List.of(new Node("slow", "scip", 3), Node.PLAIN, new Node("quick", "scip", 0.4));

  @Test
  void aPlantedSettingIsFound() {
    assertThat(found("1 token", TestEngine.MILD, ONE)).isGreaterThan(0.8);
    assertThat(found("4 tokens", TestEngine.MILD, FOUR)).isGreaterThan(0.8);
    assertThat(found("unlike nodes", TestEngine.MILD, UNLIKE)).isGreaterThan(0.8);
    assertThat(found("heavy tails", TestEngine.HEAVY_TAILED, FOUR)).isGreaterThan(0.7);
  }

  @Test
  void pureNoiseIsLeftAtItsDefaults() {
    // The tuner promises 95%, and the rest is room for chance in few runs.
    double least = 0.95 - 2 * Math.sqrt(0.05 * 0.95 / RUNS);
    assertThat(left("1 token", TestEngine.MILD, ONE)).isGreaterThan(least);
    assertThat(left("4 tokens", TestEngine.MILD, FOUR)).isGreaterThan(least);
    assertThat(left("unlike nodes", TestEngine.MILD, UNLIKE)).isGreaterThan(least);
    assertThat(left("heavy tails", TestEngine.HEAVY_TAILED, FOUR)).isGreaterThan(least);
  }

  private static double found(String name, Noise noise, List<Node> nodes) {
    return rate(
        "Planted, " + name,
        task -> has(task, "Presolve", 3) ? 0.5 : 1,
        noise,
        nodes,
        best -> best.get("Presolve").equals(OptionalDouble.of(3)));
  }

  private static double left(String name, Noise noise, List<Node> nodes) {
    return rate("Pure noise, " + name, task -> 1, noise, nodes, Parameters.NONE::equals);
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
