package coptcluster.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NeighbourTest {
  private static TreeWire.NodeAnswer passOn(TreeWire.NodeAnswer answer) {
    List<TreeWire.NodeFrame> sent = new ArrayList<>();
    Neighbour child = new Neighbour("child", sent::add);
    CompletableFuture<List<TreeWire.NodeAnswer>> asked =
        child.ask(TreeWire.TreeQuery.newBuilder().setTimeoutMillis(600_000).build());
    new Neighbour("parent", frame -> child.receive(frame.getAnswerPart()))
        .serve(sent.get(0).getQuery(), "child", Runnable::run, query -> List.of(answer));
    return asked.join().get(0);
  }

  private static TreeWire.NodeAnswer answerOf(int bytes) {
    // The rest is two tags, each with a length of four bytes.
    return TreeWire.NodeAnswer.newBuilder().setAddress("a".repeat(bytes - 10)).build();
  }

  @Test
  void anAnswerMayHaveEightMegabytes() {
    assertThat(passOn(answerOf(8 << 20)).getAddress().length()).isEqualTo((8 << 20) - 10);
    assertThat(passOn(answerOf((8 << 20) + 1)).getFailure().getMessage()).contains("over 8 MB");
  }

  private final Queue<Runnable> beats = new ArrayDeque<>();
  private final List<TreeWire.NodeFrame> toChild = new ArrayList<>();
  private final Neighbour child = new Neighbour("child", toChild::add, beats::add);

  private static TreeWire.TreeQuery.Builder query() {
    return TreeWire.TreeQuery.newBuilder().setTimeoutMillis(600_000);
  }

  private void beat(int times) {
    for (int beat = 0; beat < times; beat++) {
      List<Runnable> due = List.copyOf(beats);
      beats.clear();
      due.forEach(Runnable::run);
    }
  }

  @Test
  void aNodeThatHangsIsWaitedForOnceAndNotAgainUntilItSpeaks() {
    CompletableFuture<List<TreeWire.NodeAnswer>> first = child.askIfAlive(query().build());
    beat(4);
    assertThat(first).isNotDone();
    beat(1);
    assertThat(first).isCompletedWithValueMatching(answers -> answers.get(0).hasFailure());

    assertThat(child.askIfAlive(query().build())).isDone();
    assertThat(toChild).hasSize(1);
    assertThat(child.askIfAlive(query().setEvenIfSilent(true).build())).isDone();
    assertThat(toChild).hasSize(2);
    child.heard();
    assertThat(child.askIfAlive(query().build())).isNotDone();
  }

  @Test
  void aNodeThatIsSlowButAliveIsWaitedFor() {
    CompletableFuture<List<TreeWire.NodeAnswer>> asked = child.askIfAlive(query().build());
    List<Runnable> work = new ArrayList<>();
    new Neighbour(
            "parent",
            frame -> {
              child.heard();
              child.receive(frame.getAnswerPart());
            },
            beats::add)
        .serve(toChild.get(0).getQuery(), "child", work::add, query -> List.of(answerOf(20)));
    beat(20);
    work.get(0).run();
    assertThat(asked).isCompletedWithValue(List.of(answerOf(20)));
    beat(1);
    assertThat(beats).isEmpty();
  }

  @Test
  void aPatientQueryEndsOnlyWithTheLink() {
    CompletableFuture<List<TreeWire.NodeAnswer>> asked =
        child.askIfAlive(query().setPatient(true).build());
    beat(20);
    assertThat(asked).isNotDone();
    child.lost();
    assertThat(asked).isDone();
  }
}
