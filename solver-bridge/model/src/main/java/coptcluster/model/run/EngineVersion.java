package coptcluster.model.run;

import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Pattern;

/** An engine by name, such as {@code copt}, and its full version, such as {@code 8.0.5}. */
public record EngineVersion(String name, String version) {
  /** Oldest first, number by number, so that 7.2.10 follows 7.2.9. */
  public static final Comparator<EngineVersion> BY_AGE =
      Comparator.comparing(EngineVersion::numbers, Arrays::compare);

  private static final Pattern DOT = Pattern.compile("\\.");

  /** The inverse of {@link #toString}. A bare name has the empty version. */
  public static EngineVersion parse(String text) {
    String[] parts = text.split(":", 2);
    return new EngineVersion(parts[0], parts.length > 1 ? parts[1] : "");
  }

  /** Whether a request in lower case takes this: {@code copt:8} takes 8.0.5, and not 80.1. */
  public boolean matches(String wanted) {
    return name.equals(wanted) || (this + ".").startsWith(wanted + ".");
  }

  public boolean isAtLeast(String other) {
    return BY_AGE.compare(this, new EngineVersion(name, other)) >= 0;
  }

  private int[] numbers() {
    return DOT.splitAsStream(version).mapToInt(Integer::parseInt).toArray();
  }

  @Override
  public String toString() {
    return name + ":" + version;
  }
}
