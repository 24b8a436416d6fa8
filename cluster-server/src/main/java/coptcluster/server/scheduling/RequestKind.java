package coptcluster.server.scheduling;

/** What a request is for. */
public sealed interface RequestKind {
  RequestKind SESSION = new Session();

  /** One token for a client's session. */
  record Session() implements RequestKind {}

  /**
   * One token for a batch job, whose home claims it with a ticket wherever it is.
   *
   * @param spare whether it wants only a token that nobody else does, and gives way to all who wait
   * @param movable whether it may be stopped for a reservation. Only its home can say so, since one
   *     that does not know of reservations would take the stop for the job's end
   */
  record BatchJob(String jobId, boolean spare, boolean movable) implements RequestKind {
    /** The same job, once its token is a spare one no more. */
    public BatchJob kept() {
      return new BatchJob(jobId, false, movable);
    }
  }

  /** So many tokens for later sessions, each with the request's threads and memory. */
  record Allocation(String name, int tokens) implements RequestKind {}

  /** A session that takes its token from the allocation with this name. */
  record InAllocation(String name) implements RequestKind {}
}
