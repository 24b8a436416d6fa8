package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.run.AttemptEnd;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.SimulatedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DisplacementTest {
  /** Its home would take the mere end of the session for a crash. */
  @Test
  void aJobThatIsDisplacedBeforeItBeginsEndsAsOneThatWasStopped(@TempDir Path folder)
      throws IOException {
    StopReason reason = new StopReason(StopReason.Kind.DISPLACED, "reservation night");
    Request request =
        SessionRequests.forBatchJob(
            "n-1-1", SimulatedCluster.SOMEONE, Wire.OpenSession.getDefaultInstance(), "job");
    Lease lease = new Lease(request, new EngineVersion("highs", "1"), false);
    SessionSettings settings =
        SessionSettings.read(ConfigFile.at(Files.writeString(folder.resolve("cls.ini"), "")));
    try (TokenDesk desk =
        new TokenDesk(
            "n-1", "host:1", SimulatedCluster.inventory(1, 1), SchedulerSettings.DEFAULTS)) {
      SessionContext context =
          new SessionContext(
              settings,
              desk,
              null,
              null,
              null,
              null,
              new Spool(folder, Runnable::run),
              Runnable::run);
      Session session =
          new Session(
              1,
              new SessionIdentity(lease, HomeConversation.owner(lease), SessionSecret.NONE),
              true,
              Duration.ZERO,
              context);
      session.end(reason);
      session.released().join();
      CompletableFuture<Refusal> refusal = new CompletableFuture<>();
      session.solve(
          Wire.Solve.newBuilder().setRetryKey(1).build(),
          job -> refusal.cancel(false),
          refusal::complete);

      assertThat(BatchSession.refused(refusal.join()))
          .isInstanceOfSatisfying(
              AttemptEnd.Result.class,
              result -> assertThat(StopReasons.of(result.summary())).contains(reason));
      assertThat(session.hasNewsForClient()).as("for a home that has to resume it").isTrue();
      session.close();
      assertThat(session.hasNewsForClient()).isFalse();
    }
  }
}
