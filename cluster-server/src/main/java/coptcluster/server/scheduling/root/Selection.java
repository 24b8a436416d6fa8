package coptcluster.server.scheduling.root;

import java.util.Map;

/** The next request to be offered tokens, and how many on which nodes. */
record Selection(PendingRequest pending, Map<NodeView, Integer> site) {}
