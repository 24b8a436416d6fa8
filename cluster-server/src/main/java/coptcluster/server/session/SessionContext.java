package coptcluster.server.session;

import coptcluster.model.packed.Spool;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.engines.InstalledEngines;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.tree.TreeQueries;
import java.util.concurrent.Executor;

/**
 * What all sessions of a daemon share.
 *
 * @param blocking threads for solves and for the disk, as many as it takes
 */
public record SessionContext(
    SessionSettings settings,
    TokenDesk desk,
    InstalledEngines engines,
    JobRunner runner,
    TokenMeter meter,
    TreeQueries tree,
    Spool spool,
    Executor blocking) {}
