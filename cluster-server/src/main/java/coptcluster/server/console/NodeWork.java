package coptcluster.server.console;

import coptcluster.server.network.Owner;
import java.util.List;

/**
 * What one node is doing. It travels between nodes, so its components keep their names.
 *
 * @param id the node's, which is new with each start
 * @param waiting requests that came in there
 * @param endedJobs since its start, which was {@code upMillis} ago
 */
record NodeWork(String id, List<Held> held, int waiting, long endedJobs, long upMillis) {
  /** A holder, and what decides who may see it. */
  record Held(Holder holder, Owner owner) {}
}
