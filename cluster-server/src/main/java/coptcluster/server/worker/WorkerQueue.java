package coptcluster.server.worker;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Decides whether a job waits for a busy worker, and keeps the jobs that do in order. A new worker
 * costs as much CPU time as a thousand small solves, so short jobs are done sooner by a few workers
 * than by one for each token. Not safe for many threads.
 *
 * @param <W> a worker
 */
final class WorkerQueue<W> {
  /** About as long as a worker takes to start. A job that has run for longer counts as long. */
  static final Duration PATIENCE = Duration.ofMillis(300);

  /** A job's place in the queue. */
  static final class Turn<W> {
    private final WorkerWire.Load load;
    private final long patienceNanos;

    /** Gets the worker that is handed over, or none if the queue closes. */
    private final CompletableFuture<Optional<W>> worker = new CompletableFuture<>();

    private Turn(WorkerWire.Load load, long patienceNanos) {
      this.load = load;
      this.patienceNanos = patienceNanos;
    }

    /** How long the job should wait. */
    long patienceNanos() {
      return patienceNanos;
    }

    /** Blocks, without the queue's lock. The caller then leaves the queue. */
    void await() {
      try {
        var unused = worker.get(patienceNanos, TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (ExecutionException | TimeoutException e) {
        // Leaving the queue shows whether a worker has come after all.
      }
    }
  }

  private record Busy(WorkerWire.Load load, long sinceNanos) {}

  private final long patienceNanos;
  private final int cores;
  private final Map<W, Busy> busy = new HashMap<>();
  private final Deque<Turn<W>> turns = new ArrayDeque<>();

  WorkerQueue(Duration patience, int cores) {
    patienceNanos = patience.toNanos();
    this.cores = cores;
  }

  void taken(WorkerWire.Load load, W worker, long nowNanos) {
    busy.put(worker, new Busy(load, nowNanos));
  }

  void released(W worker) {
    busy.remove(worker);
  }

  /** Empty if there is nothing to wait for, because every worker of this kind has a long job. */
  Optional<Turn<W>> join(WorkerWire.Load load, long nowNanos) {
    long left = 0;
    for (Busy each : busy.values()) {
      if (each.load.equals(load)) {
        left = Math.max(left, patienceNanos - (nowNanos - each.sinceNanos));
      }
    }
    if (left == 0) {
      return Optional.empty();
    }
    Turn<W> turn = new Turn<>(load, left);
    turns.addLast(turn);
    return Optional.of(turn);
  }

  /** Ends a wait, and returns the worker if one was handed over before that. */
  Optional<W> leave(Turn<W> turn) {
    turns.remove(turn);
    return turn.worker.getNow(Optional.empty());
  }

  /** Whether to start one more worker beside those that are starting: only for a free core. */
  boolean wantsWorker(WorkerWire.Load load, long starting) {
    long working = busy.values().stream().filter(each -> each.load.equals(load)).count();
    return working + starting < cores
        && starting < turns.stream().filter(turn -> turn.load.equals(load)).count();
  }

  /** Gives the worker to the job that has waited longest for its kind. False if none waits. */
  boolean handOver(WorkerWire.Load load, W worker, long nowNanos) {
    for (Iterator<Turn<W>> each = turns.iterator(); each.hasNext(); ) {
      Turn<W> turn = each.next();
      if (turn.load.equals(load)) {
        each.remove();
        taken(load, worker, nowNanos);
        turn.worker.complete(Optional.of(worker));
        return true;
      }
    }
    return false;
  }

  /** Sends every waiting job away without a worker. */
  void close() {
    turns.forEach(turn -> turn.worker.complete(Optional.empty()));
    turns.clear();
  }
}
