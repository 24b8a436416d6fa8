package coptcluster.server.session;

import java.security.SecureRandom;

/** The last part of a job's id. Whoever knows an id may read the job, so nobody may guess one. */
public final class JobNumbers {
  private static final SecureRandom RANDOM = new SecureRandom();

  private JobNumbers() {}

  /** Eighteen random digits, which is the most that clients accept in an id. */
  public static long next() {
    return RANDOM.nextLong(100_000_000_000_000_000L, 1_000_000_000_000_000_000L);
  }
}
