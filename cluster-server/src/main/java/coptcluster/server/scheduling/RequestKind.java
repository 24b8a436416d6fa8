package coptcluster.server.scheduling;

/** What a request is for. */
public sealed interface RequestKind {
  RequestKind SESSION = new Session();

  /** One token for a client's session. */
  record Session() implements RequestKind {}

  /** One token for a batch job, whose home claims it with a ticket wherever it is. */
  record BatchJob(String jobId) implements RequestKind {}

  /** So many tokens for later sessions, each with the request's threads and memory. */
  record Allocation(String name, int tokens) implements RequestKind {}

  /** A session that takes its token from the allocation with this name. */
  record InAllocation(String name) implements RequestKind {}
}
