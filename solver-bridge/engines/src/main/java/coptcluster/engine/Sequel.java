package coptcluster.engine;

import coptcluster.model.Progress;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Monitor;

/** Makes a later run's news follow on from an earlier run's. */
public final class Sequel extends ForwardingMonitor {
  private final Progress earlier;
  private final boolean maximize;

  /** {@code earlier} holds the time spent so far, and the objective that an incumbent must beat. */
  public Sequel(Monitor monitor, Progress earlier, boolean maximize) {
    super(monitor);
    this.earlier = earlier;
    this.maximize = maximize;
  }

  /** Any figure is better than an unknown one. */
  public static boolean isBetter(double figure, double other, boolean higher) {
    return Double.isNaN(other) ? !Double.isNaN(figure) : higher ? figure > other : figure < other;
  }

  @Override
  public void progress(Progress progress) {
    super.progress(later(progress));
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    if (isBetter(progress.objective(), earlier.objective(), maximize)) {
      super.incumbent(later(progress), solution);
    }
  }

  private Progress later(Progress progress) {
    return progress.withSeconds(earlier.seconds() + progress.seconds());
  }
}
