package coptcluster.server.scheduling;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All reservations of a tree, of which every node has a copy. Copies that have grown apart merge to
 * the same book in any order and whatever the nodes' clocks say, because a deletion is an entry
 * too.
 */
public record ReservationBook(List<Entry> entries, List<Deletion> deletions) {
  public static final int MAX_RESERVATIONS = 50;

  /** Two full books may meet. Beyond that, the oldest reservations stay. */
  private static final int MAX_ENTRIES = 2 * MAX_RESERVATIONS;

  private static final int MAX_DELETIONS = 2_048;

  /** Puts deletions of repeating reservations, which matter for ever, after all others. */
  private static final long FOR_EVER_MILLIS = Long.MAX_VALUE / 2;

  public static final ReservationBook EMPTY = new ReservationBook(List.of(), List.of());

  /** A reservation with its random id, and the wall time at which it was made. */
  public record Entry(long id, long madeMillis, Reservation reservation) {
    Deletion deletion(long nowMillis) {
      return new Deletion(
          id,
          reservation.repeat() == Reservation.Repeat.ONCE
              ? reservation.start().plus(reservation.duration()).toEpochMilli()
              : FOR_EVER_MILLIS + nowMillis);
    }
  }

  /**
   * The entry with this id is gone. When there are too many, those that matter least are forgotten.
   */
  public record Deletion(long id, long mattersUntilMillis) {}

  /** Sorts both lists, and settles repeats. Of two reservations with one name, the later stays. */
  public ReservationBook {
    Map<Long, Deletion> gone = new HashMap<>();
    deletions.forEach(
        each ->
            gone.merge(
                each.id, each, (a, b) -> a.mattersUntilMillis >= b.mattersUntilMillis ? a : b));
    Map<String, Entry> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Comparator<Entry> byAge =
        Comparator.comparingLong(Entry::madeMillis).thenComparingLong(Entry::id);
    for (Entry entry :
        entries.stream().filter(each -> !gone.containsKey(each.id)).sorted(byAge).toList()) {
      Entry earlier = byName.put(entry.reservation.name(), entry);
      if (earlier != null && earlier.id == entry.id) {
        byName.put(
            entry.reservation.name(), needingKeysOf(earlier, entry.reservation.keyedUsers()));
      } else if (earlier != null) {
        gone.put(earlier.id, earlier.deletion(entry.madeMillis));
      }
    }
    entries = byName.values().stream().sorted(byAge).limit(MAX_ENTRIES).toList();
    deletions =
        gone.values().stream()
            .sorted(
                Comparator.comparingLong(Deletion::mattersUntilMillis)
                    .thenComparingLong(Deletion::id)
                    .reversed())
            .limit(MAX_DELETIONS)
            .toList();
  }

  private static Entry needingKeysOf(Entry entry, Set<String> names) {
    return new Entry(entry.id, entry.madeMillis, entry.reservation.needingKeysOf(names));
  }

  /** A key that is needed stays needed, so a node that knows fewer keys cannot undo it. */
  public ReservationBook needingKeysOf(Set<String> names) {
    return new ReservationBook(
        entries.stream().map(entry -> needingKeysOf(entry, names)).toList(), deletions);
  }

  public ReservationBook merge(ReservationBook other) {
    return new ReservationBook(
        Stream.concat(entries.stream(), other.entries.stream()).toList(),
        Stream.concat(deletions.stream(), other.deletions.stream()).toList());
  }

  public ReservationBook with(Entry entry) {
    return merge(new ReservationBook(List.of(entry), List.of()));
  }

  public ReservationBook without(Entry entry, Instant now) {
    return merge(new ReservationBook(List.of(), List.of(entry.deletion(now.toEpochMilli()))));
  }

  public Optional<Entry> find(String name) {
    return entries.stream()
        .filter(entry -> entry.reservation.name().equalsIgnoreCase(name))
        .findAny();
  }

  /**
   * The same for equal books, and never 0. An entry's id stands for all that cannot change in it.
   */
  public long digest() {
    long digest = 1;
    for (Entry entry : entries) {
      digest = 31 * (31 * digest + entry.id) + entry.reservation.keyedUsers().hashCode();
    }
    for (Deletion deletion : deletions) {
      digest = 37 * digest + deletion.id;
    }
    return digest == 0 ? 1 : digest;
  }
}
