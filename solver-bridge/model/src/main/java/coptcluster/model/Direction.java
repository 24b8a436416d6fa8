package coptcluster.model;

/** Which way an objective gets better. */
public enum Direction {
  MINIMIZE(1),
  MAXIMIZE(-1),
  UNKNOWN(0);

  private final int sign;

  Direction(int sign) {
    this.sign = sign;
  }

  /** The factor that makes a better objective the smaller one: 1, -1, or 0 if unknown. */
  public int sign() {
    return sign;
  }

  /** The direction with that sign. Any number but 1 and -1 is unknown. */
  public static Direction of(int sign) {
    return switch (sign) {
      case 1 -> MINIMIZE;
      case -1 -> MAXIMIZE;
      default -> UNKNOWN;
    };
  }
}
