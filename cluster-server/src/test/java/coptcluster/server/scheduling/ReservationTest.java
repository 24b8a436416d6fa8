package coptcluster.server.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Refusal;
import coptcluster.server.scheduling.Reservation.Repeat;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The calendar of a reservation, and whether it fits beside others. */
class ReservationTest extends Scenario {
  private static Reservation repeating(
      String name, int tokens, String start, long hours, Repeat repeat, String zone) {
    return Bookings.repeat(
        Bookings.of(name, tokens, Instant.parse(start), hours * 3_600, "ann"), repeat, zone);
  }

  private static Stream<String> starts(Reservation reservation, String from) {
    return reservation
        .occurrencesFrom(Instant.parse(from))
        .limit(3)
        .map(each -> each.start().toString());
  }

  private String refusal(Reservation added) {
    return cluster.root().addReservation(added).map(Refusal::getMessage).orElse("booked");
  }

  @Test
  void halfPastTwoComesOnceOnTheNightsWhenItIsSkippedOrDoubled() {
    Reservation daily = repeating("r", 1, "2027-01-05T01:30:00Z", 1, Repeat.DAILY, "Europe/Berlin");
    assertThat(starts(daily, "2027-03-27T00:00:00Z"))
        .containsExactly("2027-03-27T01:30:00Z", "2027-03-28T01:30:00Z", "2027-03-29T00:30:00Z");
    assertThat(starts(daily, "2027-10-30T01:00:00Z"))
        .containsExactly("2027-10-30T00:30:00Z", "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z");
  }

  @Test
  void aWeeklyOneKeepsItsHourAndAWholeDayEndsWhenTheNextBegins() {
    assertThat(
            starts(
                repeating("r", 1, "2027-03-08T03:00:00Z", 1, Repeat.WEEKLY, "America/New_York"),
                "2027-01-01T00:00:00Z"))
        .containsExactly("2027-03-08T03:00:00Z", "2027-03-15T02:00:00Z", "2027-03-22T02:00:00Z");
    assertThat(
            repeating("r", 1, "2027-03-27T11:00:00Z", 24, Repeat.DAILY, "Europe/Berlin")
                .occurrenceAt(Instant.EPOCH)
                .orElseThrow()
                .end())
        .isEqualTo("2027-03-28T10:00:00Z");
  }

  @Test
  void oneThatMeetsAnotherOnlyInSummerIsRefusedNow() {
    nodes(2, 1);
    assertThat(refusal(repeating("utc", 2, "2027-01-05T20:00:00Z", 1, Repeat.DAILY, "UTC")))
        .isEqualTo("booked");
    assertThat(
            refusal(
                repeating("berlin", 2, "2027-01-05T21:00:00Z", 1, Repeat.WEEKLY, "Europe/Berlin")))
        .isEqualTo(
            "reservation berlin does not fit: it needs 2 tokens, and at 2027-03-30 22:00 Europe/Berlin the cluster has 1 left beside utc");
    assertThat(refusal(repeating("next", 3, "2027-01-05T21:00:00Z", 1, Repeat.DAILY, "UTC")))
        .isEqualTo("booked");
    assertThat(refusal(repeating("NEXT", 1, "2027-01-05T01:00:00Z", 1, Repeat.ONCE, "UTC")))
        .contains("already");
    assertThat(refusal(night(1, -600))).contains("over already");
  }

  @Test
  void oneForAnyNodeMakesRoomForOneThatNeedsAGroup() {
    nodes(2, 2);
    cluster.putInGroup(0, "big");
    Reservation inGroup =
        Bookings.change(Bookings.of("big", 2, cluster.wallTime(), 60, "bob"), "big", 0);
    assertThat(refusal(Bookings.change(night(3, 0), "big", 0)))
        .endsWith("needs 3 tokens, and group big has 2");
    assertThat(refusal(night(2, 0))).isEqualTo("booked");
    assertThat(refusal(inGroup)).isEqualTo("booked");
    assertThat(refusal(Bookings.of("more", 1, cluster.wallTime(), 60, "cy")))
        .contains("has 0 left beside");
  }

  @Test
  void booksThatHaveGrownApartMergeAlikeInEitherOrder() {
    ReservationBook.Entry shared =
        new ReservationBook.Entry(
            1, 10, Bookings.of("shared", 1, SimulatedCluster.EPOCH, 60, "ann"));
    ReservationBook.Entry early =
        new ReservationBook.Entry(
            2, 20, Bookings.of("night", 1, SimulatedCluster.EPOCH, 60, "ann"));
    ReservationBook.Entry late =
        new ReservationBook.Entry(
            3, 30, Bookings.of("Night", 2, SimulatedCluster.EPOCH, 60, "ann"));
    ReservationBook one = ReservationBook.EMPTY.with(shared).with(early);
    ReservationBook other =
        ReservationBook.EMPTY.with(late).without(shared, SimulatedCluster.EPOCH);
    assertThat(one.merge(other)).isEqualTo(other.merge(one));
    assertThat(one.merge(other).entries()).containsExactly(late);
    assertThat(one.merge(other).without(late, SimulatedCluster.EPOCH).merge(one).entries())
        .isEmpty();
  }
}
