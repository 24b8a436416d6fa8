package coptcluster.server.scheduling;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The occurrences of reservations that are active or in their lead time, and how long that stays
 * so.
 */
public record InForce(List<Booking> bookings, Instant since, Instant until) {
  public static final InForce NONE = new InForce(List.of(), Instant.MIN, Instant.MAX);

  /** One of those occurrences. */
  public record Booking(
      ReservationBook.Entry entry, Reservation.Occurrence occurrence, boolean active) {
    public Reservation reservation() {
      return entry.reservation();
    }

    public boolean isFor(Who who) {
      return reservation().isFor(who.user(), who.proven());
    }

    /** Whether the request is an outsider's, for a new token on a node whose tokens count. */
    public boolean shutsOut(Request request, Inventory node) {
      return !isFor(request.who())
          && !request.requirements().isInAllocation()
          && reservation().covers(node);
    }

    /** Why a request that it holds back gets none of the free tokens. */
    public String reason() {
      return "the free tokens are kept for "
          + describe()
          + (active
              ? ""
              : ", and go to others only if their stated time (HoldTime, TimeLimit) ends first");
    }

    /** Tells a client which it is, and for how long. */
    public String describe() {
      return "reservation "
          + reservation().name()
          + (active ? "" : " from " + reservation().describe(occurrence.start()))
          + " until "
          + reservation().describe(occurrence.end());
    }
  }

  static InForce of(ReservationBook book, Instant now) {
    List<Booking> bookings = new ArrayList<>();
    Instant until = Instant.MAX;
    for (ReservationBook.Entry entry : book.entries()) {
      // However long the lead time is, the next occurrence keeps out all whom a later one would.
      for (Reservation.Occurrence each :
          entry.reservation().occurrencesFrom(now).limit(2).toList()) {
        if (each.isInForce(now)) {
          bookings.add(new Booking(entry, each, each.isActive(now)));
        }
        until =
            Stream.of(until, each.leadStart(), each.start(), each.end())
                .filter(now::isBefore)
                .min(Comparator.naturalOrder())
                .orElseThrow();
      }
    }
    return new InForce(List.copyOf(bookings), now, until);
  }

  /** The wall clock may have been set back, too. */
  boolean holdsAt(Instant time) {
    return !time.isBefore(since) && time.isBefore(until);
  }

  public boolean isEmpty() {
    return bookings.isEmpty();
  }

  /** Those that are active, and were not then. */
  public List<Booking> begunSince(InForce earlier) {
    return bookings.stream()
        .filter(each -> each.active && !earlier.bookings.contains(each))
        .toList();
  }

  /** The same at two nodes if the same are in force at both, and never 0. */
  public long digest() {
    long digest = 1;
    for (Booking each : bookings) {
      digest =
          31 * digest
              + each.entry.id()
              + each.occurrence.start().toEpochMilli()
              + (each.active ? 1 : 0);
    }
    return digest == 0 ? 1 : digest;
  }
}
