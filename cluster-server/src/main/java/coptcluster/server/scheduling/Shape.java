package coptcluster.server.scheduling;

import java.util.Set;

/**
 * All that decides which nodes can take a request. Requests of one shape are placed in turn, so the
 * planner need look only at the first of each.
 *
 * @param excluded addresses of nodes that refuse the client, or that it cannot use
 */
record Shape(Requirements requirements, Set<String> excluded) {}
