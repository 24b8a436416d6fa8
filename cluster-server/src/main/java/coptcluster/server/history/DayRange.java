package coptcluster.server.history;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Some days in a row, the last included, as a time zone counts them. */
public record DayRange(LocalDate from, LocalDate to, ZoneId zone) {
  private static final int DEFAULT_DAYS = 30;
  private static final int MAX_DAYS = 731;

  public DayRange {
    if (to.isBefore(from)) {
      throw new Refusal(ErrorCode.INVALID, "from=" + from + " is after to=" + to);
    } else if (ChronoUnit.DAYS.between(from, to) >= MAX_DAYS) {
      throw new Refusal(ErrorCode.INVALID, "ask for at most " + MAX_DAYS + " days at a time");
    }
  }

  /** Empty text stands for the 30 days up to today, and for UTC. */
  public static DayRange parse(String from, String to, String zoneName, Instant now) {
    ZoneId zone = Times.zone(zoneName.isEmpty() ? "UTC" : zoneName);
    LocalDate last = to.isEmpty() ? LocalDate.ofInstant(now, zone) : date("to", to);
    return new DayRange(
        from.isEmpty() ? last.minusDays(DEFAULT_DAYS - 1) : date("from", from), last, zone);
  }

  private static LocalDate date(String name, String text) {
    try {
      if (text.matches("\\d{4}-.*")) {
        return LocalDate.parse(text);
      }
    } catch (DateTimeException e) {
      // Refused below, like any other text.
    }
    throw new Refusal(
        ErrorCode.INVALID, name + "= takes a date such as 2026-01-31, not '" + text + "'");
  }

  /** When each day begins, and then when the last one ends. */
  List<Long> boundsMillis() {
    return from.datesUntil(to.plusDays(2))
        .map(day -> day.atStartOfDay(zone).toInstant().toEpochMilli())
        .toList();
  }
}
