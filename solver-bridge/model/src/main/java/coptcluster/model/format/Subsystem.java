package coptcluster.model.format;

import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Cones;
import coptcluster.model.Extensions;
import coptcluster.model.Indicators;
import coptcluster.model.Names;
import coptcluster.model.Objective;
import coptcluster.model.OneSidedRows;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticRows;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SosSets;
import coptcluster.model.SparseVectors;
import coptcluster.model.format.draft.DraftVectors;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The rows, sets and bounds that an IIS marks, over the columns that they touch. A bound outside
 * the IIS is lifted, and there is no objective. Engines do not mark quadratic rows, so all stay.
 */
public final class Subsystem {
  private final Problem whole;
  private final Bundle marks;
  private final int[] rows;
  private final int[] sets;
  private final int[] indicators;
  private final int[] columns;
  private final SparseVectors byRow;

  public Subsystem(Problem whole, Bundle marks) {
    this.whole = whole;
    this.marks = marks;
    Extensions extensions = whole.extensions();
    rows =
        select(
            whole.rows().count(),
            row -> marked(Section.IIS_ROW_LOWER, row) || marked(Section.IIS_ROW_UPPER, row));
    sets = select(extensions.sosSets().count(), set -> marked(Section.IIS_SOS_SETS, set));
    indicators =
        select(extensions.indicators().count(), row -> marked(Section.IIS_INDICATORS, row));
    byRow = DraftVectors.transpose(whole.matrix(), whole.rows().count());

    BitSet used = new BitSet();
    touch(used, byRow, rows);
    touch(used, extensions.sosSets().members(), sets);
    touch(used, extensions.indicators().rows().linear(), indicators);
    IntStream.of(indicators).map(extensions.indicators().columns()::get).forEach(used::set);
    QuadraticRows quadratic = extensions.quadraticRows();
    touch(used, quadratic.rows().linear(), select(quadratic.count(), row -> true));
    for (int term = 0; term < quadratic.terms().count(); term++) {
      used.set(quadratic.terms().first().get(term));
      used.set(quadratic.terms().second().get(term));
    }
    columns =
        select(
            whole.columns().count(),
            column ->
                used.get(column)
                    || marked(Section.IIS_COLUMN_LOWER, column)
                    || marked(Section.IIS_COLUMN_UPPER, column));
  }

  Names names(Names names) {
    return new Names(
        names.problem(),
        "",
        named(columns, names::column),
        named(rows, names::row),
        names.quadraticRows(),
        named(sets, names::sosSet),
        named(indicators, names::indicator));
  }

  public Problem problem() {
    Rows keptRows =
        new Rows(
            bounds(rows, whole.rows().lower(), Section.IIS_ROW_LOWER, Double.NEGATIVE_INFINITY),
            bounds(rows, whole.rows().upper(), Section.IIS_ROW_UPPER, Double.POSITIVE_INFINITY),
            Buffers.NO_INTS);
    Objective none = Objective.none(columns.length);
    SparseVectors matrix = DraftVectors.transpose(vectors(byRow, rows), columns.length);
    return new Problem(none, keptColumns(), keptRows, matrix, keptExtensions());
  }

  private Columns keptColumns() {
    Columns all = whole.columns();
    DoubleBuffer lower =
        bounds(columns, all.lower(), Section.IIS_COLUMN_LOWER, Double.NEGATIVE_INFINITY);
    DoubleBuffer upper =
        bounds(columns, all.upper(), Section.IIS_COLUMN_UPPER, Double.POSITIVE_INFINITY);
    BitSet switches = new BitSet();
    IntStream.of(indicators)
        .map(whole.extensions().indicators().columns()::get)
        .forEach(switches::set);
    for (int index = 0; index < columns.length; index++) {
      // These bounds are part of what the column is, whether marked or not.
      if (all.isSemi(columns[index]) || switches.get(columns[index])) {
        lower.put(index, all.lower().get(columns[index]));
        upper.put(index, all.upper().get(columns[index]));
      }
    }
    return new Columns(lower, upper, bytes(all.types(), columns));
  }

  private Extensions keptExtensions() {
    QuadraticRows quadratic = whole.extensions().quadraticRows();
    QuadraticTerms terms = quadratic.terms();
    int[] allTerms = select(terms.count(), term -> true);
    SosSets allSets = whole.extensions().sosSets();
    Indicators all = whole.extensions().indicators();
    return new Extensions(
        new QuadraticRows(
            oneSided(quadratic.rows(), select(quadratic.count(), row -> true)),
            quadratic.termStarts(),
            new QuadraticTerms(
                renumbered(terms.first(), allTerms),
                renumbered(terms.second(), allTerms),
                terms.values())),
        new SosSets(bytes(allSets.types(), sets), vectors(allSets.members(), sets)),
        new Indicators(
            renumbered(all.columns(), indicators),
            bytes(all.activeValues(), indicators),
            oneSided(all.rows(), indicators),
            all.arePlain() ? Buffers.NO_BYTES : bytes(all.types(), indicators)),
        Cones.NONE);
  }

  private OneSidedRows oneSided(OneSidedRows all, int[] kept) {
    return new OneSidedRows(
        vectors(all.linear(), kept),
        bytes(all.senses(), kept),
        DoubleBuffer.wrap(IntStream.of(kept).mapToDouble(all.rightSides()::get).toArray()));
  }

  private SparseVectors vectors(SparseVectors all, int[] kept) {
    DraftVectors vectors = new DraftVectors();
    for (int vector : kept) {
      vectors.begin();
      for (int entry = all.start(vector); entry < all.end(vector); entry++) {
        vectors.add(
            Arrays.binarySearch(columns, all.indices().get(entry)), all.values().get(entry));
      }
    }
    return vectors.finish();
  }

  private IntBuffer renumbered(IntBuffer all, int[] kept) {
    return IntBuffer.wrap(
        IntStream.of(kept).map(index -> Arrays.binarySearch(columns, all.get(index))).toArray());
  }

  private DoubleBuffer bounds(int[] kept, DoubleBuffer all, Section<ByteBuffer> side, double open) {
    return DoubleBuffer.wrap(
        IntStream.of(kept)
            .mapToDouble(index -> marked(side, index) ? all.get(index) : open)
            .toArray());
  }

  private boolean marked(Section<ByteBuffer> section, int index) {
    ByteBuffer flags = marks.get(section);
    return index < flags.limit() && flags.get(index) != 0;
  }

  private static void touch(BitSet used, SparseVectors all, int[] kept) {
    for (int vector : kept) {
      IntStream.range(all.start(vector), all.end(vector))
          .map(all.indices()::get)
          .forEach(used::set);
    }
  }

  private static ByteBuffer bytes(ByteBuffer all, int[] kept) {
    byte[] bytes = new byte[kept.length];
    for (int index = 0; index < kept.length; index++) {
      bytes[index] = all.get(kept[index]);
    }
    return ByteBuffer.wrap(bytes);
  }

  private static int[] select(int count, IntPredicate keep) {
    return IntStream.range(0, count).filter(keep).toArray();
  }

  private static List<String> named(int[] kept, IntFunction<String> names) {
    return IntStream.of(kept).mapToObj(names).toList();
  }
}
