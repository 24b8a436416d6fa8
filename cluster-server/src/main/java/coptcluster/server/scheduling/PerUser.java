package coptcluster.server.scheduling;

import java.util.Map;

/** A number that is the same for all users but those who are named. */
public record PerUser(int others, Map<String, Integer> named) {
  public static final PerUser UNLIMITED = all(Integer.MAX_VALUE);

  public PerUser {
    named = Map.copyOf(named);
  }

  public static PerUser all(int value) {
    return new PerUser(value, Map.of());
  }

  public int of(String user) {
    return named.getOrDefault(user, others);
  }
}
