package coptcluster.server.compound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.link.SystemClock;
import coptcluster.model.Action;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.racing.Race;
import coptcluster.server.racing.Referee;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A real race, on tokens whose solves end when the test says so. */
@Timeout(60)
class CompoundRunTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<TokenSource.Taker> requests = new LinkedBlockingQueue<>();
  private final AtomicInteger withdrawn = new AtomicInteger();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final StopSignal stop = new StopSignal();
  private final FakeToken own = new FakeToken(true);

  private static final class FakeToken implements Token {
    final boolean lent;
    final CompletableFuture<StopSignal> begun = new CompletableFuture<>();
    final CompletableFuture<End> end = new CompletableFuture<>();
    final CompletableFuture<Boolean> kept = new CompletableFuture<>();
    final CompletableFuture<Boolean> declined = new CompletableFuture<>();
    volatile Task task;

    FakeToken(boolean lent) {
      this.lent = lent;
    }

    @Override
    public Location location() {
      return new Location("a:7878", new EngineVersion("highs", "1.12.0"), "");
    }

    @Override
    public End run(Assignment assignment, Monitor monitor, StopSignal stop) {
      task = assignment.task();
      begun.complete(stop);
      return end.join();
    }

    void end(SolveStatus status) {
      Summary summary = Summary.of(status, new Progress(0, 5, 5, Direction.MINIMIZE));
      end.complete(new End.Ended(new Outcome(summary, Bundle.EMPTY)));
    }

    @Override
    public boolean isLent() {
      return lent;
    }

    @Override
    public void decline() {
      declined.complete(true);
    }

    @Override
    public void keep() {
      kept.complete(true);
    }
  }

  @AfterEach
  void stopThreads() {
    threads.shutdown();
  }

  private CompletableFuture<Outcome> race(int racers, FakeToken first) {
    TokenSource source =
        (wish, taker) -> {
          requests.add(taker);
          return withdrawn::incrementAndGet;
        };
    Monitor monitor =
        new Monitor() {
          @Override
          public void log(List<String> lines) {
            log.addAll(lines);
          }
        };
    CompoundRun run =
        new CompoundRun(
            new CompoundRun.Setting(
                source, monitor, CompoundRun.StateKeeper.NONE, SystemClock.INSTANCE, threads));
    Task task = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.NONE.with("Race", racers));
    Race race =
        new Race(
            "plan",
            task,
            new Referee() {
              @Override
              public Optional<ModelKind> kind() {
                return Optional.of(ModelKind.MIP);
              }

              @Override
              public Ruling check(double objective, Payload solution) {
                return Ruling.HOLDS;
              }
            },
            run);
    return CompletableFuture.supplyAsync(() -> run.run(race, first, stop), threads);
  }

  private FakeToken grant() throws InterruptedException {
    FakeToken token = new FakeToken(false);
    TokenSource.Taker taker = requests.take();
    threads.execute(() -> taker.take(token));
    token.begun.join();
    return token;
  }

  @Test
  void aWinElsewhereWaitsForTheLentTokenAndLeavesNoRequest() throws Exception {
    CompletableFuture<Outcome> result = race(3, own);
    FakeToken second = grant();
    TokenSource.Taker third = requests.take();
    CompletableFuture<Boolean> forced = new CompletableFuture<>();
    own.begun.get().whenForced(() -> forced.complete(true));

    second.end(SolveStatus.OPTIMAL);
    forced.get();
    assertThat(result).isNotDone();
    own.end(SolveStatus.INTERRUPTED);

    assertThat(result.get().summary().attributes()).containsEntry("RaceWinner", 2.0);
    assertThat(second.task.parameters().asMap()).containsOnlyKeys("RandSeed");
    assertThat(second.kept).isNotDone();
    assertThat(withdrawn).hasValue(1);
    FakeToken late = new FakeToken(false);
    third.take(late);
    assertThat(late.declined).isDone();
  }

  @Test
  void whenTheFirstRacerIsLostExactlyOneOtherKeepsItsToken() throws Exception {
    FakeToken first = new FakeToken(false);
    CompletableFuture<Outcome> result = race(3, first);
    FakeToken second = grant();
    FakeToken third = grant();

    first.end.complete(new Token.End.Lost("its node is gone"));
    second.kept.get();
    stop.raise(StopReason.CLIENT);
    for (FakeToken token : List.of(second, third)) {
      token.begun.get().whenRaised(() -> token.end(SolveStatus.INTERRUPTED));
    }

    assertThat(result.get().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(third.kept).isNotDone();
  }

  @Test
  void aDeniedRequestIsToldAndTheJobGoesOn() throws Exception {
    CompletableFuture<Outcome> result = race(2, own);
    requests.take().denied("no node has the engine");

    assertThat(log.take()).endsWith("goes on without a further token: no node has the engine");
    own.end(SolveStatus.OPTIMAL);
    assertThat(result.get().summary().status()).isEqualTo(SolveStatus.OPTIMAL);
  }

  @Test
  void aRefusalEndsTheJobAndItsOtherParts() throws Exception {
    CompletableFuture<Outcome> result = race(2, own);
    FakeToken second = grant();

    own.end.complete(new Token.End.Failed(new Refusal(ErrorCode.FILE, "bad file")));

    assertThatThrownBy(result::get).hasRootCauseMessage("bad file");
    assertThat(second.begun.get().isRaised()).isTrue();
    second.end(SolveStatus.INTERRUPTED);
  }

  @Test
  void aJobThatIsStoppedBeforeItBeginsGivesItsTokenBack() throws Exception {
    FakeToken first = new FakeToken(false);
    stop.raise(StopReason.CLIENT);

    assertThat(race(2, first).get().summary().status()).isEqualTo(SolveStatus.INTERRUPTED);
    assertThat(first.declined.get()).isTrue();
    assertThat(first.begun).isNotDone();
  }
}
