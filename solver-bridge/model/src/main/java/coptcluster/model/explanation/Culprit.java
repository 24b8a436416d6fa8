package coptcluster.model.explanation;

import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.NameReader;
import coptcluster.model.packed.Section;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * A constraint or a bound that takes part in a conflict, or that a relaxation moves.
 *
 * @param name for a bound, that of its column
 * @param lower the model's, which is infinite if it has none
 * @param change what a relaxation adds to that side; NaN in a conflict
 */
public record Culprit(
    Kind kind, String name, Side side, double lower, double upper, double change) {
  // Each by its number in the protocol.
  private static final List<Kind> KINDS = List.of(Kind.ROW, Kind.BOUND, Kind.SOS, Kind.INDICATOR);
  private static final List<Side> SIDES = List.of(Side.NONE, Side.LOWER, Side.UPPER, Side.BOTH);

  public enum Kind {
    ROW,
    BOUND,
    SOS,
    INDICATOR;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum Side {
    NONE,
    LOWER,
    UPPER,
    BOTH;

    static Side of(boolean lower, boolean upper) {
      return SIDES.get((lower ? 1 : 0) + (upper ? 2 : 0));
    }

    public Optional<String> label() {
      return this == NONE ? Optional.empty() : Optional.of(name().toLowerCase(Locale.ROOT));
    }
  }

  public static Bundle pack(List<Culprit> all) {
    ByteBuffer kinds = ByteBuffer.allocate(all.size());
    ByteBuffer sides = ByteBuffer.allocate(all.size());
    for (Culprit culprit : all) {
      kinds.put((byte) KINDS.indexOf(culprit.kind));
      sides.put((byte) SIDES.indexOf(culprit.side));
    }
    return new Bundle.Builder()
        .put(Section.EXPLAINED_KINDS, kinds.flip())
        .put(Section.EXPLAINED_SIDES, sides.flip())
        .put(Section.EXPLAINED_NAMES, NamePacking.join(all.stream().map(Culprit::name).toList()))
        .put(Section.EXPLAINED_LOWER, doubles(all, Culprit::lower))
        .put(Section.EXPLAINED_UPPER, doubles(all, Culprit::upper))
        .put(Section.EXPLAINED_CHANGES, doubles(all, Culprit::change))
        .build();
  }

  private static DoubleBuffer doubles(List<Culprit> all, ToDoubleFunction<Culprit> figure) {
    return DoubleBuffer.wrap(all.stream().mapToDouble(figure).toArray());
  }

  /** Hands on those of an explanation's arrays, one at a time. */
  public static void unpack(Bundle arrays, Consumer<Culprit> taker) {
    ByteBuffer kinds = arrays.get(Section.EXPLAINED_KINDS);
    NameReader names = new NameReader(arrays.get(Section.EXPLAINED_NAMES));
    for (int index = 0; index < kinds.limit(); index++) {
      taker.accept(
          new Culprit(
              KINDS.get(kinds.get(index)),
              names.next(),
              SIDES.get(arrays.get(Section.EXPLAINED_SIDES).get(index)),
              arrays.get(Section.EXPLAINED_LOWER).get(index),
              arrays.get(Section.EXPLAINED_UPPER).get(index),
              arrays.get(Section.EXPLAINED_CHANGES).get(index)));
    }
  }
}
