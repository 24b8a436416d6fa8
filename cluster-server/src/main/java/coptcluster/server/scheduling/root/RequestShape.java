package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import java.util.Set;

/**
 * All that decides which nodes can take a request. Requests of one shape are placed in turn, so the
 * planner need look only at the first of each.
 *
 * @param excluded addresses of nodes that refuse the client, or that it cannot use
 */
record RequestShape(Requirements requirements, Set<String> excluded) {
  RequestShape {
    // A batch job fits wherever a session does, and its id would give each job a shape of its own.
    if (requirements.kind() instanceof RequestKind.BatchJob) {
      requirements = requirements.withKind(RequestKind.SESSION);
    }
  }
}
