package coptcluster.server.history;

import coptcluster.model.Checked;
import coptcluster.server.scheduling.Who;
import java.time.Instant;

/**
 * How one job went.
 *
 * @param kind "batch" or "interactive"
 * @param fingerprint of the client secret that the job belongs to
 * @param node where it last ran; empty, like the engine, if it never started
 * @param engine the one that gave its result or, without a result, the one that had it last
 * @param peakMegabytes NaN if it is not known
 * @param status a solver's, or FAILED
 * @param stoppedBy who or what stopped it or made it fail; empty if it ran to its end
 */
public record HistoryEntry(
    String job,
    String kind,
    Who who,
    String fingerprint,
    String node,
    String engine,
    Instant ended,
    double waitSeconds,
    double seconds,
    double peakMegabytes,
    String status,
    String stoppedBy,
    int attempts,
    Checked checked,
    Work work) {
  public static final String BATCH = "batch";
  public static final String INTERACTIVE = "interactive";
  public static final String FAILED = "FAILED";

  private static final int MAX_STOPPED_BY_CHARS = 300;

  public HistoryEntry {
    stoppedBy = stoppedBy.lines().findFirst().orElse("");
    stoppedBy = stoppedBy.substring(0, Math.min(stoppedBy.length(), MAX_STOPPED_BY_CHARS));
  }

  /** The session of an interactive job, whose id is the session's and a number. Else empty. */
  String session() {
    return kind.equals(INTERACTIVE) ? job.substring(0, Math.max(0, job.lastIndexOf('-'))) : "";
  }
}
