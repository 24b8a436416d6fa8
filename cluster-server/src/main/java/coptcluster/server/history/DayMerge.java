package coptcluster.server.history;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Adds up the days of several nodes. Like {@link RowMerge}, it asks in rounds. */
final class DayMerge {
  /** A node adds no further day to its part once that has this many sums. */
  static final int SUMS_AT_ONCE = 800;

  /** One node's sums by user for some days in a row, and for one day at least. */
  record Part(List<List<Usage>> days) {
    /** As many days as fit, from {@code first} up to {@code count}. */
    static Part of(int first, int count, IntFunction<List<Usage>> day) {
      List<List<Usage>> days = new ArrayList<>();
      int sums = 0;
      while (first + days.size() < count && sums < SUMS_AT_ONCE) {
        List<Usage> users = day.apply(first + days.size());
        days.add(users);
        sums += users.size();
      }
      return new Part(days);
    }
  }

  private DayMerge() {}

  /** The sums by user of each of so many days. {@code ask} gives each node's part from a day on. */
  static List<List<Usage>> days(int count, IntFunction<List<Part>> ask) {
    List<List<Usage>> merged = new ArrayList<>();
    while (merged.size() < count) {
      List<Part> parts = ask.apply(merged.size()).stream().filter(p -> !p.days.isEmpty()).toList();
      int whole = parts.stream().mapToInt(part -> part.days.size()).min().orElse(1);
      for (int index = 0; index < whole; index++) {
        int day = index;
        merged.add(Usage.byUser(parts.stream().flatMap(part -> part.days.get(day).stream())));
      }
    }
    return merged;
  }
}
