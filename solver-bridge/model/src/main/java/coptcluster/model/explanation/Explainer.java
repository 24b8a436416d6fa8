package coptcluster.model.explanation;

import coptcluster.model.Checked;
import coptcluster.model.Columns;
import coptcluster.model.Names;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.Outcome;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Turns a solver's IIS or relaxation into an explanation. That holds no point and no objective, and
 * its status is never OPTIMAL, so that nobody can take it for a solution of the model.
 */
public final class Explainer {
  /** Relative to a bound. A smaller move is rounding. */
  private static final double NOISE = 1e-9;

  private static final String TOO_FINE =
      "the model is infeasible, but the change that it needs is below the solver's tolerance; look for its conflict, and for very large coefficients";

  private final Problem problem;
  private final Names names;

  /** The rows, or the columns, with their two sides. */
  private record Bounded(
      Culprit.Kind kind, IntFunction<String> name, DoubleBuffer lower, DoubleBuffer upper) {
    Culprit culprit(int index, Culprit.Side side, double change) {
      return new Culprit(
          kind,
          name.apply(index),
          side,
          Problem.bound(lower.get(index)),
          Problem.bound(upper.get(index)),
          change);
    }
  }

  public Explainer(Problem problem, Names names) {
    this.problem = problem;
    this.names = names;
  }

  private Bounded rows() {
    return new Bounded(
        Culprit.Kind.ROW, names::row, problem.rows().lower(), problem.rows().upper());
  }

  private Bounded columns() {
    Columns columns = problem.columns().withBinaryBounds();
    return new Bounded(Culprit.Kind.BOUND, names::column, columns.lower(), columns.upper());
  }

  /** A price of 1 for each side of each row and column. */
  public Penalties evenPrices() {
    DoubleBuffer columns = ones(problem.columns().count());
    DoubleBuffer rows = ones(problem.rows().count());
    return new Penalties(columns, columns, rows, rows);
  }

  private static DoubleBuffer ones(int count) {
    double[] ones = new double[count];
    Arrays.fill(ones, 1);
    return DoubleBuffer.wrap(ones);
  }

  /** Explains by the result of {@link Action#COMPUTE_IIS}. */
  public Outcome conflict(Summary summary, Bundle marks) {
    if (summary.attributes().getOrDefault("HasIIS", 0.0) == 0) {
      return without(summary, Conclusion.Kind.UNKNOWN);
    }
    List<Culprit> members = new ArrayList<>();
    addMarked(rows(), marks.get(Section.IIS_ROW_LOWER), marks.get(Section.IIS_ROW_UPPER), members);
    addMarked(Culprit.Kind.SOS, names::sosSet, marks.get(Section.IIS_SOS_SETS), members);
    addMarked(Culprit.Kind.INDICATOR, names::indicator, marks.get(Section.IIS_INDICATORS), members);
    addMarked(
        columns(),
        marks.get(Section.IIS_COLUMN_LOWER),
        marks.get(Section.IIS_COLUMN_UPPER),
        members);
    boolean minimal = summary.attributes().getOrDefault("IsMinIIS", 0.0) != 0;
    return outcome(
        summary,
        new Conclusion(Conclusion.Kind.FOUND, members.size(), minimal, Double.NaN),
        members);
  }

  private static void addMarked(
      Bounded all, ByteBuffer lower, ByteBuffer upper, List<Culprit> members) {
    for (int index = 0; index < all.lower.limit(); index++) {
      Culprit.Side side = Culprit.Side.of(isMarked(lower, index), isMarked(upper, index));
      if (side != Culprit.Side.NONE) {
        members.add(all.culprit(index, side, Double.NaN));
      }
    }
  }

  private static void addMarked(
      Culprit.Kind kind, IntFunction<String> name, ByteBuffer marks, List<Culprit> members) {
    for (int index = 0; index < marks.limit(); index++) {
      if (isMarked(marks, index)) {
        members.add(
            new Culprit(
                kind,
                name.apply(index),
                Culprit.Side.NONE,
                Double.NEGATIVE_INFINITY,
                Double.POSITIVE_INFINITY,
                Double.NaN));
      }
    }
  }

  private static boolean isMarked(ByteBuffer marks, int index) {
    return index < marks.limit() && marks.get(index) != 0;
  }

  /**
   * Explains by the result of {@link Action#FEAS_RELAX}.
   *
   * @param tolerance the violation that the solver accepts in a solution
   * @param plainSolve searches the model itself for any solution. It decides when no move is above
   *     the tolerance, since a large coefficient can make a tiny move matter
   */
  public Outcome relaxation(
      Summary summary, Bundle moves, double tolerance, Supplier<Summary> plainSolve) {
    if (summary.attributes().getOrDefault("HasFeasRelaxSol", 0.0) == 0) {
      boolean proven = summary.status() == SolveStatus.INFEASIBLE;
      return without(summary, proven ? Conclusion.Kind.IMPOSSIBLE : Conclusion.Kind.UNKNOWN);
    }
    List<Culprit> moved = new ArrayList<>();
    addMoved(
        rows(),
        moves.get(Section.RELAXED_ROW_LOWER),
        moves.get(Section.RELAXED_ROW_UPPER),
        tolerance,
        moved);
    addMoved(
        columns(),
        moves.get(Section.RELAXED_COLUMN_LOWER),
        moves.get(Section.RELAXED_COLUMN_UPPER),
        tolerance,
        moved);
    if (moved.stream().allMatch(culprit -> Math.abs(culprit.change()) <= tolerance)) {
      Summary plain = plainSolve.get();
      if (plain.hasSolution()) {
        return feasible(summary);
      } else if (plain.status() != SolveStatus.INFEASIBLE) {
        return without(summary.withStatus(plain.status()), Conclusion.Kind.UNKNOWN);
      } else if (moved.isEmpty()) {
        return without(
            summary.withStatus(SolveStatus.INFEASIBLE).withWarnings(List.of(TOO_FINE)),
            Conclusion.Kind.UNKNOWN);
      }
    }
    boolean least = summary.status() == SolveStatus.OPTIMAL;
    double amount = moved.stream().mapToDouble(culprit -> Math.abs(culprit.change())).sum();
    return outcome(
        least ? summary.withStatus(SolveStatus.INFEASIBLE) : summary,
        new Conclusion(Conclusion.Kind.FOUND, moved.size(), least, amount),
        moved);
  }

  private static void addMoved(
      Bounded all, DoubleBuffer down, DoubleBuffer up, double tolerance, List<Culprit> moved) {
    for (int index = 0; index < Math.min(all.lower.limit(), down.limit()); index++) {
      if (isMove(down.get(index), all.lower.get(index), tolerance)) {
        moved.add(all.culprit(index, Culprit.Side.LOWER, -down.get(index)));
      }
      if (isMove(up.get(index), all.upper.get(index), tolerance)) {
        moved.add(all.culprit(index, Culprit.Side.UPPER, up.get(index)));
      }
    }
  }

  private static boolean isMove(double distance, double bound, double tolerance) {
    return distance > Math.min(tolerance, NOISE * Math.max(1, Math.abs(bound)));
  }

  /** COPT has no status for a model that is feasible but has not been optimised. */
  public static Outcome feasible(Summary summary) {
    return without(summary.withStatus(SolveStatus.UNFINISHED), Conclusion.Kind.FEASIBLE);
  }

  private static Outcome without(Summary summary, Conclusion.Kind kind) {
    return outcome(summary, Conclusion.without(kind), List.of());
  }

  /** The solver's other attributes describe a problem of its own making, so they are dropped. */
  private static Outcome outcome(Summary summary, Conclusion conclusion, List<Culprit> culprits) {
    Map<String, Double> attributes = new HashMap<>(conclusion.toAttributes());
    Double peak = summary.attributes().get(MemoryUse.PEAK_ATTRIBUTE);
    if (peak != null) {
      attributes.put(MemoryUse.PEAK_ATTRIBUTE, peak);
    }
    Progress time = new Progress(summary.figures().seconds(), Double.NaN, Double.NaN);
    return new Outcome(
        new Summary(
            summary.status(),
            time,
            attributes,
            List.of(),
            summary.warnings(),
            Checked.NOTHING,
            summary.engine()),
        Culprit.pack(culprits));
  }
}
