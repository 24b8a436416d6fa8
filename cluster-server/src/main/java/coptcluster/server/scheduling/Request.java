package coptcluster.server.scheduling;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * A request for tokens.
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

  private static final int ALLOCATION_ID_CHARS = 12;

  public Request {
    avoid = Set.copyOf(avoid);
    holdMillis = holdMillis < 0 || holdMillis > MAX_HOLD_MILLIS ? 0 : holdMillis;
  }

  /**
   * This request as a home makes it for a batch job. The id ends with the job's, which is how
   * {@code getjobs} shows it and how the tree carries it.
   */
  public Request forBatchJob(RequestKind.BatchJob job) {
    return new Request(
        id + "/" + job.jobId(),
        who,
        priority,
        requirements.withKind(job),
        avoid,
        holdMillis,
        lsfJob);
  }

  public boolean isSpare() {
    return requirements.kind() instanceof RequestKind.BatchJob job && job.spare();
  }

  /** Whether it may be stopped for a reservation. */
  public boolean isMovable() {
    return requirements.kind() instanceof RequestKind.BatchJob job && job.movable();
  }

  /** Whether a reservation may stop it now. One that is not movable may be, while it is spare. */
  public boolean leavesForReservations() {
    return isMovable() || isSpare();
  }

  /** What administrators call it. The parts of an allocation share one such id on all nodes. */
  public String sessionId() {
    return requirements.isAllocation() ? allocationId().orElseThrow() : id;
  }

  /** That of the allocation which it makes, or whose token it uses. */
  public Optional<String> allocationId() {
    return requirements
        .allocationName()
        .map(name -> "alloc-" + name.substring(0, Math.min(name.length(), ALLOCATION_ID_CHARS)));
  }

  /** The id of the batch job that this is for. */
  public Optional<String> batchJob() {
    return requirements.kind() instanceof RequestKind.BatchJob job
        ? Optional.of(job.jobId())
        : Optional.empty();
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

  public Request withRequirements(Requirements changed) {
    return new Request(id, who, priority, changed, avoid, holdMillis, lsfJob);
  }
}
