package coptcluster.server.compound;

import coptcluster.model.run.EngineVersion;

/**
 * Where a token is.
 *
 * @param hardware equal for the nodes whose times can be compared
 */
public record Location(String node, EngineVersion engine, String hardware) {}
