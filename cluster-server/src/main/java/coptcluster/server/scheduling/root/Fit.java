package coptcluster.server.scheduling.root;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whether a new reservation has room beside the others, each time that it comes. */
final class Fit {
  /** Repeating reservations have met in every way after a year, with its changes of the clocks. */
  private static final Duration CYCLE = Duration.ofDays(53 * 7);

  private static final int MAX_YEARS_AHEAD = 10;

  /** The reservation with this number starts or ends. */
  private record Change(Instant time, boolean starts, int number) {}

  /** The new one comes last. */
  private final List<Reservation> all;

  private final Reservation added;
  private final Map<BitSet, Integer> supply = new HashMap<>();

  Fit(ReservationBook book, Reservation added) {
    this.added = added;
    all =
        Stream.concat(
                book.entries().stream().map(ReservationBook.Entry::reservation), Stream.of(added))
            .toList();
  }

  /** Counts the tokens of so many nodes of one kind. */
  void count(Inventory inventory, int nodes) {
    BitSet takers = new BitSet();
    IntStream.range(0, all.size())
        .filter(number -> all.get(number).covers(inventory))
        .forEach(takers::set);
    supply.merge(takers, nodes * inventory.tokens(), Integer::sum);
  }

  /** Throws a {@link Refusal} that says why it does not fit, if it does not. */
  void require(Instant now) {
    if (added.occurrenceAt(now).isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "reservation "
              + added.name()
              + " would be over already; it ends at "
              + added.describe(added.start().plus(added.duration())));
    } else if (added.start().isAfter(now.plus(CYCLE.multipliedBy(MAX_YEARS_AHEAD)))) {
      throw new Refusal(ErrorCode.INVALID, "start must be within " + MAX_YEARS_AHEAD + " years");
    }
    int last = all.size() - 1;
    BitSet active = new BitSet();
    active.set(last);
    requireRoom(active, now);
    active.clear();
    Set<BitSet> checked = new HashSet<>();
    for (Change change : changes(now)) {
      active.set(change.number, change.starts);
      if (change.starts && active.get(last) && checked.add((BitSet) active.clone())) {
        requireRoom(active, change.time.isBefore(now) ? now : change.time);
      }
    }
  }

  /** In order. One that ends makes room for one that starts at that very time. */
  private List<Change> changes(Instant now) {
    Instant from = added.start().isAfter(now) ? added.start() : now;
    Instant latest =
        all.stream().map(Reservation::start).reduce(from, (a, b) -> a.isAfter(b) ? a : b);
    Instant limit = now.plus(CYCLE.multipliedBy(MAX_YEARS_AHEAD));
    Instant until =
        added.repeat() == Reservation.Repeat.ONCE
            ? added.start().plus(added.duration())
            : (latest.isAfter(limit) ? limit : latest).plus(CYCLE);
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      int number = i;
      all.get(number)
          .occurrencesFrom(from)
          .takeWhile(each -> each.start().isBefore(until))
          .forEach(
              each -> {
                changes.add(new Change(each.start(), true, number));
                changes.add(new Change(each.end(), false, number));
              });
    }
    changes.sort(Comparator.comparing(Change::time).thenComparing(Change::starts));
    return changes;
  }

  private void requireRoom(BitSet active, Instant time) {
    int last = all.size() - 1;
    int[] wanted =
        IntStream.range(0, all.size())
            .map(number -> active.get(number) ? all.get(number).tokens() : 0)
            .toArray();
    int room = added.tokens() - new Matching(wanted, supply).lacking(last);
    if (room < added.tokens()) {
      String others =
          active.stream()
              .filter(number -> number != last)
              .mapToObj(number -> all.get(number).name())
              .collect(Collectors.joining(", "));
      String where = added.group().isEmpty() ? "the cluster" : "group " + added.group();
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "reservation "
              + added.name()
              + " does not fit: it needs "
              + added.tokens()
              + (added.tokens() == 1 ? " token, and " : " tokens, and ")
              + (others.isEmpty()
                  ? where + " has " + room
                  : "at "
                      + added.describe(time)
                      + " "
                      + where
                      + " has "
                      + room
                      + " left beside "
                      + others));
    }
  }
}
