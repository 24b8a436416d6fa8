package coptcluster.server.scheduling;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * A wish for a token.
 *
 * @param id unique in the cluster; it becomes the id of the session
 * @param avoid addresses of nodes that the client could not use
 * @param holdMillis the longest that it expects to keep the token; 0 if that is not known
 * @param lsfJob the LSF job that its client runs in, or empty. The tree does not pass it on: a
 *     client says it again with its ticket
 */
public record Request(
    String id,
    Who who,
    int priority,
    Requirements requirements,
    Set<String> avoid,
    long holdMillis,
    String lsfJob) {
  /** A longer time tells as little as none. */
  public static final long MAX_HOLD_MILLIS = Duration.ofDays(365).toMillis();

  public Request {
    avoid = Set.copyOf(avoid);
    holdMillis = holdMillis < 0 || holdMillis > MAX_HOLD_MILLIS ? 0 : holdMillis;
  }

  /** The id of a request that a home makes for a batch job. Only nodes choose ids. */
  public static String batchId(String unique, String jobId) {
    return unique + "/" + jobId;
  }

  /** The batch job that this is for, whose home claims the token with a ticket wherever it is. */
  public Optional<String> batchJob() {
    int slash = id.indexOf('/');
    return slash < 0 ? Optional.empty() : Optional.of(id.substring(slash + 1));
  }

  public Request(String id, Who who, int priority, Requirements requirements, Set<String> avoid) {
    this(id, who, priority, requirements, avoid, 0);
  }

  public Request(
      String id,
      Who who,
      int priority,
      Requirements requirements,
      Set<String> avoid,
      long holdMillis) {
    this(id, who, priority, requirements, avoid, holdMillis, "");
  }

  Request withRequirements(Requirements changed) {
    return new Request(id, who, priority, changed, avoid, holdMillis, lsfJob);
  }
}
