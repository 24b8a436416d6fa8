package coptcluster.server.worker;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The workers that nobody holds, of which some may still be starting. Not safe for many threads.
 */
final class IdleWorkers {
  private record Idle(WorkerWire.Load load, WorkerProcess worker, long sinceNanos) {
    boolean serves(WorkerWire.Load wanted) {
      return load.equals(wanted) && worker.isUsable();
    }
  }

  /** The latest comes first, so that the others grow old and retire. */
  private final Deque<Idle> idle = new ArrayDeque<>();

  void add(WorkerWire.Load load, WorkerProcess worker) {
    idle.addFirst(new Idle(load, worker, System.nanoTime()));
  }

  /** Returns whether the worker was idle. */
  boolean remove(WorkerProcess worker) {
    return idle.removeIf(each -> each.worker.equals(worker));
  }

  boolean contains(WorkerProcess worker) {
    return idle.stream().anyMatch(each -> each.worker.equals(worker));
  }

  void clear() {
    idle.clear();
  }

  /** The usable workers of one kind. */
  long count(WorkerWire.Load load) {
    return idle.stream().filter(each -> each.serves(load)).count();
  }

  Optional<WorkerProcess> latest(WorkerWire.Load load) {
    return idle.stream().filter(each -> each.serves(load)).map(Idle::worker).findFirst();
  }

  /** The worker that can solve soonest: it is ready, and better still it has its licence. */
  Optional<WorkerProcess> best(WorkerWire.Load load) {
    WorkerProcess best = null;
    for (Idle each : idle) {
      if (each.serves(load) && (best == null || stepsToSolve(each.worker) < stepsToSolve(best))) {
        best = each.worker;
      }
    }
    return Optional.ofNullable(best);
  }

  private static int stepsToSolve(WorkerProcess worker) {
    return !worker.isReady() ? 2 : worker.license().isMissing() ? 1 : 0;
  }

  List<WorkerProcess> olderThan(Duration limit) {
    long now = System.nanoTime();
    return idle.stream()
        .filter(each -> now - each.sinceNanos >= limit.toNanos())
        .map(Idle::worker)
        .toList();
  }
}
