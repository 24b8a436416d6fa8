package coptcluster.engine.copt;

import com.sun.jna.Pointer;
import coptcluster.engine.Solver;
import coptcluster.model.Columns;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Rows;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.Summary;
import coptcluster.model.format.Subsystem;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.StopSignal;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has libcopt find an irreducible inconsistent subsystem, and reads it. */
final class CoptIis {
  /** COPT 7 takes a lower bound of zero for granted, as an LP file does, and does not list it. */
  private static final String FIRST_VERSION_KNOWN_TO_LIST_ALL = "8.0.4";

  @FunctionalInterface
  private interface MemberGetter {
    int get(Pointer problem, int count, int @Nullable [] list, int[] members);
  }

  private final CoptProblem source;
  private final Bundle.Builder arrays;

  private final int rowCount;

  /** Rows that are added from now on are no part of the result. */
  CoptIis(CoptProblem source, Bundle.Builder arrays) {
    rowCount = source.count("Rows");
    this.source = source;
    this.arrays = arrays;
  }

  /**
   * Searches a MIP for any solution, and tells how that ended. Unless it has been solved, COPT 8
   * takes a MIP for infeasible, and calls the whole of a feasible one a minimal IIS.
   */
  SolveStatus proveInfeasible(StopSignal stop) {
    CoptApi api = source.api;
    source.check(api.replaceColObj(source.handle, 0, null, null), "drop the objective");
    if (source.count("HasQObj") != 0) {
      source.check(api.delQuadObj(source.handle), "drop the objective");
    }
    source.check(source.run(() -> api.solve(source.handle), stop), "search for a solution");
    if (source.count("HasMipSol") != 0) {
      throw Solver.feasibleHasNoIis();
    }
    SolveStatus status = CoptSolution.status(source);
    // With no objective, nothing is unbounded.
    return status == SolveStatus.INF_OR_UNB ? SolveStatus.INFEASIBLE : status;
  }

  void compute(StopSignal stop) {
    int code = source.run(() -> source.api.computeIIS(source.handle), stop);
    if (stop.isRaised()) {
      return;
    }
    // The code is that of any invalid call, so only the log tells this cause.
    if (code != 0 && source.events().lastWords().orElse("").contains("for feasible model")) {
      throw Solver.feasibleHasNoIis();
    }
    source.check(code, "compute an IIS");
  }

  /** Puts the members into the arrays, and returns the summary with what that changes. */
  Summary read(Summary summary, @Nullable Problem problem, Parameters parameters, StopSignal stop) {
    CoptApi api = source.api;
    read(Section.IIS_COLUMN_LOWER, source.count("Cols"), api::getColLowerIIS);
    read(Section.IIS_COLUMN_UPPER, source.count("Cols"), api::getColUpperIIS);
    int rows = problem == null ? rowCount : problem.rows().count();
    read(Section.IIS_ROW_LOWER, rows, api::getRowLowerIIS);
    read(Section.IIS_ROW_UPPER, rows, api::getRowUpperIIS);
    read(Section.IIS_SOS_SETS, source.count("Soss"), api::getSOSIIS);
    read(Section.IIS_INDICATORS, source.count("Indicators"), api::getIndicatorIIS);
    if (problem != null && problem.isMip()) {
      completeSides(problem, parameters, stop);
    } else if (problem == null && source.count("IsMIP") != 0) {
      return withZeroBounds(summary, null, parameters, stop)
          .withWarnings(
              List.of("COPT may list only one side of a row or bound whose two sides are needed"));
    }
    return withZeroBounds(summary, problem, parameters, stop);
  }

  /**
   * In a MIP, libcopt marks only one side of a row or a column whose two sides are needed. So
   * unless the marked sides conflict by themselves, each member gets all the sides that it has.
   */
  private void completeSides(Problem problem, Parameters parameters, StopSignal stop) {
    Bundle marked = arrays.build();
    Map<Section<ByteBuffer>, ByteBuffer> complete = new HashMap<>();
    Rows rows = problem.rows();
    Columns columns = problem.columns();
    addSides(marked, Section.IIS_ROW_LOWER, Section.IIS_ROW_UPPER, rows.lower(), complete);
    addSides(marked, Section.IIS_ROW_UPPER, Section.IIS_ROW_LOWER, rows.upper(), complete);
    addSides(marked, Section.IIS_COLUMN_LOWER, Section.IIS_COLUMN_UPPER, columns.lower(), complete);
    addSides(marked, Section.IIS_COLUMN_UPPER, Section.IIS_COLUMN_LOWER, columns.upper(), complete);
    if (!complete.isEmpty() && !isInfeasible(problem, marked, parameters, stop)) {
      complete.forEach(arrays::put);
    }
  }

  /** Notes the marks of a side, if that is finite for a member which has only the opposite mark. */
  private static void addSides(
      Bundle marked,
      Section<ByteBuffer> side,
      Section<ByteBuffer> opposite,
      DoubleBuffer limits,
      Map<Section<ByteBuffer>, ByteBuffer> complete) {
    ByteBuffer own = marked.get(side);
    ByteBuffer other = marked.get(opposite);
    ByteBuffer widened = ByteBuffer.allocate(own.limit()).put(0, own, 0, own.limit());
    IntStream.range(0, own.limit())
        .filter(i -> other.get(i) != 0 && Math.abs(limits.get(i)) < Problem.INFINITE_BOUND)
        .forEach(i -> widened.put(i, (byte) 1));
    if (!widened.equals(own)) {
      complete.put(side, widened);
    }
  }

  private Summary withZeroBounds(
      Summary summary, @Nullable Problem problem, Parameters parameters, StopSignal stop) {
    if (source.library.version().isAtLeast(FIRST_VERSION_KNOWN_TO_LIST_ALL)) {
      return summary;
    } else if (problem == null) {
      return summary.withWarnings(List.of("this COPT leaves lower bounds of zero out of an IIS"));
    }
    Bundle members = arrays.build();
    int[] omitted = omittedZeroBounds(problem, members);
    if (omitted.length == 0 || isInfeasible(problem, members, parameters, stop)) {
      return summary;
    }
    ByteBuffer lower = members.get(Section.IIS_COLUMN_LOWER);
    ByteBuffer upper = members.get(Section.IIS_COLUMN_UPPER);
    ByteBuffer widened = ByteBuffer.allocate(lower.limit()).put(0, lower, 0, lower.limit());
    Arrays.stream(omitted).forEach(column -> widened.put(column, (byte) 1));
    arrays.put(Section.IIS_COLUMN_LOWER, widened);
    long added = Arrays.stream(omitted).filter(column -> upper.get(column) == 0).count();
    return summary
        .withAttribute("IsMinIIS", 0)
        .withAttribute("IISCols", (double) (source.count("IISCols") + added));
  }

  private void read(Section<ByteBuffer> section, int count, MemberGetter getter) {
    int[] members = new int[count];
    if (members.length > 0) {
      source.check(getter.get(source.handle, members.length, null, members), "return the IIS");
      arrays.put(section, CoptSolution.narrow(members));
    }
  }

  private static int[] omittedZeroBounds(Problem problem, Bundle members) {
    SparseVectors matrix = problem.matrix();
    ByteBuffer listed = members.get(Section.IIS_COLUMN_LOWER);
    ByteBuffer rowLower = members.get(Section.IIS_ROW_LOWER);
    ByteBuffer rowUpper = members.get(Section.IIS_ROW_UPPER);
    boolean beyondRows = hasSetsOrIndicators(members);
    IntPredicate takesPart =
        column ->
            beyondRows
                || IntStream.range(matrix.start(column), matrix.end(column))
                    .map(matrix.indices()::get)
                    .anyMatch(row -> rowLower.get(row) != 0 || rowUpper.get(row) != 0);
    return IntStream.range(0, problem.columns().count())
        .filter(column -> problem.columns().lower().get(column) == 0 && listed.get(column) == 0)
        .filter(takesPart)
        .toArray();
  }

  private static boolean hasSetsOrIndicators(Bundle members) {
    return Stream.of(Section.IIS_SOS_SETS, Section.IIS_INDICATORS)
        .map(members::get)
        .anyMatch(flags -> IntStream.range(0, flags.limit()).anyMatch(i -> flags.get(i) != 0));
  }

  /** Whether the listed members alone are proven to conflict. */
  private boolean isInfeasible(
      Problem problem, Bundle members, Parameters parameters, StopSignal stop) {
    Problem subsystem = new Subsystem(problem, members).problem();
    return source.solveAside(subsystem, parameters, stop) == SolveStatus.INFEASIBLE;
  }
}
