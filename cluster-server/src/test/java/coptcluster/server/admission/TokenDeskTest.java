package coptcluster.server.admission;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.SimulatedCluster;
import coptcluster.server.scheduling.TreeMessage;
import coptcluster.server.scheduling.node.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenDeskTest {
  @TempDir Path folder;
  private final TokenDesk desk = newDesk();

  private static TokenDesk newDesk() {
    return new TokenDesk(
        "node-1", "host:1", SimulatedCluster.inventory(0, 1), SchedulerSettings.DEFAULTS);
  }

  @AfterEach
  void close() {
    desk.close();
  }

  /** With no tokens, only a tick can answer it. Its listener then fails. */
  private Effect.Refused timeOut(String id) throws Exception {
    CompletableFuture<Effect.Refused> answer = new CompletableFuture<>();
    desk.submit(
        id,
        effect -> {
          if (effect instanceof Effect.Refused refused) {
            answer.complete(refused);
            throw new OutOfMemoryError("in a listener");
          }
        },
        scheduler ->
            scheduler.request(
                new Request(id, SimulatedCluster.SOMEONE, 0, Requirements.ANY, Set.of()), 1, 0));
    return answer.get(20, SECONDS);
  }

  @Test
  void timeGoesOnAfterAnErrorInATick() throws Exception {
    timeOut("first");
    assertThat(timeOut("second").code()).isEqualTo(ErrorCode.QUEUE_TIMEOUT);
  }

  @Test
  void whoeverWaitsForAnActionHearsOfItsError() throws Exception {
    CompletableFuture<Effect> answer = new CompletableFuture<>();
    desk.submit("id", answer::complete, TokenDeskTest::overflow);
    assertThat(answer.get(20, SECONDS))
        .isInstanceOfSatisfying(
            Effect.Refused.class,
            refused -> assertThat(refused.code()).isEqualTo(ErrorCode.INTERNAL));
    assertThatThrownBy(() -> desk.ask(TokenDeskTest::overflow))
        .hasCauseInstanceOf(StackOverflowError.class);
    assertThat(desk.ask(Scheduler::waitingCount)).isZero();
  }

  private static String overflow(Scheduler scheduler) {
    throw new StackOverflowError("with " + scheduler.waitingCount() + " waiting");
  }

  private String defaultEngineAfterRestart(boolean hasParent) {
    try (TokenDesk next = newDesk()) {
      DefaultEngineFile.keep(next, folder, hasParent, Runnable::run);
      return next.ask(Scheduler::defaultEngine);
    }
  }

  @Test
  void theTreesDefaultEngineOutlastsARestartButNotTheParentsRemoval() {
    DefaultEngineFile.keep(desk, folder, true, Runnable::run);
    desk.execute(
        scheduler -> {
          scheduler.parentLinked();
          scheduler.fromParent(
              new TreeMessage.Down(
                  List.of(),
                  new TreeMessage.Acknowledged("member", "copt:8", 0, 0, ReservationBook.EMPTY)));
        });
    assertThat(desk.ask(Scheduler::defaultEngine)).isEqualTo("copt:8");
    assertThat(desk.defaultEngine()).isEqualTo("copt:8");

    assertThat(defaultEngineAfterRestart(true)).isEqualTo("copt:8");
    assertThat(defaultEngineAfterRestart(false)).isEqualTo("highs");
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    Files.writeString(folder.resolve("default-engine.json"), "{}");
    assertThatThrownBy(() -> defaultEngineAfterRestart(true))
        .hasMessageContainingAll("default-engine.json", "delete it");
  }
}
