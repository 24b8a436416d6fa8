package coptcluster.model;

/** Where a running solve stands. A figure that is not known yet is NaN. */
public record Progress(double seconds, double objective, double bound, Direction direction) {
  /** Figures whose direction is not known. */
  public Progress(double seconds, double objective, double bound) {
    this(seconds, objective, bound, Direction.UNKNOWN);
  }

  public Progress withSeconds(double changed) {
    return new Progress(changed, objective, bound, direction);
  }

  public Progress withDirection(Direction known) {
    return new Progress(seconds, objective, bound, known);
  }

  /** The relative gap as COPT defines it; NaN unless both ends are known. */
  public double gap() {
    double scale = Math.max(Math.abs(objective), Math.abs(bound));
    return scale == 0 ? 0 : Math.abs(objective - bound) / scale;
  }
}
