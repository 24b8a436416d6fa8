package coptcluster.server.batch;

import coptcluster.model.packed.Spool;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.engines.InstalledEngines;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.session.BatchSession;
import coptcluster.server.store.StoreSettings;
import coptcluster.settings.Credentials;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a home needs of its daemon.
 *
 * @param credentials with which it logs in at other nodes
 * @param ownNode opens the session of a job that has a token of this node
 * @param blocking threads for attempts and for the disk, as many as it takes
 */
public record BatchContext(
    StoreSettings settings,
    long maxModelBytes,
    TokenDesk desk,
    InstalledEngines engines,
    Supplier<Credentials> credentials,
    Function<Lease, BatchSession> ownNode,
    Spool spool,
    Executor blocking) {}
