package coptcluster.engine.common;

import coptcluster.model.Progress;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import java.nio.DoubleBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Follows one solve: reports its progress and its better solutions, and keeps the best of them. */
public class Search {
  private static final int MAX_POOL_SOLUTIONS = 20;

  /** For all the pool's solutions together; the best one is always kept. */
  private static final int MAX_POOL_VALUES = 4_000_000;

  private static final double PROGRESS_SECONDS = 0.1;

  private record Found(double objective, DoubleBuffer values) {}

  private final SolverRun run;
  private final Monitor monitor;
  private final double direction;
  private final double solutionTimeLimit;
  private final Deque<Found> pool = new ArrayDeque<>();
  private double best = Double.NaN;
  private double bound = Double.NaN;
  private double reportedSeconds;
  private boolean timedOut;

  public Search(SolverRun run, Monitor monitor, boolean maximize) {
    this.run = run;
    this.monitor = monitor;
    direction = maximize ? -1 : 1;
    solutionTimeLimit = CommonParameter.SOLUTION_TIME_LIMIT.in(run.parameters());
  }

  public void solution(double objective, double newBound, double[] values) {
    if (Double.isNaN(best) || direction * objective < direction * best) {
      best = objective;
      DoubleBuffer point = DoubleBuffer.wrap(values);
      keep(new Found(objective, point));
      monitor.incumbent(
          progress(newBound), new Bundle.Builder().put(Section.VALUES, point).build());
    }
  }

  /** To be called often. The bound is not finite while it is unknown. */
  public boolean shouldStop(double newBound) {
    double seconds = run.seconds();
    if (seconds >= reportedSeconds + PROGRESS_SECONDS) {
      reportedSeconds = seconds;
      monitor.progress(progress(newBound));
    }
    timedOut |= seconds >= solutionTimeLimit && !Double.isNaN(best);
    return timedOut || run.stop().isRaised();
  }

  /** Whether it was SolTimeLimit that interrupted the solve. */
  public boolean timedOut() {
    return timedOut;
  }

  /** Adds the pool, best first, to the arrays of the final solution. */
  public Bundle withPool(double objective, Bundle solution) {
    DoubleBuffer values = solution.get(Section.VALUES);
    // The final solution is usually the last one heard of, give or take rounding.
    double margin = 1e-9 * Math.max(1, Math.abs(objective));
    pool.removeIf(found -> direction * found.objective <= direction * objective + margin);
    keep(new Found(objective, values));
    DoubleBuffer objectives = DoubleBuffer.allocate(pool.size());
    DoubleBuffer points = DoubleBuffer.allocate(pool.size() * values.limit());
    for (Found found : pool) {
      objectives.put(found.objective);
      points.put(found.values.duplicate());
    }
    return solution.toBuilder()
        .put(Section.POOL_OBJECTIVES, objectives.flip())
        .put(Section.POOL_VALUES, points.flip())
        .build();
  }

  private void keep(Found found) {
    pool.addFirst(found);
    int room = Math.min(MAX_POOL_SOLUTIONS, MAX_POOL_VALUES / Math.max(1, found.values.limit()));
    if (pool.size() > Math.max(1, room)) {
      pool.removeLast();
    }
  }

  private Progress progress(double newBound) {
    bound = Double.isFinite(newBound) ? newBound : bound;
    return new Progress(run.seconds(), best, bound);
  }
}
