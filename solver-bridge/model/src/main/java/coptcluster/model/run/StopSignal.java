package coptcluster.model.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Asks one run to stop. It may be raised from any thread, also before the run has begun. */
public final class StopSignal {
  private final CompletableFuture<StopReason> raised = new CompletableFuture<>();
  private final CompletableFuture<StopReason> forced = new CompletableFuture<>();

  /** Asks the run to stop at its next safe point. The first reason given is the one that stays. */
  public void raise(StopReason reason) {
    raised.complete(reason);
  }

  /** Stops the run with no grace period, where it can be killed. */
  public void force(StopReason reason) {
    raise(reason);
    forced.complete(reason);
  }

  public boolean isRaised() {
    return raised.isDone();
  }

  /** Who or what stopped the run. */
  public Optional<StopReason> reason() {
    return isRaised() ? Optional.of(raised.join()) : Optional.empty();
  }

  /** Returns when the signal is raised, or after so long. */
  public void await(long millis) throws InterruptedException {
    try {
      raised.get(millis, MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      // The time is up.
    }
  }

  /** Runs a quick action on the raising thread, or at once if the signal is already up. */
  public void whenRaised(Runnable action) {
    var unused = raised.thenRun(action);
  }

  /** Like {@link #whenRaised}, for {@link #force}. */
  public void whenForced(Runnable action) {
    var unused = forced.thenRun(action);
  }
}
