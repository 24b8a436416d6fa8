package coptcluster.server.command;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A command's parameters in the form {@code name=value}. Names ignore case. */
public final class NamedArguments {
  private final Map<String, String> values = new HashMap<>();

  /** Refuses any but the {@code known} names, which are in lower case. */
  public NamedArguments(Invocation invocation, String... known) {
    for (String argument : invocation.arguments()) {
      String[] parts = argument.split("=", 2);
      String name = parts[0].strip().toLowerCase(Locale.ROOT);
      if (parts.length < 2 || parts[1].isBlank() || !List.of(known).contains(name)) {
        throw new Refusal(
            ErrorCode.INVALID,
            "%s takes name=value for any of %s, not '%s'"
                .formatted(invocation.name(), String.join(", ", known), argument));
      } else if (values.put(name, parts[1].strip()) != null) {
        throw new Refusal(ErrorCode.INVALID, invocation.name() + " takes " + name + "= only once");
      }
    }
  }

  /** Empty if it was not given. */
  public String text(String name) {
    return values.getOrDefault(name, "");
  }

  /** One of {@code choices}, which are in upper case; or empty. */
  public String choice(String name, List<String> choices) {
    String chosen = text(name).toUpperCase(Locale.ROOT);
    if (!chosen.isEmpty() && !choices.contains(chosen)) {
      throw invalid(name, "one of " + String.join(", ", choices));
    }
    return chosen;
  }

  public int count(String name, int fallback, int maximum) {
    String text = values.getOrDefault(name, Integer.toString(fallback));
    if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > maximum) {
      throw invalid(name, "a number from 1 to " + maximum);
    }
    return Integer.parseInt(text);
  }

  /** As {@link Times#instant} reads it. */
  public Instant time(String name, Instant fallback) {
    String rule =
        "a date (2026-01-31), a time with its zone (2026-01-31T08:00Z) or an age (7d, 12h, 30m)";
    return text(name).isEmpty()
        ? fallback
        : Times.instant(text(name), Instant.now()).orElseThrow(() -> invalid(name, rule));
  }

  /** The refusal of a value, which {@code rule} describes as it should be. */
  public Refusal invalid(String name, String rule) {
    return new Refusal(ErrorCode.INVALID, name + "= takes " + rule + ", not '" + text(name) + "'");
  }
}
