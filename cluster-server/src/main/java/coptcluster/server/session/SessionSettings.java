package coptcluster.server.session;

import coptcluster.model.run.StopReason;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.scheduling.Request;
import coptcluster.settings.IniSection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How long sessions last without their clients, and how much they may keep.
 *
 * @param orphanLimit how long a solve runs on with no client
 * @param keepResults how long a result that its client never got waits for it
 * @param idleRelease how long a session is idle before it yields its token; zero for never
 */
public record SessionSettings(
    Duration orphanLimit, Duration keepResults, Duration idleRelease, long maxModelBytes) {
  /** How long a connection that was closed has to come back. */
  static final Duration RESUME_GRACE = Duration.ofSeconds(3);

  /** What stopped a solve whose client stayed away. */
  static final StopReason ORPHANED = new StopReason(StopReason.Kind.ABSENCE, "OrphanLimit");

  /** By then a home has given the attempt up, and its result would not count. */
  private static final Duration BATCH_ORPHAN_LIMIT = Duration.ofSeconds(30);

  /** The terms of the session that this request opens. */
  SessionSettings termsFor(Request request) {
    if (request.batchJob().isPresent()) {
      Duration limit = Collections.min(List.of(orphanLimit, BATCH_ORPHAN_LIMIT));
      return new SessionSettings(limit, keepResults, Duration.ZERO, maxModelBytes);
    }
    // A program may use its counted resources between solves. A token from an allocation would only
    // return to that allocation, which helps nobody who waits outside it.
    boolean keepsToken =
        !request.requirements().resources().isEmpty()
            || request.requirements().allocationName().isPresent();
    return keepsToken
        ? new SessionSettings(orphanLimit, keepResults, Duration.ZERO, maxModelBytes)
        : this;
  }

  public static SessionSettings read(ConfigFile config) {
    IniSection main = config.section("Main");
    return new SessionSettings(
        main.seconds("OrphanLimit", 12 * 3600, 0),
        main.seconds("KeepResults", 72 * 3600, 0),
        main.seconds("IdleRelease", 300, 0),
        (long) main.integer("MaxModelMB", 16_384, 1, Integer.MAX_VALUE) << 20);
  }
}
