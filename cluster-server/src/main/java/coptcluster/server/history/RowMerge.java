package coptcluster.server.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Merges the rows of several nodes, newest first. It asks in rounds, so that no answer outgrows a
 * link however many rows are wanted.
 */
final class RowMerge {
  /** One node's newest rows before some place, and whether it has older ones. */
  record Part(List<PlacedRow> rows, boolean more) {}

  private RowMerge() {}

  /** The first {@code wanted} rows. {@code ask} gives each node's part before a place. */
  static List<HistoryRow> first(int wanted, Function<Place, List<Part>> ask) {
    List<HistoryRow> merged = new ArrayList<>();
    Optional<Place> next = Optional.of(Place.END);
    while (next.isPresent() && merged.size() < wanted) {
      List<Part> parts = ask.apply(next.get());
      // Before the place where a node has stopped, that node may have rows that it has not sent.
      Optional<Place> certain =
          parts.stream()
              .filter(Part::more)
              .map(part -> part.rows.get(part.rows.size() - 1).place())
              .max(Comparator.naturalOrder());
      parts.stream()
          .flatMap(part -> part.rows.stream())
          .filter(row -> certain.isEmpty() || row.place().compareTo(certain.get()) >= 0)
          .sorted(PlacedRow.NEWEST_FIRST)
          .limit(wanted - merged.size())
          .forEach(row -> merged.add(row.row()));
      next = certain;
    }
    return merged;
  }
}
