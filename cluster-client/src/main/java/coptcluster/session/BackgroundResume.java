package coptcluster.session;

import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Goes on trying to resume a lost session while its client asks, and queues, for a new one. */
final class BackgroundResume implements AutoCloseable {
  private static final long PAUSE_MILLIS = 1_000;

  private final NodeSession lost;
  private final Dialler dialler;
  private final Clock clock;
  private final StopSignal found;
  private final CompletableFuture<Optional<NodeSession>> outcome = new CompletableFuture<>();

  /** Raises {@code found} if the session answers, and never once it has finished without it. */
  BackgroundResume(NodeSession lost, Dialler dialler, Clock clock, StopSignal found) {
    this.lost = lost;
    this.dialler = dialler;
    this.clock = clock;
    this.found = found;
    tryLater();
  }

  private void tryLater() {
    clock.later(
        PAUSE_MILLIS,
        () -> {
          if (!outcome.isDone()) {
            tryOnce();
            tryLater();
          }
        });
  }

  private void tryOnce() {
    try {
      NodeSession resumed = lost.resume(dialler);
      if (outcome.complete(Optional.of(resumed))) {
        found.raise(StopReason.by("the lost session"));
      } else {
        resumed.link().close();
      }
    } catch (IOException | Refusal e) {
      if (ReconnectPolicy.Node.after(e) == ReconnectPolicy.Node.GONE) {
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
