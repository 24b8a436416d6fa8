package coptcluster.server.reservations;

import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * A reservation as the tool and the HTTP API show it. It travels between nodes. Times are in ISO
 * 8601, in UTC.
 *
 * @param start of the first occurrence ever
 * @param state pending, lead or active
 * @param occurrences the one that is active or comes next, and those that follow within 15 days
 */
record ReservationView(
    String name,
    int tokens,
    List<String> users,
    int userCount,
    String group,
    String repeat,
    String zone,
    String start,
    long durationSeconds,
    long leadSeconds,
    String state,
    int usedTokens,
    int lackingTokens,
    List<Occurrence> occurrences) {
  private static final Duration HORIZON = Duration.ofDays(15);

  /** One stretch of time for which the tokens are booked. */
  record Occurrence(String leadStart, String start, String end) {}

  static ReservationView of(ReservationState state, Instant now) {
    Reservation booked = state.reservation();
    Reservation.Occurrence next = state.occurrence();
    return new ReservationView(
        booked.name(),
        booked.tokens(),
        List.copyOf(booked.users()),
        booked.users().size(),
        booked.group(),
        booked.repeat().name().toLowerCase(Locale.ROOT),
        booked.zone().getId(),
        booked.start().toString(),
        booked.duration().toSeconds(),
        booked.lead().toSeconds(),
        next.isActive(now) ? "active" : next.isInForce(now) ? "lead" : "pending",
        state.usedTokens(),
        state.lackingTokens(),
        booked
            .occurrencesFrom(next.start())
            .takeWhile(each -> each.equals(next) || each.start().isBefore(now.plus(HORIZON)))
            .map(
                each ->
                    new Occurrence(
                        each.leadStart().toString(),
                        each.start().toString(),
                        each.end().toString()))
            .toList());
  }

  /** Only an administrator sees other people's names. */
  ReservationView shownTo(Caller caller) {
    return caller.isAdministrator()
        ? this
        : new ReservationView(
            name,
            tokens,
            users.stream().filter(caller.user()::equalsIgnoreCase).toList(),
            userCount,
            group,
            repeat,
            zone,
            start,
            durationSeconds,
            leadSeconds,
            state,
            usedTokens,
            lackingTokens,
            occurrences);
  }

  Occurrence next() {
    return occurrences.get(0);
  }
}
