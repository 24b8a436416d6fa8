package coptcluster.server.metering;

import coptcluster.server.network.Owner;

/**
 * How long someone held tokens within one quarter of an hour. Every time zone's days begin on a
 * quarter, so these add up to the days of any zone.
 *
 * @param startMillis when the quarter began
 * @param tokenMillis tokens times the time that they were held
 */
public record TokenTime(Owner owner, long startMillis, long tokenMillis) {
  public static final long QUARTER_MILLIS = 900_000;

  /** The start of the quarter that holds this time. */
  public static long quarterOf(long millis) {
    return Math.floorDiv(millis, QUARTER_MILLIS) * QUARTER_MILLIS;
  }
}
