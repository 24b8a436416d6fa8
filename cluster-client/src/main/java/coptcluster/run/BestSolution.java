package coptcluster.run;

import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import java.util.List;
import java.util.Optional;

/** Which solution stands when a task has had several attempts. Policy alone. */
public final class BestSolution {
  /** Relative. Two engines, or two runs of one, may differ by this much on the same solution. */
  private static final double ROUNDING = 1e-6;

  private BestSolution() {}

  /**
   * Whether a later solution takes the place of the kept one. An objective of NaN is no solution.
   */
  public static boolean replaces(Progress later, Progress kept) {
    int sign = sign(later, kept);
    return !Double.isNaN(later.objective())
        && (Double.isNaN(kept.objective())
            || sign == 0
            || sign * (later.objective() - kept.objective()) < 0);
  }

  /**
   * What describes the task's result if that is to be the kept solution. Empty if the last
   * attempt's result stands as it is.
   */
  public static Optional<Summary> insteadOf(Summary last, Progress kept, String keptEngine) {
    SolveStatus status = last.status();
    Progress figures = last.figures();
    int sign = sign(figures, kept);
    double lead =
        last.hasSolution()
            ? sign * (figures.objective() - kept.objective())
            : Double.POSITIVE_INFINITY;
    if (Double.isNaN(kept.objective())
        || status == SolveStatus.UNBOUNDED
        || status == SolveStatus.INF_OR_UNB
        || lead <= (status == SolveStatus.OPTIMAL ? slack(kept.objective()) : 0)) {
      return Optional.empty();
    }
    boolean boundHolds =
        Double.isFinite(figures.bound()) && !contradicts(kept.objective(), figures.bound(), sign);
    boolean contradicted =
        status == SolveStatus.INFEASIBLE || (status == SolveStatus.OPTIMAL && !boundHolds);
    double bound = boundHolds && !contradicted ? figures.bound() : Double.NaN;
    // What was checked is the last attempt's solution, and not this one.
    Summary summary =
        last.withFigures(
                new Progress(figures.seconds(), kept.objective(), bound, Direction.of(sign)))
            .withChecked(Checked.NOTHING)
            .withEngine(keptEngine);
    return Optional.of(
        !contradicted
            ? summary
            : summary
                .withStatus(SolveStatus.NUMERICAL)
                .withWarnings(
                    List.of(
                        "an earlier attempt found a solution with the objective "
                            + kept.objective()
                            + ", which the last attempt's "
                            + status
                            + " contradicts")));
  }

  /** Whether a solution is better than a bound allows. {@code sign} is that of the direction. */
  public static boolean contradicts(double objective, double bound, int sign) {
    return sign * (bound - objective) > slack(objective);
  }

  private static double slack(double objective) {
    return ROUNDING * Math.max(1, Math.abs(objective));
  }

  private static int sign(Progress one, Progress other) {
    return one.direction() != Direction.UNKNOWN ? one.direction().sign() : other.direction().sign();
  }
}
