package coptcluster.server.worker;

import coptcluster.model.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One worker's floating or web licence. The pool recalls it from an idle worker, which stays on
 * offer meanwhile: whoever comes first, the pool or the worker's next holder, completes the return.
 */
final class WorkerLicense {
  /** For a licence server to take a licence back. */
  static final Duration RETURN_LIMIT = Duration.ofSeconds(5);

  private enum State {
    NONE,
    HELD,
    RECALLED
  }

  private final WorkerProcess worker;
  private final boolean leased;
  private final AtomicReference<State> state = new AtomicReference<>(State.NONE);

  WorkerLicense(WorkerProcess worker, boolean leased) {
    this.worker = worker;
    this.leased = leased;
  }

  boolean isHeld() {
    return state.get() != State.NONE;
  }

  /** Whether the worker would have to take a licence in order to solve. */
  boolean isMissing() {
    return leased && state.get() != State.HELD;
  }

  /**
   * For the worker's holder, once the worker is ready.
   *
   * @throws Refusal if the licence server gives none
   */
  synchronized void take() throws IOException {
    completeReturn();
    if (isMissing()) {
      worker.setUp(WorkerWire.Request.newBuilder().setHoldLicense(true));
      state.set(State.HELD);
    }
  }

  /** Does not block. Only the worker's holder may call this, or the pool while there is none. */
  void recall() {
    state.compareAndSet(State.HELD, State.RECALLED);
  }

  /** Has a recalled licence returned. A worker that cannot do that is killed. */
  synchronized void completeReturn() {
    if (state.get() == State.RECALLED) {
      try {
        worker.ask(WorkerWire.Request.newBuilder().setHoldLicense(false), RETURN_LIMIT);
      } catch (IOException e) {
        worker.kill();
      }
      state.set(State.NONE);
    }
  }
}
