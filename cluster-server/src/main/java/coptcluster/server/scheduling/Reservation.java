package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Tokens that are booked for some users, once or at regular times. They are on no node in
 * particular. Names ignore case.
 *
 * @param start of the first occurrence. Later ones start at the same time on the zone's wall clock
 * @param duration the time that really passes, whatever the wall clock does meanwhile
 * @param keyedUsers those of the users who count only if their personal key proves them
 * @param group the nodes whose tokens count; empty for all
 * @param lead how long before each start others get the tokens only if they will be done in time
 */
public record Reservation(
    String name,
    int tokens,
    Instant start,
    Duration duration,
    Set<String> users,
    Set<String> keyedUsers,
    String group,
    Repeat repeat,
    ZoneId zone,
    Duration lead) {
  public static final int MAX_USERS = 256;

  /** Of all names of users together, so that a full book fits into a frame. */
  public static final int MAX_USER_CHARS = 2_000;

  public static final int MAX_TOKENS = 1_000_000;
  public static final Duration MAX_DURATION = Duration.ofDays(366);
  private static final Instant LATEST_START = Instant.parse("9999-01-01T00:00:00Z");
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  /** How often it comes again. */
  public enum Repeat {
    ONCE(0),
    DAILY(1),
    WEEKLY(7);

    private final int days;

    Repeat(int days) {
      this.days = days;
    }
  }

  /** One stretch of time for which the tokens are booked. Its end is not part of it. */
  public record Occurrence(Instant leadStart, Instant start, Instant end) {
    public boolean isActive(Instant time) {
      return !time.isBefore(start) && time.isBefore(end);
    }

    /** Whether it is active or in its lead time. */
    public boolean isInForce(Instant time) {
      return !time.isBefore(leadStart) && time.isBefore(end);
    }
  }

  /**
   * Throws a {@link Refusal} that names what is out of range. Times are kept to the millisecond.
   */
  public Reservation {
    start = start.truncatedTo(ChronoUnit.MILLIS);
    users = ignoringCase(users);
    keyedUsers = ignoringCase(users.stream().filter(ignoringCase(keyedUsers)::contains).toList());
    Duration longest = repeat == Repeat.ONCE ? MAX_DURATION : Duration.ofDays(repeat.days);
    require(
        !name.isEmpty() && name.length() <= Protocol.MAX_NAME_CHARS,
        "a reservation needs a short name");
    require(group.length() <= Protocol.MAX_NAME_CHARS, "that is too long for a group's name");
    require(tokens >= 1 && tokens <= MAX_TOKENS, "tokens must be from 1 to " + MAX_TOKENS);
    require(start.isAfter(Instant.EPOCH) && start.isBefore(LATEST_START), "start is out of range");
    require(
        duration.compareTo(Duration.ofMillis(1)) >= 0 && duration.compareTo(longest) <= 0,
        "duration must be above 0, and at most "
            + longest.toDays()
            + "d"
            + (repeat == Repeat.ONCE ? "" : " so that it ends before it comes again"));
    require(
        !lead.isNegative() && lead.compareTo(MAX_DURATION) <= 0,
        "lead must be from 0 to " + MAX_DURATION.toDays() + "d");
    require(
        !users.isEmpty()
            && users.size() <= MAX_USERS
            && users.stream().mapToInt(String::length).sum() <= MAX_USER_CHARS,
        "a reservation needs from 1 to "
            + MAX_USERS
            + " users, with at most "
            + MAX_USER_CHARS
            + " characters in all");
  }

  private static Set<String> ignoringCase(Collection<String> names) {
    SortedSet<String> sorted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    sorted.addAll(names);
    return Collections.unmodifiableSortedSet(sorted);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new Refusal(ErrorCode.INVALID, otherwise);
    }
  }

  /** Whether it is for this user, who may have been proven by a personal key. */
  public boolean isFor(String user, boolean proven) {
    return users.contains(user) && (proven || !keyedUsers.contains(user));
  }

  /** Whether the tokens of a node with this inventory count. */
  public boolean covers(Inventory inventory) {
    return inventory.isInGroup(group);
  }

  /** This one, with those of its users who are among these names needing their keys as well. */
  public Reservation needingKeysOf(Set<String> names) {
    Set<String> keyed = new HashSet<>(keyedUsers);
    keyed.addAll(names);
    return new Reservation(name, tokens, start, duration, users, keyed, group, repeat, zone, lead);
  }

  /** The occurrences that have not ended by then, in order. It is endless if they repeat. */
  public Stream<Occurrence> occurrencesFrom(Instant time) {
    if (repeat == Repeat.ONCE) {
      return Stream.of(occurrence(0)).filter(only -> only.end.isAfter(time));
    }
    // One early, since the wall clock may have been put back since the first.
    long first = Math.max(0, Duration.between(start, time).toDays() / repeat.days - 1);
    return Stream.iterate(first, number -> number + 1)
        .map(this::occurrence)
        .filter(each -> each.end.isAfter(time));
  }

  /** The occurrence that is active then, or else the next. Empty if it is over for good. */
  public Optional<Occurrence> occurrenceAt(Instant time) {
    return occurrencesFrom(time).findFirst();
  }

  private Occurrence occurrence(long number) {
    Instant from = startOf(number);
    Instant to = from.plus(duration);
    Instant next = repeat == Repeat.ONCE ? to : startOf(number + 1);
    return new Occurrence(from.minus(lead), from, next.isBefore(to) ? next : to);
  }

  /** A time that the clock skips moves on by as much. Of one that comes twice, the first counts. */
  private Instant startOf(long number) {
    return number == 0
        ? start
        : LocalDateTime.ofInstant(start, zone)
            .plusDays(number * repeat.days)
            .atZone(zone)
            .toInstant();
  }

  /** A time for people to read, on this reservation's clock. */
  public String describe(Instant time) {
    return CLOCK.format(time.atZone(zone)).replaceFirst(":00$", "")
        + " "
        + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone);
  }
}
