package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.run.EngineVersion;
import coptcluster.server.scheduling.node.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Nodes of four tokens and eight cores that are still to come, below a root with one core. */
class ExpectedNodesTest {
  private static final Inventory NODE =
      new Inventory(4, 8, 1_000, SimulatedCluster.inventory(0, 1).engines(), "highs", Set.of());
  private static final ExpectedNodes EXPECTED = new ExpectedNodes(NODE, 3);

  private final List<Effect> effects = new ArrayList<>();

  private Scheduler scheduler(Inventory inventory) {
    return new Scheduler(
        "node-1",
        "host:1",
        inventory,
        SchedulerSettings.DEFAULTS,
        () -> 0,
        () -> Instant.EPOCH,
        new Random(1),
        effects::add);
  }

  private static Request request(Requirements requirements, String... avoid) {
    return new Request("id", new Who("127.0.0.1", "ann", "pc"), 0, requirements, Set.of(avoid));
  }

  private static int nodesFor(int count, Requirements requirements, NodeStatus... present) {
    return EXPECTED.nodesFor(Collections.nCopies(count, request(requirements)), List.of(present));
  }

  private Effect answer(Requirements requirements) {
    Scheduler root = scheduler(SimulatedCluster.inventory(0, 1));
    root.expect(EXPECTED);
    root.request(request(requirements), Long.MAX_VALUE, 0);
    return effects.get(effects.size() - 1);
  }

  @Test
  void requestsFillNodesByTokensThreadsAndMemory() {
    assertThat(nodesFor(0, Requirements.ANY)).isZero();
    assertThat(nodesFor(4, Requirements.ANY)).isEqualTo(1);
    assertThat(nodesFor(5, Requirements.ANY)).isEqualTo(2);
    assertThat(nodesFor(500, Requirements.ANY)).isEqualTo(3);
    assertThat(nodesFor(2, new Requirements("", "", 5, 0))).isEqualTo(2);
    assertThat(nodesFor(2, new Requirements("", "", 0, NODE.memoryMegabytes()))).isEqualTo(2);
    assertThat(nodesFor(1, Requirements.ANY.forAllocation("a", 6))).isEqualTo(2);
  }

  @Test
  void roomOnANodeThatHasComeCountsUnlessItDrainsOrCannotBeReached() {
    Scheduler node = scheduler(NODE);
    Requirements six = Requirements.ANY.forAllocation("a", 6);
    assertThat(nodesFor(1, six, node.status())).isEqualTo(1);
    assertThat(
            EXPECTED.nodesFor(List.of(request(Requirements.ANY, "host:1")), List.of(node.status())))
        .isEqualTo(1);

    node.pause(Pause.DRAINING, true);

    assertThat(nodesFor(1, six, node.status())).isEqualTo(2);
  }

  @Test
  void roomOnANodeThatEndsTooSoonDoesNotCount() {
    Scheduler node = scheduler(NODE);
    node.setTimeLeft(new TimeLeft(60_000, 3_600_000));
    List<NodeStatus> present = List.of(node.status());
    assertThat(
            EXPECTED.nodesFor(
                List.of(SimulatedSolve.request("ann", 0, Requirements.ANY, 30_000)), present))
        .isZero();
    assertThat(
            EXPECTED.nodesFor(
                List.of(SimulatedSolve.request("ann", 0, Requirements.ANY, 90_000)), present))
        .isOne();
  }

  @Test
  void aRootWithCoptAndNoTokensAsksForNodesWithCopt() {
    List<EngineVersion> both = List.of(new EngineVersion("copt", "8.0.4"), NODE.engines().get(0));
    Scheduler root = scheduler(SimulatedCluster.inventory(0, 1).withEngines(both, "copt"));
    root.expect(new ExpectedNodes(NODE.withEngines(both, "copt"), 3));
    root.request(request(Requirements.ANY), Long.MAX_VALUE, 0);

    assertThat(root.waitingFor(NODE.withEngines(both, "copt"), 10)).hasSize(1);
    assertThat(root.waitingFor(NODE, 10)).as("nodes with HiGHS alone").isEmpty();
  }

  @Test
  void whatOnlySuchNodesCouldServeWaitsForThem() {
    assertThat(answer(new Requirements("", "", 8, 0)))
        .isInstanceOfSatisfying(
            Effect.Waiting.class, waiting -> assertThat(waiting.reason()).contains("from Slurm"));
    assertThat(answer(Requirements.ANY.forAllocation("a", 12))).isInstanceOf(Effect.Waiting.class);
  }

  @Test
  void whatTheyCouldNotServeEitherIsRefused() {
    assertThat(answer(new Requirements("", "", 9, 0))).isInstanceOf(Effect.Refused.class);
    assertThat(answer(new Requirements("", "other", 0, 0))).isInstanceOf(Effect.Refused.class);
    assertThat(answer(Requirements.ANY.forAllocation("a", 13))).isInstanceOf(Effect.Refused.class);
    assertThat(answer(Requirements.ANY.withResources(Map.of("gpu", 1))))
        .isInstanceOf(Effect.Refused.class);
  }
}
