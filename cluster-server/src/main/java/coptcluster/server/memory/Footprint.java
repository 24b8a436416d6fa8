package coptcluster.server.memory;

import coptcluster.model.run.MemoryUse;

/** A job's size, on one scale for all engines, and the figure that it rests on. */
record Footprint(double megabytes, String basis) {
  /** About what a simplex solve takes. It only has to rank a job beside those that are measured. */
  private static final double MEGABYTES_PER_NONZERO = 200.0 / (1 << 20);

  static Footprint of(MemoryUse use, long nonzeros) {
    if (!Double.isNaN(use.megabytes())) {
      return new Footprint(use.megabytes(), "its use of " + Math.round(use.megabytes()) + " MB");
    }
    return new Footprint(nonzeros * MEGABYTES_PER_NONZERO, "its " + nonzeros + " nonzeros");
  }
}
