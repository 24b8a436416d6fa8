package coptcluster.solving;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.Checked;
import coptcluster.model.Parameters;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.run.JobResult;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The last result of each kind for a problem as it stands. Immutable. */
public final class RunResults {
  static final RunResults NEVER_RUN = new RunResults(Map.of(), false, "the model is not solved");
  private static final RunResults OUTDATED =
      new RunResults(
          Map.of(),
          false,
          "the model has changed since; read results before editing, or solve again");

  /** In the order of their runs. A solve of either kind stands under {@code SOLVE}. */
  private final Map<Action, JobResult> byKind;

  private final boolean searched;
  private final String whyUnsolved;

  private RunResults(Map<Action, JobResult> byKind, boolean searched, String whyUnsolved) {
    this.byKind = byKind;
    this.searched = searched;
    this.whyUnsolved = whyUnsolved;
  }

  RunResults outdated() {
    return byKind.isEmpty() ? this : OUTDATED;
  }

  RunResults without(Action action) {
    Map<Action, JobResult> rest = new LinkedHashMap<>(byKind);
    rest.remove(action.resultKind());
    return new RunResults(rest, searched, NEVER_RUN.whyUnsolved);
  }

  RunResults with(Action action, boolean mip, JobResult result) {
    Map<Action, JobResult> all = new LinkedHashMap<>(byKind);
    all.put(action.resultKind(), result);
    // COPT also searches for the global optimum of a continuous problem that is not convex.
    boolean search = mip || result.summary().attributes().getOrDefault("MipStatus", 0.0) != 0;
    boolean solve = action.resultKind() == Action.SOLVE;
    return new RunResults(all, solve ? action == Action.SOLVE && search : searched, whyUnsolved);
  }

  /** The last run of any kind. */
  public Optional<JobResult> last() {
    return byKind.values().stream().reduce((earlier, later) -> later);
  }

  /** What backs the status of the last solve. */
  public Checked checked() {
    return of(Action.SOLVE).map(result -> result.summary().checked()).orElse(Checked.NOTHING);
  }

  Optional<JobResult> of(Action kind) {
    return Optional.ofNullable(byKind.get(kind));
  }

  /** Whether the last solve was one of a MIP. */
  boolean searched() {
    return searched;
  }

  Summary solve() {
    return require(Action.SOLVE, "result").summary();
  }

  boolean hasSolution() {
    return of(Action.SOLVE).filter(result -> result.summary().hasSolution()).isPresent();
  }

  double objective() {
    return solved().summary().figures().objective();
  }

  public DoubleBuffer values() {
    return solved().arrays().get(Section.VALUES);
  }

  double entry(Section<DoubleBuffer> section, int index, String what) {
    DoubleBuffer array = solved().arrays().get(section);
    if (index >= array.limit()) {
      throw new MissingResult("this solution has no " + what + (searched ? ": it is a MIP's" : ""));
    }
    return array.get(index);
  }

  boolean hasBasis() {
    return has(Action.SOLVE, Section.COLUMN_BASIS);
  }

  public Basis basis() {
    Bundle arrays = require(Action.SOLVE, "basis").arrays();
    if (!hasBasis()) {
      throw new MissingResult("there is no basis: only simplex and crossover leave one, for an LP");
    }
    return new Basis(arrays.get(Section.COLUMN_BASIS), arrays.get(Section.ROW_BASIS));
  }

  int poolSize() {
    return hasSolution() ? solved().arrays().get(Section.POOL_OBJECTIVES).limit() : 0;
  }

  public double poolObjective(int solution) {
    return pool(solution).get(Section.POOL_OBJECTIVES).get(solution);
  }

  public DoubleBuffer poolValues(int solution) {
    int count = values().limit();
    return pool(solution).get(Section.POOL_VALUES).slice(solution * count, count);
  }

  private Bundle pool(int solution) {
    Bundle arrays = solved().arrays();
    if (solution < 0 || solution >= poolSize()) {
      throw new MissingResult("the pool has no solution " + solution + "; it holds " + poolSize());
    }
    return arrays;
  }

  boolean hasIis() {
    return of(Action.COMPUTE_IIS).filter(JobResult::hasIis).isPresent();
  }

  Bundle iis() {
    JobResult result = require(Action.COMPUTE_IIS, "IIS");
    if (!hasIis()) {
      throw new MissingResult("no IIS was found; the status is " + result.summary().status());
    }
    return result.arrays();
  }

  public int inIis(Section<ByteBuffer> section, int index) {
    ByteBuffer members = iis().get(section);
    return index < members.limit() ? members.get(index) : 0;
  }

  boolean hasRelaxation() {
    return has(Action.FEAS_RELAX, Section.RELAXED_VALUES);
  }

  JobResult relaxation() {
    JobResult result = require(Action.FEAS_RELAX, "relaxation");
    if (!hasRelaxation()) {
      throw new MissingResult(
          "no relaxation was found; the status is " + result.summary().status());
    }
    return result;
  }

  /** A class of bounds that could not be relaxed has no array, and gave way by 0. */
  double relaxed(Section<DoubleBuffer> section, int index) {
    DoubleBuffer amounts = relaxation().arrays().get(section);
    return index < amounts.limit() ? amounts.get(index) : 0;
  }

  int tunedCount() {
    return of(Action.TUNE).map(result -> result.summary().tuned().size()).orElse(0);
  }

  public Parameters tuned(int index) {
    if (index < 0 || index >= tunedCount()) {
      throw new MissingResult("there is no tuning result " + index + " of " + tunedCount());
    }
    return require(Action.TUNE, "tuning result").summary().tuned().get(index);
  }

  public static double[] toArray(DoubleBuffer values) {
    double[] copy = new double[values.limit()];
    values.get(0, copy);
    return copy;
  }

  private boolean has(Action kind, Section<?> section) {
    return of(kind).filter(result -> result.arrays().has(section)).isPresent();
  }

  private JobResult solved() {
    JobResult result = require(Action.SOLVE, "solution");
    if (!result.summary().hasSolution()) {
      throw new MissingResult("there is no solution; the status is " + result.summary().status());
    }
    return result;
  }

  private JobResult require(Action kind, String what) {
    JobResult result = byKind.get(kind);
    if (result == null) {
      boolean explained = kind == Action.SOLVE || this == OUTDATED;
      throw new MissingResult(
          "there is no " + what + ": " + (explained ? whyUnsolved : "none has been computed"));
    }
    return result;
  }
}
