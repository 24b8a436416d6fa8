package coptcluster.server.batch;

import coptcluster.model.packed.Spool;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.engines.InstalledEngines;
import coptcluster.server.network.Listener;
import coptcluster.server.store.StoreSettings;
import coptcluster.settings.Credentials;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * What a home needs of its daemon.
 *
 * @param credentials with which it logs in at other nodes
 * @param ownNode serves it at this node, as it would be served at any other
 * @param blocking threads for attempts and for the disk, as many as it takes
 */
public record BatchContext(
    StoreSettings settings,
    long maxModelBytes,
    TokenDesk desk,
    InstalledEngines engines,
    Supplier<Credentials> credentials,
    Listener.Services ownNode,
    Spool spool,
    Executor blocking) {}
