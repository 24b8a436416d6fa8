package coptcluster.server.reservations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Refusal;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReservationFileTest {
  /** Every later release must read this. */
  private static final String FORMAT_1 =
      """
      {"format": 1,
       "reservations": [{"id": -9223372036854775807, "madeMillis": 1798900000000, "name": "night", "tokens": 4,
         "start": "2027-01-31T21:00:00Z", "duration": "PT2H", "users": ["ann", "Zoë"], "keyedUsers": ["ann"],
         "group": "gpu", "repeat": "DAILY", "zone": "Europe/Berlin", "lead": "PT30M"}],
       "deletions": [{"id": 7, "mattersUntilMillis": 4611687817327387903}]}
      """;

  private static final ReservationBook BOOK =
      new ReservationBook(
          List.of(
              new ReservationBook.Entry(
                  -Long.MAX_VALUE,
                  1_798_900_000_000L,
                  new Reservation(
                      "night",
                      4,
                      Instant.parse("2027-01-31T21:00:00Z"),
                      Duration.ofHours(2),
                      Set.of("ann", "Zoë"),
                      Set.of("ann"),
                      "gpu",
                      Reservation.Repeat.DAILY,
                      ZoneId.of("Europe/Berlin"),
                      Duration.ofMinutes(30)))),
          List.of(new ReservationBook.Deletion(7, 4_611_687_817_327_387_903L)));

  @TempDir Path folder;

  private ReservationBook read(String content) throws IOException {
    Files.writeString(folder.resolve("reservations.json"), content);
    return new ReservationFile(folder).read();
  }

  @Test
  void readsFormatOne() throws IOException {
    assertThat(read(FORMAT_1)).isEqualTo(BOOK);
  }

  @Test
  void isEmptyUntilItIsWrittenAndThenGivesTheSameBook() throws IOException {
    ReservationFile file = new ReservationFile(folder);
    assertThat(file.read()).isEqualTo(ReservationBook.EMPTY);

    file.write(BOOK);

    assertThat(file.read()).isEqualTo(BOOK);
  }

  static Stream<String> damaged() {
    return Stream.of(
        "",
        "null",
        "{}",
        "[]",
        "\0".repeat(64),
        "{\"format\": 1}",
        FORMAT_1.substring(0, 200),
        FORMAT_1 + FORMAT_1,
        FORMAT_1.replace("\"tokens\": 4", "\"tokens\": 0"),
        FORMAT_1.replace("\"keyedUsers\": [\"ann\"],", ""),
        FORMAT_1.replace("\"Zoë\"", "null"),
        FORMAT_1.replace("\"gpu\"", "null"),
        FORMAT_1.replace("DAILY", "DAIL"),
        FORMAT_1.replace("Berlin", "Berl"));
  }

  @ParameterizedTest
  @MethodSource("damaged")
  void aDamagedFileIsNeverTakenForAnEmptyOne(String content) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("reservations.json is damaged");
  }

  @Test
  void aLaterFormatAsksForAnUpgrade() {
    assertThatThrownBy(() -> read("{\"format\": 2, \"other\": []}"))
        .hasMessageContaining("later release");
  }
}
