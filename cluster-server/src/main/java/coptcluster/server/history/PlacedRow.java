package coptcluster.server.history;

import java.util.Comparator;

/** A row with what it takes to merge it among those of other nodes. */
record PlacedRow(Place place, HistoryRow row) {
  static final Comparator<PlacedRow> NEWEST_FIRST =
      Comparator.comparing(PlacedRow::place).reversed();
}
