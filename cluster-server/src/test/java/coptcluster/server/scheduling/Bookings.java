package coptcluster.server.scheduling;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;

/** Reservations and requests for tests, in few words. */
public final class Bookings {
  /** Work that outlasts any test. */
  static final double ENDLESS = 1e9;

  private Bookings() {}

  /** For these users, on any node, once and with no lead time. */
  public static Reservation of(
      String name, int tokens, Instant start, long seconds, String... users) {
    return new Reservation(
        name,
        tokens,
        start,
        Duration.ofSeconds(seconds),
        Set.of(users),
        Set.of(),
        "",
        Reservation.Repeat.ONCE,
        ZoneOffset.UTC,
        Duration.ZERO);
  }

  static Reservation change(Reservation old, String group, long leadSeconds) {
    return new Reservation(
        old.name(),
        old.tokens(),
        old.start(),
        old.duration(),
        old.users(),
        old.keyedUsers(),
        group,
        old.repeat(),
        old.zone(),
        Duration.ofSeconds(leadSeconds));
  }

  public static Reservation repeat(Reservation old, Reservation.Repeat repeat, String zone) {
    return new Reservation(
        old.name(),
        old.tokens(),
        old.start(),
        old.duration(),
        old.users(),
        old.keyedUsers(),
        old.group(),
        repeat,
        ZoneId.of(zone),
        old.lead());
  }

  static Request session(String user) {
    return session(user, Requirements.ANY);
  }

  static Request session(String user, Requirements requirements) {
    return SimulatedSolve.request(user, 0, requirements, 0);
  }

  static Request allocation(String user, int tokens) {
    return session(user, Requirements.ANY.forAllocation("a", tokens));
  }

  static Request batch(Request request) {
    return request.forBatchJob(new RequestKind.BatchJob("job", false, true));
  }

  static Request spare(Request request) {
    return request.forBatchJob(new RequestKind.BatchJob("job", true, true));
  }
}
