package coptcluster.server.batch;

import coptcluster.protocol.Wire;
import java.util.Set;

/**
 * Which batch jobs to list, newest first. Empty text and an empty set take all.
 *
 * @param user for an administrator; anyone else gets their own jobs whatever it says
 * @param text to be found in a job's id, name, sweep or user
 * @param afterJobId the last job of the page before
 */
public record JobSearch(
    String user,
    String sweep,
    String text,
    Set<Wire.BatchState> states,
    String afterJobId,
    int limit) {
  public static final int MAX_PAGE = 1_000;

  public JobSearch {
    limit = limit < 1 || limit > MAX_PAGE ? MAX_PAGE : limit;
  }

  JobSearch withLimit(int changed) {
    return new JobSearch(user, sweep, text, states, afterJobId, changed);
  }

  JobSearch fromStart() {
    return new JobSearch(user, sweep, text, states, "", limit);
  }

  public static JobSearch of(Wire.ListJobs request) {
    return new JobSearch(
        "",
        request.getSweep(),
        request.getSearch(),
        Set.copyOf(request.getStatesList()),
        request.getAfterJobId(),
        request.getLimit());
  }
}
