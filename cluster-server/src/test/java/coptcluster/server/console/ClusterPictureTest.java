package coptcluster.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import coptcluster.server.console.ClusterView.State;
import coptcluster.server.network.Owner;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.tree.Member;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.Statuses;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterPictureTest {
  private final WorkMemory memory = new WorkMemory(0);

  private static Member member(NodeStatus status, long heardMillis, Member.Loss loss) {
    return new Member(List.of(status.id()), status.address(), status, heardMillis, false, loss);
  }

  private static NodeWork work(String id, long endedJobs, long upMillis) {
    Holder holder =
        new Holder(
            id,
            id + "-1",
            "interactive",
            "ann",
            "desk",
            1,
            null,
            "idle",
            "highs",
            1,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            false);
    return new NodeWork(
        id, List.of(new NodeWork.Held(holder, new Owner("ann", true, ""))), 2, endedJobs, upMillis);
  }

  private ClusterView view(long nowMillis, List<Member> members) {
    NodeWork none = new NodeWork("root-1", List.of(), 0, 0, nowMillis);
    return new ClusterPicture(
            Instant.ofEpochMilli(nowMillis),
            nowMillis,
            Statuses.of("root-1", 0, 0),
            none,
            members,
            memory.snapshot())
        .view(held -> true, null, null);
  }

  @Test
  void onlyTokensThatCanBeGivenOutAreFree() {
    ClusterView view =
        view(
            10_000,
            List.of(
                member(Statuses.of("over-1", 3, 1), 10_000, null),
                member(Statuses.of("zero-1", 2, 0), 10_000, null),
                member(Statuses.of("drained-1", 0, 4, Pause.DRAINING), 10_000, null),
                member(Statuses.of("hung-1", 1, 8), 0, null),
                member(Statuses.of("lost-1", 5, 16), 0, new Member.Loss("", "")),
                member(Statuses.of("well-1", 1, 3), 10_000, null)));

    assertThat(view.tokens()).isEqualTo(new ClusterView.ClusterTokens(7, 16, 2));
    assertThat(view.nodes().subList(1, 7))
        .extracting(ClusterView.Node::state, node -> node.tokens().used())
        .containsExactly(
            tuple(State.FULL, 3),
            tuple(State.NO_TOKENS, 2),
            tuple(State.DRAINING, 0),
            tuple(State.SILENT, 1),
            tuple(State.LOST, 5),
            tuple(State.READY, 1));
  }

  @Test
  void aNodeThatHangsKeepsItsHoldersAsOldAndALostOneHasNone() {
    NodeStatus status = Statuses.of("a-1", 1, 1);
    List<Member> linked = List.of(member(status, 0, null));
    memory.take(List.of(work("a-1", 0, 0)), List.of(), linked, 0);
    assertThat(view(100, linked).holders()).extracting(Holder::old).containsExactly(false);

    memory.take(List.of(), List.of(new MissingNode("a:1", "it does not answer")), linked, 1_000);
    ClusterView hung = view(3_000, linked);
    assertThat(hung.count(State.SILENT)).isEqualTo(1);
    assertThat(hung.holders()).extracting(Holder::old).containsExactly(true);
    assertThat(hung.waiting()).isEqualTo(2);

    ClusterView lost = view(40_000, List.of(member(status, 0, new Member.Loss("", ""))));
    assertThat(lost.holders()).isEmpty();
    assertThat(lost.waiting()).isZero();
    assertThat(view(40_000, List.of(member(Statuses.of("a-2", 0, 1), 40_000, null))).holders())
        .isEmpty();
  }

  @Test
  void endedJobsCountOnceOverRestartsAndNotFromBeforeThisNodeStarted() {
    List<Member> members = List.of(member(Statuses.of("a-1", 0, 1), 0, null));
    memory.take(List.of(work("a-1", 500, 99_000)), List.of(), members, 1_000);
    memory.take(List.of(work("a-1", 507, 100_000)), List.of(), members, 2_000);
    memory.take(List.of(work("a-1", 503, 99_500)), List.of(), members, 1_500);
    memory.take(List.of(work("a-2", 3, 1_000)), List.of(), members, 9_000);
    assertThat(memory.endedBelow()).isEqualTo(10);
  }
}
