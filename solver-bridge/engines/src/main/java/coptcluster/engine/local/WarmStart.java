package coptcluster.engine.local;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.Columns;
import coptcluster.model.Hints;
import coptcluster.model.Problem;
import coptcluster.model.Rows;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.stream.IntStream;

/**
 * Turns an earlier result into hints. A start only saves time, so one that does not fit the problem
 * is left out rather than refused.
 */
final class WarmStart {
  private WarmStart() {}

  static Hints hints(Action action, Problem problem, Hints given, Bundle earlier) {
    SparseVectors starts = given.mipStarts();
    Basis basis = given.basis();
    if (action == Action.SOLVE && problem.isMip()) {
      starts = starts.count() > 0 ? starts : mipStart(problem, earlier.get(Section.VALUES));
    } else if (basis.isEmpty() && (action == Action.SOLVE || action == Action.SOLVE_LP)) {
      basis = basis(problem, earlier.get(Section.COLUMN_BASIS), earlier.get(Section.ROW_BASIS));
    }
    return new Hints(starts, basis, given.penalties());
  }

  /** The hints for going on from a run that was cut short, whose best solution comes first. */
  static Hints resumed(Action action, Problem problem, Hints given, Bundle cutShort) {
    return cutShort.get(Section.VALUES).limit() == 0
        ? given
        : hints(
            action,
            problem,
            new Hints(SparseVectors.NONE, given.basis(), given.penalties()),
            cutShort);
  }

  private static SparseVectors mipStart(Problem problem, DoubleBuffer values) {
    int count = values.limit();
    if (count == 0
        || count > problem.columns().count()
        || !IntStream.range(0, count).allMatch(column -> isBound(values.get(column)))) {
      return SparseVectors.NONE;
    }
    return SparseVectors.dense(values);
  }

  /** New columns stand at a bound and new rows are basic, so a basis stays one. */
  private static Basis basis(Problem problem, ByteBuffer oldColumns, ByteBuffer oldRows) {
    Columns columns = problem.columns();
    Rows rows = problem.rows();
    if (oldColumns.limit() == 0
        || oldColumns.limit() > columns.count()
        || oldRows.limit() > rows.count()) {
      return Basis.NONE;
    }
    return new Basis(
        statuses(oldColumns, Basis.LOWER, columns.lower(), columns.upper()),
        statuses(oldRows, Basis.BASIC, rows.lower(), rows.upper()));
  }

  private static ByteBuffer statuses(
      ByteBuffer old, byte forNew, DoubleBuffer lower, DoubleBuffer upper) {
    byte[] statuses = new byte[lower.limit()];
    for (int i = 0; i < statuses.length; i++) {
      statuses[i] = fitted(i < old.limit() ? old.get(i) : forNew, lower.get(i), upper.get(i));
    }
    return ByteBuffer.wrap(statuses);
  }

  /** The bound at which a variable stood may have been edited away since. */
  private static byte fitted(byte status, double lower, double upper) {
    if (status == Basis.BASIC) {
      return Basis.BASIC;
    } else if (lower == upper) {
      return Basis.FIXED;
    } else if (isBound(upper) && (status == Basis.UPPER || !isBound(lower))) {
      return Basis.UPPER;
    }
    return isBound(lower) ? Basis.LOWER : Basis.SUPERBASIC;
  }

  private static boolean isBound(double value) {
    return Math.abs(value) < Problem.INFINITE_BOUND;
  }
}
