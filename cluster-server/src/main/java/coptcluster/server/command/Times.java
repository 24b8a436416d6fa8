package coptcluster.server.command;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.settings.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times, durations and time zones as commands take them, in any letter case. */
public final class Times {
  private static final String[] UNITS = {"d", "h", "m", "s"};
  private static final long[] UNIT_SECONDS = {86_400, 3_600, 60, 1};
  private static final Pattern DURATION =
      Pattern.compile(
          "(?i)(?=\\d)(?:(\\d{1,6}) *d *)?(?:(\\d{1,6}) *h *)?(?:(\\d{1,6}) *m(?:in)? *)?(?:(\\d{1,6}) *s)?");

  private Times() {}

  /** A date, which begins at midnight UTC; a time with its zone; or an age such as 7d. */
  public static Optional<Instant> instant(String text, Instant now) {
    String upper = text.toUpperCase(Locale.ROOT);
    try {
      if (upper.matches("\\d{4}-.*[T ].*")) {
        return Optional.of(OffsetDateTime.parse(upper.replaceFirst(" +", "T")).toInstant());
      } else if (upper.matches("\\d{4}-.*")) {
        return Optional.of(LocalDate.parse(upper).atStartOfDay(ZoneOffset.UTC).toInstant());
      }
      return text.equals("0") ? Optional.empty() : duration(text).map(now::minus);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Such as 90m or 1h30m. A day is 24 hours, and only 0 needs no unit. */
  public static Optional<Duration> duration(String text) {
    Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    long seconds = 0;
    for (int unit = 0; unit < UNITS.length; unit++) {
      String count = parts.group(unit + 1);
      seconds += count == null ? 0 : Long.parseLong(count) * UNIT_SECONDS[unit];
    }
    return Optional.of(Duration.ofSeconds(seconds));
  }

  /** The whole seconds of a duration, as {@link #duration} reads them. */
  public static String format(Duration duration) {
    StringBuilder text = new StringBuilder();
    long rest = duration.toSeconds();
    for (int unit = 0; unit < UNITS.length; unit++) {
      if (rest >= UNIT_SECONDS[unit]) {
        text.append(rest / UNIT_SECONDS[unit]).append(UNITS[unit]);
        rest %= UNIT_SECONDS[unit];
      }
    }
    return text.isEmpty() ? "0" : text.toString();
  }

  /** The value of a {@code zone=}: a region such as Europe/Berlin, or an offset. */
  public static ZoneId zone(String name) {
    Set<String> regions = ZoneId.getAvailableZoneIds();
    String spelt = name.replace(' ', '_');
    try {
      return ZoneId.of(
          regions.stream()
              .filter(spelt::equalsIgnoreCase)
              .findFirst()
              .orElse(name.toUpperCase(Locale.ROOT)));
    } catch (DateTimeException e) {
      throw new Refusal(
          ErrorCode.INVALID,
          "zone= takes a time zone such as Europe/Berlin, not '%s'%s"
              .formatted(name, Text.suggestion(name, regions)),
          e);
    }
  }
}
