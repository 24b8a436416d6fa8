package coptcluster.server.reservations;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Optional;

/** Reads the value of {@code start=}. */
final class StartTime {
  static final String RULE =
      "now, a delay (+30m), a time of day (22:00), a date and time (2027-01-31T22:00) or one with its zone (2027-01-31T22:00Z)";

  private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
  private static final String TIME_OF_DAY = "\\d\\d:\\d\\d(:\\d\\d)?";

  private StartTime() {}

  /**
   * Empty if the text is no time.
   *
   * @param zone on whose clocks a time is that names no zone itself
   * @param zoneGiven whether the administrator chose that zone. If not, a date alone begins at
   *     midnight UTC, as it does for {@code gethistory}
   * @throws Refusal if those clocks skip the time, or show it twice
   */
  static Optional<Instant> read(String typed, ZoneId zone, boolean zoneGiven, Instant now) {
    String text =
        typed
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^(" + DATE + ") +", "$1T")
            .replaceFirst("(^|T)(\\d:)", "$10$2");
    try {
      if (text.equals("NOW")) {
        return Optional.of(now);
      } else if (text.matches("(NOW *)?\\+.*")) {
        return Times.duration(text.substring(text.indexOf('+') + 1).strip()).map(now::plus);
      } else if (text.matches(TIME_OF_DAY)) {
        return Optional.of(onClock(next(LocalTime.parse(text), now.atZone(zone)), zone));
      } else if (text.matches(DATE + "T" + TIME_OF_DAY)) {
        return Optional.of(onClock(LocalDateTime.parse(text), zone));
      } else if (text.matches(DATE) && zoneGiven) {
        return Optional.of(LocalDate.parse(text).atStartOfDay(zone).toInstant());
      }
      return Times.instant(text, now);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Who types 22:00 at half a minute past means today. */
  private static LocalDateTime next(LocalTime time, ZonedDateTime now) {
    LocalDateTime today = now.toLocalDate().atTime(time);
    return today.plusMinutes(1).isAfter(now.toLocalDateTime()) ? today : today.plusDays(1);
  }

  private static Instant onClock(LocalDateTime time, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(time);
    if (change == null) {
      return time.atZone(zone).toInstant();
    }
    throw new Refusal(
        ErrorCode.INVALID,
        change.isGap()
            ? "%s does not exist in %s, whose clocks go from %s to %s that day; choose another time"
                .formatted(
                    time,
                    zone,
                    change.getDateTimeBefore().toLocalTime(),
                    change.getDateTimeAfter().toLocalTime())
            : "%s comes twice in %s, whose clocks go back that day; write start=%s for the first or start=%s for the second"
                .formatted(
                    time,
                    zone,
                    time.atOffset(change.getOffsetBefore()),
                    time.atOffset(change.getOffsetAfter())));
  }
}
