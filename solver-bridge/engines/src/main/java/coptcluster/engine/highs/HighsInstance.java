package coptcluster.engine.highs;

import coptcluster.model.Basis;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.ErrorCode;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.Rows;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** One native HiGHS object with one problem. One thread makes, runs and closes it. */
final class HighsInstance implements AutoCloseable {
  private static final int COLUMN_WISE = 1;
  private static final int LOWER_TRIANGLE = 1;
  private static final int FEASIBLE = 2;

  private final long highs = HighsApi.Highs_create();
  private final HighsEvents events;
  private final Problem problem;

  HighsInstance(Problem problem, HighsEvents.Listener listener) {
    this.problem = problem;
    events = new HighsEvents(highs, listener);
  }

  void set(String option, boolean value) {
    check(HighsApi.Highs_setBoolOptionValue(highs, option, value ? 1 : 0), option);
  }

  void set(String option, int value) {
    check(HighsApi.Highs_setIntOptionValue(highs, option, value), option);
  }

  void set(String option, double value) {
    check(HighsApi.Highs_setDoubleOptionValue(highs, option, value), option);
  }

  void set(String option, String value) {
    check(HighsApi.Highs_setStringOptionValue(highs, option, value), option);
  }

  /** After a refusal HiGHS keeps the bad problem, so the instance must not be run. */
  void load(SparseVectors hessian, boolean integral) {
    Objective objective = problem.objective();
    Columns columns = problem.columns().withBinaryBounds();
    SparseVectors matrix = problem.matrix();
    int[] integrality = integral ? new int[columns.count()] : null;
    if (integrality != null) {
      Arrays.setAll(integrality, column -> columns.isInteger(column) ? 1 : 0);
    }
    check(
        HighsApi.Highs_passMip(
            highs,
            columns.count(),
            problem.rows().count(),
            matrix.entryCount(),
            COLUMN_WISE,
            objective.maximize() ? -1 : 1,
            objective.constant(),
            passable(objective.costs()),
            passable(columns.lower()),
            passable(columns.upper()),
            passable(problem.rows().lower()),
            passable(problem.rows().upper()),
            passable(matrix.starts()),
            passable(matrix.indices()),
            passable(matrix.values()),
            integrality),
        "the model");
    if (hessian.entryCount() > 0) {
      check(
          HighsApi.Highs_passHessian(
              highs,
              hessian.count(),
              hessian.entryCount(),
              LOWER_TRIANGLE,
              hessian.starts(),
              hessian.indices(),
              hessian.values()),
          "the quadratic objective");
    }
  }

  void setColumnBounds(int column, double lower, double upper) {
    check(HighsApi.Highs_changeColBounds(highs, column, lower, upper), "a column's bounds");
  }

  void setRowBounds(int row, double lower, double upper) {
    check(HighsApi.Highs_changeRowBounds(highs, row, lower, upper), "a row's bounds");
  }

  /** Returns whether HiGHS took it. */
  boolean setBasis(Basis basis) {
    int[] columns = HighsCodes.toHighs(basis.columns());
    int[] rows = HighsCodes.toHighs(basis.rows());
    return HighsApi.Highs_setBasis(highs, columns, rows) != HighsApi.ERROR;
  }

  void setStart(double[] values) {
    check(HighsApi.Highs_setSolution(highs, values, 0, 0, 0), "the MIP start");
  }

  SolveStatus run(double seconds) {
    // The limit counts from the instance's first run unless its clocks are set back.
    HighsApi.Highs_zeroAllClocks(highs);
    set("time_limit", seconds);
    boolean failed = HighsApi.Highs_run(highs) == HighsApi.ERROR;
    events.rethrow();
    return HighsCodes.status(HighsApi.Highs_getModelStatus(highs), failed, hasSolution());
  }

  String lastError() {
    return events.lastError();
  }

  boolean hasSolution() {
    return count("primal_solution_status") == FEASIBLE;
  }

  double objective() {
    return HighsApi.Highs_getObjectiveValue(highs);
  }

  double dualBound() {
    double[] value = {Double.NaN};
    HighsApi.Highs_getDoubleInfoValue(highs, "mip_dual_bound", value);
    return value[0];
  }

  long nodeCount() {
    long[] value = {0};
    HighsApi.Highs_getInt64InfoValue(highs, "mip_node_count", value);
    return Math.max(0, value[0]);
  }

  /** A whole-number result, which is 0 where the run did not produce it. */
  int count(String name) {
    int[] value = {0};
    HighsApi.Highs_getIntInfoValue(highs, name, value);
    return Math.max(0, value[0]);
  }

  /** Values and activities, and the duals and the basis where HiGHS has valid ones. */
  Bundle solution(boolean withDuals, boolean withBasis) {
    Columns columns = problem.columns();
    Rows rows = problem.rows();
    boolean duals = withDuals && count("dual_solution_status") > 0;
    double[] values = new double[columns.count()];
    double[] activities = new double[rows.count()];
    double[] reducedCosts = duals ? new double[columns.count()] : null;
    double[] rowDuals = duals ? new double[rows.count()] : null;
    HighsApi.Highs_getSolution(highs, values, reducedCosts, activities, rowDuals);
    Bundle.Builder arrays =
        new Bundle.Builder()
            .put(Section.VALUES, DoubleBuffer.wrap(values))
            .put(Section.ROW_ACTIVITIES, DoubleBuffer.wrap(activities));
    if (reducedCosts != null && rowDuals != null) {
      arrays.put(Section.REDUCED_COSTS, DoubleBuffer.wrap(reducedCosts));
      arrays.put(Section.ROW_DUALS, DoubleBuffer.wrap(rowDuals));
    }
    if (withBasis && count("basis_validity") == 1) {
      int[] ofColumns = new int[columns.count()];
      int[] ofRows = new int[rows.count()];
      HighsApi.Highs_getBasis(highs, ofColumns, ofRows);
      arrays.put(
          Section.COLUMN_BASIS, HighsCodes.toBasis(ofColumns, columns.lower(), columns.upper()));
      arrays.put(Section.ROW_BASIS, HighsCodes.toBasis(ofRows, rows.lower(), rows.upper()));
    }
    return arrays.build();
  }

  /** The proof of infeasibility, if the run left one. Asked outright, HiGHS would solve for it. */
  Bundle dualRay() {
    int[] exists = {0};
    double[] ray = new double[problem.rows().count()];
    HighsApi.Highs_getDualRay(highs, exists, null);
    if (exists[0] != 0) {
      set("output_flag", false);
      HighsApi.Highs_getDualRay(highs, exists, ray);
    }
    return exists[0] == 0
        ? Bundle.EMPTY
        : new Bundle.Builder().put(Section.DUAL_RAY, DoubleBuffer.wrap(ray)).build();
  }

  /** The same for unboundedness, with the point from which the ray starts. */
  Bundle primalRay() {
    Bundle.Builder arrays = new Bundle.Builder();
    if (hasSolution()) {
      arrays.put(Section.VALUES, solution(false, false).get(Section.VALUES));
    }
    int[] exists = {0};
    double[] ray = new double[problem.columns().count()];
    HighsApi.Highs_getPrimalRay(highs, exists, null);
    if (exists[0] != 0) {
      set("output_flag", false);
      HighsApi.Highs_getPrimalRay(highs, exists, ray);
      arrays.put(Section.PRIMAL_RAY, DoubleBuffer.wrap(ray));
    }
    return arrays.build();
  }

  /** Fills in how far the costs, the columns and the rows can move. Returns whether it could. */
  boolean range(HighsRanges.Span costs, HighsRanges.Span columns, HighsRanges.Span rows) {
    set("output_flag", false);
    return HighsApi.Highs_getRanging(
            highs,
            costs.high(),
            0,
            0,
            0,
            costs.low(),
            0,
            0,
            0,
            columns.high(),
            0,
            0,
            0,
            columns.low(),
            0,
            0,
            0,
            rows.high(),
            0,
            0,
            0,
            rows.low(),
            0,
            0,
            0)
        != HighsApi.ERROR;
  }

  /** The columns, and after them the rows, that HiGHS blames. It may be wrong, or name none. */
  BitSet suspects() {
    int[] columnCount = {0};
    int[] rowCount = {0};
    int[] columns = new int[problem.columns().count()];
    int[] rows = new int[problem.rows().count()];
    HighsApi.Highs_getIis(highs, columnCount, rowCount, columns, rows, 0, 0, 0, 0);
    events.rethrow();
    BitSet suspects = new BitSet();
    Arrays.stream(columns, 0, columnCount[0]).forEach(suspects::set);
    Arrays.stream(rows, 0, rowCount[0]).forEach(row -> suspects.set(columns.length + row));
    return suspects;
  }

  @Override
  public void close() {
    // Before the address, under which its callbacks are filed, can go to another instance.
    events.close();
    HighsApi.Highs_destroy(highs);
    // Newer versions keep their threads, and then fail any run that asks for another number.
    HighsApi.Highs_resetGlobalScheduler(1);
  }

  private void check(int returned, String what) {
    events.rethrow();
    if (returned == HighsApi.ERROR) {
      throw new Refusal(ErrorCode.UNSUPPORTED, "HiGHS refuses " + what + ": " + lastError());
    }
  }

  /** JNA passes a mapped buffer or a plain array, but no view of the heap. */
  private static DoubleBuffer passable(DoubleBuffer array) {
    return array.isDirect() || (array.hasArray() && array.arrayOffset() == 0)
        ? array
        : Buffers.copy(array);
  }

  private static IntBuffer passable(IntBuffer array) {
    return array.isDirect() || (array.hasArray() && array.arrayOffset() == 0)
        ? array
        : IntBuffer.allocate(array.limit()).put(0, array, 0, array.limit());
  }
}
