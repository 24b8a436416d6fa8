package coptcluster.engine.scip;

import coptcluster.engine.common.SolverRun;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Indicators;
import coptcluster.model.Objective;
import coptcluster.model.OneSidedRows;
import coptcluster.model.Problem;
import coptcluster.model.Rows;
import coptcluster.model.SosSets;
import coptcluster.model.SparseVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers the parts of a problem that an IIS may name, in the order of its sections. Integrality,
 * quadratic constraints and cones are not among them, and always stay.
 */
final class Parts {
  private static final List<Section<ByteBuffer>> SECTIONS =
      List.of(
          Section.IIS_COLUMN_LOWER,
          Section.IIS_COLUMN_UPPER,
          Section.IIS_ROW_LOWER,
          Section.IIS_ROW_UPPER,
          Section.IIS_SOS_SETS,
          Section.IIS_INDICATORS);

  // Places in SECTIONS.
  private static final int COLUMN_LOWER = 0;
  private static final int COLUMN_UPPER = 1;
  private static final int ROW_LOWER = 2;
  private static final int ROW_UPPER = 3;
  private static final int SOS_SETS = 4;
  private static final int INDICATORS = 5;

  private final Problem problem;
  private final List<DoubleBuffer> bounds;

  /** The number of each section's first part, and last the count of all. */
  private final int[] starts;

  Parts(Problem problem) {
    this.problem = problem;
    Columns columns = problem.columns();
    Rows rows = problem.rows();
    Extensions more = problem.extensions();
    bounds = List.of(columns.lower(), columns.upper(), rows.lower(), rows.upper());
    starts =
        new int[] {
          0,
          columns.count(),
          columns.count(),
          rows.count(),
          rows.count(),
          more.sosSets().count(),
          more.indicators().count()
        };
    Arrays.parallelPrefix(starts, Integer::sum);
  }

  /** All but the absent bounds. */
  BitSet all() {
    BitSet all = new BitSet();
    for (int kind = COLUMN_LOWER; kind <= ROW_UPPER; kind++) {
      for (int i = 0; i < bounds.get(kind).limit(); i++) {
        all.set(starts[kind] + i, side(kind) * bounds.get(kind).get(i) < SolverRun.INFINITY);
      }
    }
    all.set(starts[SOS_SETS], starts[SECTIONS.size()]);
    return all;
  }

  /** The rows that a proof of infeasibility uses, and the bounds of the columns in them. */
  BitSet usedBy(DoubleBuffer ray) {
    BitSet used = new BitSet();
    for (int row = 0; row < ray.limit(); row++) {
      // SoPlex gives a lower bound a positive multiplier.
      used.set(starts[ROW_LOWER] + row, ray.get(row) > 0);
      used.set(starts[ROW_UPPER] + row, ray.get(row) < 0);
    }
    double[] multipliers = new double[ray.limit()];
    ray.get(0, multipliers);
    for (int column = 0; column < problem.columns().count(); column++) {
      double weight = Problems.product(problem.matrix(), column, multipliers);
      used.set(starts[COLUMN_LOWER] + column, weight < 0);
      used.set(starts[COLUMN_UPPER] + column, weight > 0);
    }
    return used;
  }

  /** The problem with only these parts, and with no objective. */
  Problem only(BitSet members) {
    Extensions more = problem.extensions();
    int[] sets = chosen(members, SOS_SETS);
    int[] indicators = chosen(members, INDICATORS);
    OneSidedRows implied = more.indicators().rows();
    return new Problem(
        Objective.none(problem.columns().count()),
        new Columns(
            bounds(members, COLUMN_LOWER),
            bounds(members, COLUMN_UPPER),
            problem.columns().types()),
        new Rows(bounds(members, ROW_LOWER), bounds(members, ROW_UPPER), Buffers.NO_INTS),
        problem.matrix(),
        new Extensions(
            more.quadraticRows(),
            new SosSets(pick(more.sosSets().types(), sets), pick(more.sosSets().members(), sets)),
            new Indicators(
                IntBuffer.wrap(
                    Arrays.stream(indicators).map(more.indicators().columns()::get).toArray()),
                pick(more.indicators().activeValues(), indicators),
                new OneSidedRows(
                    pick(implied.linear(), indicators),
                    pick(implied.senses(), indicators),
                    DoubleBuffer.wrap(
                        Arrays.stream(indicators)
                            .mapToDouble(implied.rightSides()::get)
                            .toArray()))),
            more.cones()));
  }

  Bundle flags(BitSet members) {
    BitSet listed = (BitSet) members.clone();
    // An indicator needs a binary column, and only its bounds make an integer one binary.
    for (int indicator : chosen(members, INDICATORS)) {
      int column = problem.extensions().indicators().columns().get(indicator);
      if (problem.columns().types().get(column) != Columns.BINARY) {
        listed.set(starts[COLUMN_LOWER] + column);
        listed.set(starts[COLUMN_UPPER] + column);
      }
    }
    Bundle.Builder arrays = new Bundle.Builder();
    for (int kind = 0; kind < SECTIONS.size(); kind++) {
      ByteBuffer flags = ByteBuffer.allocate(starts[kind + 1] - starts[kind]);
      Arrays.stream(chosen(listed, kind)).forEach(index -> flags.put(index, (byte) 1));
      arrays.put(SECTIONS.get(kind), flags);
    }
    return arrays.build();
  }

  private int[] chosen(BitSet members, int kind) {
    return members.get(starts[kind], starts[kind + 1]).stream().toArray();
  }

  private DoubleBuffer bounds(BitSet members, int kind) {
    DoubleBuffer given = bounds.get(kind);
    double absent = side(kind) * Double.POSITIVE_INFINITY;
    double[] kept = new double[given.limit()];
    Arrays.setAll(kept, i -> members.get(starts[kind] + i) ? given.get(i) : absent);
    return DoubleBuffer.wrap(kept);
  }

  private static int side(int kind) {
    return kind == COLUMN_LOWER || kind == ROW_LOWER ? -1 : 1;
  }

  private static ByteBuffer pick(ByteBuffer all, int[] chosen) {
    ByteBuffer picked = ByteBuffer.allocate(chosen.length);
    Arrays.stream(chosen).forEach(index -> picked.put(all.get(index)));
    return picked.flip();
  }

  private static SparseVectors pick(SparseVectors all, int[] chosen) {
    int[] ends = new int[chosen.length + 1];
    for (int i = 0; i < chosen.length; i++) {
      ends[i + 1] = ends[i] + all.end(chosen[i]) - all.start(chosen[i]);
    }
    int[] entries =
        Arrays.stream(chosen).flatMap(i -> IntStream.range(all.start(i), all.end(i))).toArray();
    return new SparseVectors(
        IntBuffer.wrap(ends),
        IntBuffer.wrap(Arrays.stream(entries).map(all.indices()::get).toArray()),
        DoubleBuffer.wrap(Arrays.stream(entries).mapToDouble(all.values()::get).toArray()));
  }
}
