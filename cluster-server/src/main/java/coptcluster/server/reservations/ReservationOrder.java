package coptcluster.server.reservations;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.command.Times;
import coptcluster.server.scheduling.Reservation;
import coptcluster.settings.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an administrator asked to have booked.
 *
 * @param doubts what is allowed, but may not be what the administrator meant
 */
record ReservationOrder(Reservation reservation, List<String> doubts) {
  private static final Duration DEFAULT_LEAD = Duration.ofHours(1);
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._-]{0,39}");
  private static final List<String> REQUIRED =
      List.of("name", "tokens", "start", "duration", "users");
  private static final List<String> OPTIONAL = List.of("group", "repeat", "zone", "lead");

  /** Throws a {@link Refusal} that names the argument which is wrong. */
  static ReservationOrder read(
      Invocation typed, Instant now, ZoneId defaultZone, Predicate<String> hasKey) {
    NamedArguments arguments = arguments(typed);
    boolean zoneGiven = !arguments.text("zone").isEmpty();
    ZoneId zone = zoneGiven ? Times.zone(arguments.text("zone")) : defaultZone;
    String start = arguments.text("start");
    Reservation reservation =
        new Reservation(
            name(arguments),
            arguments.count("tokens", 1, Reservation.MAX_TOKENS),
            StartTime.read(start, zone, zoneGiven, now)
                .orElseThrow(() -> arguments.invalid("start", StartTime.RULE)),
            duration(arguments, "duration"),
            users(arguments),
            Set.of(),
            group(arguments),
            repeat(arguments),
            zone,
            arguments.text("lead").isEmpty() ? DEFAULT_LEAD : duration(arguments, "lead"));

    List<String> doubts = new ArrayList<>();
    if (Times.duration(start).isPresent()) {
      String doubt =
          "start=%s means that long ago; for a later start, write start=+%s"
              .formatted(start, start);
      if (reservation.occurrenceAt(now).isEmpty()) {
        throw new Refusal(ErrorCode.INVALID, "the reservation would be over already: " + doubt);
      }
      doubts.add(doubt);
    }
    reservation.users().stream()
        .filter(user -> user.matches(".*[@ ].*") && !hasKey.test(user))
        .forEach(
            user ->
                doubts.add(
                    "'"
                        + user
                        + "' is taken as one user's name; a name has no @machine, and ; sets names apart"));
    if (isAlwaysInForce(reservation)) {
      doubts.add(
          "each lead time begins before the last occurrence ends, so others get these tokens only if they state a time");
    }
    return new ReservationOrder(reservation, doubts);
  }

  private static NamedArguments arguments(Invocation typed) {
    NamedArguments arguments =
        new NamedArguments(
            new Invocation(
                typed.caller(),
                typed.name(),
                typed.arguments().stream().map(ReservationOrder::unquoted).toList()),
            Stream.concat(REQUIRED.stream(), OPTIONAL.stream()).toArray(String[]::new));
    List<String> missing =
        REQUIRED.stream()
            .filter(name -> arguments.text(name).isEmpty())
            .map(name -> name + "=")
            .toList();
    if (!missing.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "addreservation needs "
              + String.join(", ", missing)
              + "\nfor example: addreservation name=night tokens=4 start=22:00 duration=2h 'users=ann;bob'");
    }
    return arguments;
  }

  /** Quotes are still there if no shell has read the word, or if it was Windows' cmd. */
  private static String unquoted(String word) {
    return word.strip().replaceFirst("^(\\w+ *= *)?(['\"])(.*)\\2$", "$1$3");
  }

  private static String name(NamedArguments arguments) {
    if (!NAME.matcher(arguments.text("name")).matches()) {
      throw arguments.invalid(
          "name", "up to 40 letters, digits, '.', '_' and '-', with a letter or digit first");
    }
    return arguments.text("name");
  }

  private static Duration duration(NamedArguments arguments, String name) {
    return Times.duration(arguments.text(name))
        .orElseThrow(
            () ->
                arguments.invalid(
                    name, "whole numbers with their units, such as 2h, 90m, 1h30m or 1d"));
  }

  private static Set<String> users(NamedArguments arguments) {
    Set<String> users = new LinkedHashSet<>();
    for (String entry : arguments.text("users").split("[;,]", -1)) {
      String user = entry.strip();
      if (user.length() > Protocol.MAX_NAME_CHARS) {
        throw new Refusal(
            ErrorCode.INVALID,
            "a user's name has at most " + Protocol.MAX_NAME_CHARS + " characters");
      } else if (user.matches(".*[*?=\"].*") || !Text.printable(user).equals(user)) {
        throw arguments.invalid("users", "plain names with ; between them, and no patterns");
      } else if (!user.isEmpty()) {
        users.add(user);
      }
    }
    return users;
  }

  private static String group(NamedArguments arguments) {
    String group = arguments.text("group");
    if (group.contains(";")) {
      throw arguments.invalid("group", "one of the nodes' [Cluster] Groups");
    }
    return group;
  }

  private static Reservation.Repeat repeat(NamedArguments arguments) {
    String chosen =
        arguments.choice(
            "repeat", Arrays.stream(Reservation.Repeat.values()).map(Enum::name).toList());
    return chosen.isEmpty() ? Reservation.Repeat.ONCE : Reservation.Repeat.valueOf(chosen);
  }

  private static boolean isAlwaysInForce(Reservation reservation) {
    List<Reservation.Occurrence> firstTwo =
        reservation.occurrencesFrom(reservation.start()).limit(2).toList();
    return firstTwo.size() == 2 && firstTwo.get(1).leadStart().isBefore(firstTwo.get(0).end());
  }
}
