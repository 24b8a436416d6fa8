package coptcluster.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.Credentials;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Goes on trying to resume a lost session while its client asks, and queues, for a new one. */
final class BackgroundResume implements AutoCloseable {
  private static final long PAUSE_MILLIS = 1_000;

  private final NodeSession lost;
  private final Credentials credentials;
  private final StopSignal found;
  private final CompletableFuture<Optional<NodeSession>> outcome = new CompletableFuture<>();

  /** Raises {@code found} if the session answers, and never once it has finished without it. */
  BackgroundResume(NodeSession lost, Credentials credentials, StopSignal found) {
    this.lost = lost;
    this.credentials = credentials;
    this.found = found;
    tryLater();
  }

  private void tryLater() {
    CompletableFuture.delayedExecutor(PAUSE_MILLIS, MILLISECONDS, ServerLink.BACKGROUND)
        .execute(
            () -> {
              if (!outcome.isDone()) {
                tryOnce();
                tryLater();
              }
            });
  }

  private void tryOnce() {
    try {
      NodeSession resumed = lost.resume(credentials);
      if (outcome.complete(Optional.of(resumed))) {
        found.raise(StopReason.by("the lost session"));
      } else {
        resumed.link().close();
      }
    } catch (IOException e) {
      // The node is still away.
    } catch (Refusal refusal) {
      if (refusal.code() != ErrorCode.TOO_MANY_CONNECTIONS) {
        close();
      }
    }
  }

  /** Stops, after a last try if that is wanted, and returns the session if it has answered. */
  Optional<NodeSession> finish(boolean lastTry) {
    if (lastTry && !outcome.isDone()) {
      tryOnce();
    }
    close();
    return outcome.join();
  }

  @Override
  public void close() {
    outcome.complete(Optional.empty());
  }
}
