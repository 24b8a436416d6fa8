package coptcluster.server.scheduling;

import coptcluster.protocol.Protocol;
import java.time.Duration;

/**
 * The order of the queue, and who may pass whom. In a tree, the root's is the one used.
 *
 * @param ageingMillis the waiting time that is worth one step of priority; 0 for no ageing
 * @param maxStarveMillis how long a request may be passed by those behind it; 0 for ever
 * @param backfill whether what is earmarked may be used by a request that will be done in time
 */
public record QueuePolicy(
    FairShare fairShare,
    long ageingMillis,
    long maxStarveMillis,
    boolean backfill,
    UserLimits limits) {
  /** Priority, and then people take turns. */
  public static final QueuePolicy DEFAULTS =
      new QueuePolicy(
          new FairShare(false, Duration.ofDays(1).toMillis(), PerUser.all(1)),
          0,
          Duration.ofMinutes(5).toMillis(),
          true,
          new UserLimits(PerUser.UNLIMITED, PerUser.UNLIMITED, PerUser.all(Protocol.MAX_PRIORITY)));

  /** Within a priority, the user with the least recent use for their shares goes first. */
  public record FairShare(boolean on, long halfLifeMillis, PerUser shares) {}

  /** The tokens that a user may hold, the requests that may wait, and their highest priority. */
  public record UserLimits(PerUser running, PerUser waiting, PerUser priority) {}
}
