package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.run.EngineVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Nodes of four tokens and eight cores that are still to come, below a root with one core. */
class ProspectTest {
  private static final Offering NODE =
      new Offering(4, 8, 1_000, SimulatedCluster.offering(0, 1).engines(), "highs", Set.of());
  private static final Prospect PROSPECT = new Prospect(NODE, 3);

  private final List<Effect> effects = new ArrayList<>();

  private Scheduler scheduler(Offering offering) {
    return new Scheduler(
        "node-1",
        "host:1",
        offering,
        SchedulerSettings.DEFAULTS,
        () -> 0,
        new Random(1),
        effects::add);
  }

  private static Request request(Needs needs, String... avoid) {
    return new Request("id", new Who("127.0.0.1", "ann", "pc"), 0, needs, Set.of(avoid));
  }

  private static int nodesFor(int count, Needs needs, NodeStatus... present) {
    return PROSPECT.nodesFor(Collections.nCopies(count, request(needs)), List.of(present));
  }

  private Effect answer(Needs needs) {
    Scheduler root = scheduler(SimulatedCluster.offering(0, 1));
    root.expect(PROSPECT);
    root.request(request(needs), Long.MAX_VALUE, 0);
    return effects.get(effects.size() - 1);
  }

  @Test
  void requestsFillNodesByTokensThreadsAndMemory() {
    assertThat(nodesFor(0, Needs.ANY)).isZero();
    assertThat(nodesFor(4, Needs.ANY)).isEqualTo(1);
    assertThat(nodesFor(5, Needs.ANY)).isEqualTo(2);
    assertThat(nodesFor(500, Needs.ANY)).isEqualTo(3);
    assertThat(nodesFor(2, new Needs("", "", 5, 0))).isEqualTo(2);
    assertThat(nodesFor(2, new Needs("", "", 0, NODE.memoryMegabytes()))).isEqualTo(2);
    assertThat(nodesFor(1, Needs.ANY.withAllocation("a", 6))).isEqualTo(2);
  }

  @Test
  void roomOnANodeThatHasComeCountsUnlessItDrainsOrCannotBeReached() {
    Scheduler node = scheduler(NODE);
    Needs six = Needs.ANY.withAllocation("a", 6);
    assertThat(nodesFor(1, six, node.status())).isEqualTo(1);
    assertThat(PROSPECT.nodesFor(List.of(request(Needs.ANY, "host:1")), List.of(node.status())))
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
            PROSPECT.nodesFor(List.of(SimulatedSolve.wish("ann", 0, Needs.ANY, 30_000)), present))
        .isZero();
    assertThat(
            PROSPECT.nodesFor(List.of(SimulatedSolve.wish("ann", 0, Needs.ANY, 90_000)), present))
        .isOne();
  }

  @Test
  void aRootWithCoptAndNoTokensAsksForNodesWithCopt() {
    List<EngineVersion> both = List.of(new EngineVersion("copt", "8.0.4"), NODE.engines().get(0));
    Scheduler root = scheduler(SimulatedCluster.offering(0, 1).withEngines(both, "copt"));
    root.expect(new Prospect(NODE.withEngines(both, "copt"), 3));
    root.request(request(Needs.ANY), Long.MAX_VALUE, 0);

    assertThat(root.waitingFor(NODE.withEngines(both, "copt"), 10)).hasSize(1);
    assertThat(root.waitingFor(NODE, 10)).as("nodes with HiGHS alone").isEmpty();
  }

  @Test
  void whatOnlySuchNodesCouldServeWaitsForThem() {
    assertThat(answer(new Needs("", "", 8, 0)))
        .isInstanceOfSatisfying(
            Effect.Waiting.class, waiting -> assertThat(waiting.reason()).contains("from Slurm"));
    assertThat(answer(Needs.ANY.withAllocation("a", 12))).isInstanceOf(Effect.Waiting.class);
  }

  @Test
  void whatTheyCouldNotServeEitherIsRefused() {
    assertThat(answer(new Needs("", "", 9, 0))).isInstanceOf(Effect.Refused.class);
    assertThat(answer(new Needs("", "other", 0, 0))).isInstanceOf(Effect.Refused.class);
    assertThat(answer(Needs.ANY.withAllocation("a", 13))).isInstanceOf(Effect.Refused.class);
    assertThat(answer(Needs.ANY.withResources(Map.of("gpu", 1))))
        .isInstanceOf(Effect.Refused.class);
  }
}
