package coptcluster.server.reservations;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.command.Invocation;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationState;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservationOrderTest {
  /** A Friday, two days before summer time begins in Berlin. */
  private static final Instant NOW = Instant.parse("2027-03-26T11:00:30Z");

  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final Caller ADMINISTRATOR = caller(Wire.Role.ROLE_TOOL, "root");

  private static Caller caller(Wire.Role role, String user) {
    return new Caller(role, InetAddress.getLoopbackAddress(), user, "desk");
  }

  private static ReservationOrder read(List<String> words) {
    return ReservationOrder.read(
        new Invocation(ADMINISTRATOR, "addreservation", words), NOW, BERLIN, "cy@lab"::equals);
  }

  /** A good order, with these words in place of its own. */
  private static ReservationOrder with(String... changes) {
    Map<String, String> words = new LinkedHashMap<>();
    Stream.concat(
            Stream.of("name=night", "tokens=4", "start=22:00", "duration=2h", "users=ann;bob"),
            Stream.of(changes))
        .forEach(word -> words.put(word.split("=", 2)[0], word));
    return read(List.copyOf(words.values()));
  }

  @Test
  void whatIsLeftOutIsOnceOnAnyNodeInTheRootsZoneWithAnHoursLead() {
    Reservation expected =
        new Reservation(
            "night",
            4,
            Instant.parse("2027-03-26T21:00:00Z"),
            Duration.ofHours(2),
            Set.of("ann", "bob"),
            Set.of(),
            "",
            Reservation.Repeat.ONCE,
            BERLIN,
            Duration.ofHours(1));

    assertThat(with()).isEqualTo(new ReservationOrder(expected, List.of()));
  }

  @Test
  void letterCaseBlanksAndQuotesChangeNothing() {
    ReservationOrder typed =
        read(
            List.of(
                "Name = night",
                "TOKENS= 4",
                "start=\"2027-03-26 22:00\"",
                "Duration=1H 60min",
                "'users= ann ; Bob,ANN;'",
                "repeat=Daily",
                "zone=europe/berlin",
                "lead=60M"));

    assertThat(typed).isEqualTo(with("repeat=daily"));
  }

  @ParameterizedTest
  @CsvSource({
    "NOW, , 2027-03-26T11:00:30Z",
    "+30m, , 2027-03-26T11:30:30Z",
    "now + 1d2h, , 2027-03-27T13:00:30Z",
    "30m, , 2027-03-26T10:30:30Z",
    "12:00, , 2027-03-26T11:00:00Z",
    "9:15, , 2027-03-27T08:15:00Z",
    "9:15, america/new york, 2027-03-26T13:15:00Z",
    "2027-04-01, , 2027-04-01T00:00:00Z",
    "2027-04-01, Europe/Berlin, 2027-03-31T22:00:00Z",
    "2027-04-01t8:00, , 2027-04-01T06:00:00Z",
    "2027-04-01T08:00, utc+5, 2027-04-01T03:00:00Z",
    "2027-04-01T08:00z, Asia/Tokyo, 2027-04-01T08:00:00Z",
    "2027-10-31T02:30+01:00, , 2027-10-31T01:30:00Z"
  })
  void readsEachFormOfAStart(String start, String zone, Instant expected) {
    ReservationOrder order =
        zone == null ? with("start=" + start) : with("start=" + start, "zone=" + zone);

    assertThat(order.reservation().start()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          name=two words|name= takes up to 40 letters
          name=-x|name= takes
          tokens=0|tokens= takes a number from 1
          tokens=four|not 'four'
          start=tonight|start= takes now, a delay
          start=2027-02-30T10:00|not '2027-02-30T10:00'
          start=24:00|start= takes
          start=0|start= takes
          start=+30|start= takes
          start=3h|for a later start, write start=+3h
          start=2027-03-28T02:30|does not exist in Europe/Berlin, whose clocks go from 02:00 to 03:00
          start=2027-10-31T02:30|start=2027-10-31T02:30+02:00 for the first or start=2027-10-31T02:30+01:00 for the second
          duration=2|duration= takes whole numbers with their units
          duration=1.5h|1h30m
          duration=0|duration must be above 0
          duration=999999d|at most 366d
          lead=-1h|lead= takes
          users=;|from 1 to 256 users
          users=*|no patterns
          users=ann group=gpu|plain names
          group=a;b|group= takes one of
          repeat=monthly|DAILY, WEEKLY
          zone=Europe/Berlim|did you mean Europe/Berlin?
          user=ann|not 'user=ann'
          """)
  void aBadArgumentIsRefusedWithItsCause(String word, String cause) {
    assertThatThrownBy(() -> with(word))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID))
        .hasMessageContaining(cause);
  }

  @Test
  void namesAllThatIsMissing() {
    assertThatThrownBy(() -> read(List.of("name=night", "start=now")))
        .hasMessageStartingWith("addreservation needs tokens=, duration=, users=");
  }

  @Test
  void takesNamesAndUsersUpToTheirLimits() {
    String users =
        IntStream.range(0, 256)
            .mapToObj(number -> "u" + number)
            .collect(joining(";", "users=", ""));

    assertThat(with("name=" + "n".repeat(40), users).reservation().users()).hasSize(256);
    assertThatThrownBy(() -> with("name=" + "n".repeat(41))).hasMessageContaining("up to 40");
    assertThatThrownBy(() -> with(users + ";more")).hasMessageContaining("256 users");
    assertThatThrownBy(() -> with("users=" + "u".repeat(256)))
        .hasMessageContaining("255 characters");
  }

  @Test
  void warnsOfWhatMayNotBeMeant() {
    assertThat(with("start=30m").doubts()).singleElement().asString().contains("start=+30m");
    assertThat(with("users=ann@desk;cy@lab").doubts())
        .singleElement()
        .asString()
        .contains("ann@desk");
    assertThat(with("repeat=daily", "lead=1d").doubts())
        .singleElement()
        .asString()
        .contains("only if they state a time");
  }

  @Test
  void aViewListsFifteenDaysByTheWallClockAndShowsUsersOnlyTheirOwnName() {
    Reservation daily = with("repeat=daily").reservation();
    ReservationView view =
        ReservationView.of(
            new ReservationState(daily, daily.occurrenceAt(NOW).orElseThrow(), 0, 0), NOW);

    assertThat(view.occurrences())
        .extracting(ReservationView.Occurrence::start)
        .hasSize(15)
        .startsWith("2027-03-26T21:00:00Z", "2027-03-27T21:00:00Z", "2027-03-28T20:00:00Z");
    assertThat(view.shownTo(ADMINISTRATOR).users()).containsExactly("ann", "bob");
    assertThat(view.shownTo(caller(Wire.Role.ROLE_CLIENT, "Bob")).users()).containsExactly("bob");
    assertThat(view.shownTo(caller(Wire.Role.ROLE_CLIENT, "eve")).users()).isEmpty();
  }
}
