package coptcluster.server;

import coptcluster.server.access.AccessSettings;
import coptcluster.server.admission.PolicySettings;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.config.MainSettings;
import coptcluster.server.engines.EngineSettings;
import coptcluster.server.hooks.HookSettings;
import coptcluster.server.memory.MemorySettings;
import coptcluster.server.provision.root.ProvisionSettings;
import coptcluster.server.resources.ResourceSettings;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.session.SessionSettings;
import coptcluster.server.store.StoreSettings;
import coptcluster.server.tree.TreeSettings;
import coptcluster.server.web.WebSettings;
import java.util.Optional;

/** All of {@code cls.ini}, read and checked before anything starts. */
record ServerSettings(
    MainSettings main,
    AccessSettings access,
    Optional<WebSettings> web,
    EngineSettings engines,
    MemorySettings memory,
    SessionSettings sessions,
    StoreSettings store,
    HookSettings hooks,
    TreeSettings tree,
    ResourceSettings resources,
    Optional<ProvisionSettings> provision,
    SchedulerSettings scheduler) {
  static ServerSettings read(ConfigFile config) {
    MainSettings main = MainSettings.read(config);
    TreeSettings tree = TreeSettings.read(config);
    AccessSettings access = AccessSettings.read(config);
    return new ServerSettings(
        main,
        access,
        config.ini().has("Web")
            ? Optional.of(WebSettings.read(config.section("Web"), access))
            : Optional.empty(),
        EngineSettings.read(config),
        MemorySettings.read(config.section("Memory")),
        SessionSettings.read(config),
        StoreSettings.read(config),
        HookSettings.read(config),
        tree,
        ResourceSettings.read(config),
        ProvisionSettings.read(config, tree.parent().isPresent()),
        new SchedulerSettings(
            tree.balance(),
            tree.weights(),
            tree.reportInterval().toMillis(),
            config
                .section("Main")
                .integer("MaxQueue", SchedulerSettings.DEFAULTS.maxQueue(), 1, 10_000_000),
            PolicySettings.read(config.section("Policy"))));
  }
}
