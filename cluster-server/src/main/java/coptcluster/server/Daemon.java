package coptcluster.server;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.server.access.AccessControl;
import coptcluster.server.admin.ElimCommand;
import coptcluster.server.admin.JobCommands;
import coptcluster.server.admin.NodeCommands;
import coptcluster.server.admin.QueueCommands;
import coptcluster.server.admission.DefaultEngineFile;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchCommands;
import coptcluster.server.batch.BatchContext;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.batch.BatchService;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.batch.CompoundRunner;
import coptcluster.server.command.Commands;
import coptcluster.server.command.ToolConversation;
import coptcluster.server.config.DataFolder;
import coptcluster.server.config.MainSettings;
import coptcluster.server.console.Console;
import coptcluster.server.engines.InstalledEngines;
import coptcluster.server.engines.ParameterLists;
import coptcluster.server.history.ClusterHistory;
import coptcluster.server.history.History;
import coptcluster.server.history.HistoryCommands;
import coptcluster.server.history.HistoryRecorder;
import coptcluster.server.hooks.JobHooks;
import coptcluster.server.host.Host;
import coptcluster.server.host.HostLimits;
import coptcluster.server.memory.JobLimits;
import coptcluster.server.memory.MemoryBudget;
import coptcluster.server.memory.MemoryCommands;
import coptcluster.server.memory.MemoryGuard;
import coptcluster.server.network.Listener;
import coptcluster.server.provision.Elasticity;
import coptcluster.server.provision.node.ElasticNode;
import coptcluster.server.provision.root.ElasticRoot;
import coptcluster.server.reservations.ReservationCommands;
import coptcluster.server.reservations.ReservationKeeper;
import coptcluster.server.resources.ResourceCommands;
import coptcluster.server.resources.ResourceKeeper;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.session.JobRunner;
import coptcluster.server.session.ResultStore;
import coptcluster.server.session.SessionContext;
import coptcluster.server.session.Sessions;
import coptcluster.server.store.Database;
import coptcluster.server.tree.LoadAndAddressWatch;
import coptcluster.server.tree.Tree;
import coptcluster.server.tree.TreeCommands;
import coptcluster.server.web.WebContext;
import coptcluster.server.web.WebService;
import coptcluster.server.worker.WorkerPool;
import coptcluster.settings.Notice;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the daemon's parts together, and stops them in the opposite order. */
final class Daemon implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final List<Notice> notices = new ArrayList<>();
  private int port;

  private Daemon() {}

  static Daemon start(ServerSettings settings, Elasticity elasticity) {
    Daemon daemon = new Daemon();
    try {
      daemon.wire(settings, elasticity);
      return daemon;
    } catch (RuntimeException e) {
      daemon.close();
      throw e;
    }
  }

  private void wire(ServerSettings settings, Elasticity elasticity) {
    MainSettings main = settings.main();
    // The port comes first: with a second daemon, it is the clearer of the two complaints.
    Listener listener = own(new Listener(main));
    port = listener.address().getPort();
    DataFolder data = own(DataFolder.open(main.dataFolder()));
    ExecutorService blocking =
        Executors.newCachedThreadPool(new DefaultThreadFactory("work", true));
    Spool spool = new Spool(data.spoolFolder(), blocking);
    WorkerPool workers =
        own(
            new WorkerPool(
                spool,
                data.path().resolve("workers"),
                main.interruptGrace(),
                settings.memory().inflation()));
    InstalledEngines engines = own(new InstalledEngines(settings.engines(), data.path(), workers));
    notices.addAll(engines.start());

    String address = settings.tree().address(listener.address(), main.bind());
    Host host = new Host();
    HostLimits hostLimits = host.hostLimits();
    MemoryBudget budget = settings.memory().budget(hostLimits);
    Inventory inventory =
        engines.describe(
            new Inventory(
                main.tokens(),
                hostLimits.cores(),
                budget.megabytes(),
                List.of(),
                "",
                settings.tree().groups()));
    TokenDesk desk = own(new TokenDesk(data.nodeId(), address, inventory, settings.scheduler()));
    DefaultEngineFile.keep(desk, data.path(), settings.tree().parent().isPresent(), blocking);
    own(new ResourceKeeper(settings.resources(), data.path(), main.logsFolder(), desk, blocking));
    engines.watch(() -> desk.execute(scheduler -> scheduler.changeInventory(engines::describe)));
    AccessControl access = own(new AccessControl(settings.access(), data.path(), desk, blocking));
    notices.addAll(access.notices(listener.address().getAddress()));
    ReservationKeeper reservations =
        own(new ReservationKeeper(data.path(), desk, access.keys(), blocking));
    JobLimits limits =
        new JobLimits(budget, settings.memory().automaticCap(), desk, access::isMemoryExempt);
    LoadAndAddressWatch watch =
        own(new LoadAndAddressWatch(desk, settings.tree(), listener.address(), host));
    Tree tree = new Tree(desk, access, data.path(), blocking, watch::onLink);
    Database database = own(new Database(data.path().resolve("store")));
    History history = own(new History(database, History.Retention.of(settings.store()), blocking));
    own(Routine.start("usage", History.FLUSH_PAUSE, History.FLUSH_PAUSE, history::flush));
    // Sessions and batch jobs need each other, and no session opens before both are there.
    CompletableFuture<BatchJobs> homeOfParts = new CompletableFuture<>();
    JobRunner runner =
        new CompoundRunner(
            new HistoryRecorder(
                new JobHooks(limits, settings.hooks(), desk::address, spool),
                desk::address,
                elasticity.historyKeeper(history)),
            homeOfParts::join);
    Sessions sessions =
        own(
            new Sessions(
                new SessionContext(
                    settings.sessions(),
                    desk,
                    engines,
                    runner,
                    elasticity.tokenMeter(history),
                    tree.queries(),
                    spool,
                    blocking),
                new ResultStore(database, settings.store(), spool)));
    MemoryGuard guard =
        own(new MemoryGuard(settings.memory(), host, desk, sessions, workers::shrink));

    BatchContext home =
        new BatchContext(
            settings.store(),
            settings.sessions().maxModelBytes(),
            desk,
            engines,
            access::nodeCredentials,
            sessions::openForHome,
            spool,
            blocking);
    BatchJobs batchJobs = own(new BatchJobs(home, database, history));
    homeOfParts.complete(batchJobs);
    BatchService batch = new BatchService(batchJobs, home, tree.queries());

    Commands commands = new Commands();
    BatchCommands batchCommands = new BatchCommands(batchJobs, batch);
    batchCommands.register(commands);
    new HistoryCommands(history).register(commands);
    MemoryCommands memory = new MemoryCommands(guard, limits, access::memoryExemptRules);
    memory.register(commands);
    new NodeCommands(
            desk, List.of(reply -> engines.addInfo(reply, desk.defaultEngine()), memory::addInfo))
        .register(commands);

    new QueueCommands(desk, sessions).register(commands);
    ResourceCommands.register(commands, desk, tree.queries());
    new ReservationCommands(desk, tree, access, reservations).register(commands);
    access.register(commands);
    new JobCommands(sessions, desk, tree.queries(), batchCommands).register(commands);

    new TreeCommands(tree, desk, settings.tree(), elasticity::addInfo).register(commands);
    new ElimCommand(desk, tree.queries()).register(commands);
    ClusterHistory clusterHistory = new ClusterHistory(history, tree.queries());
    clusterHistory.register(commands);
    ClusterJobs clusterJobs = new ClusterJobs(batchJobs, home, tree.queries());
    clusterJobs.register(commands);
    ParameterLists parameters = new ParameterLists(engines, desk, tree.queries());
    Console console =
        new Console(new Console.Parts(desk, tree, sessions, batchJobs, history, blocking));
    console.register(commands);

    // These end before the sessions do, so that no client that moves on is sent back here.
    own(tree);
    if (elasticity instanceof ElasticRoot root) {
      own(
          root.start(
              new ElasticRoot.Parts(
                  main,
                  settings.memory(),
                  listener.address().getAddress(),
                  desk,
                  tree.queries(),
                  commands,
                  access::admitNodesWith,
                  history,
                  blocking)));
    } else if (elasticity instanceof ElasticNode node) {
      own(
          node.start(
              new ElasticNode.Parts(
                  desk,
                  tree,
                  access::joinWith,
                  batchJobs::refuseSubmissions,
                  sessions::hasAwaitedResult,
                  sessions::close)));
    }
    own(listener::stopAccepting);
    listener.open(
        access,
        peer ->
            switch (peer.caller().role()) {
              case ROLE_CLIENT -> batch.converse(peer, sessions.converse(peer));
              case ROLE_HOME -> sessions.converseWithHome(peer);
              case ROLE_TOOL -> new ToolConversation(peer, commands, blocking);
              case ROLE_NODE -> tree.converse(peer);
              default ->
                  throw new Refusal(ErrorCode.PROTOCOL, "this server does not serve that role");
            });
    if (settings.web().isPresent()) {
      WebContext web =
          new WebContext(
              listener.loops(),
              access,
              commands,
              desk,
              guard,
              tree.queries(),
              console,
              clusterJobs,
              history,
              clusterHistory,
              parameters,
              spool,
              blocking);
      notices.add(own(new WebService(settings.web().get(), web)).started());
    }
    settings.tree().parent().ifPresent(tree::join);
    batchJobs.start();
    if (main.tokens() > 0) {
      engines.keepSpare(desk::defaultEngine);
    }
  }

  /** What the administrator should know of this start, for the log. */
  List<Notice> notices() {
    return notices;
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  int port() {
    return port;
  }

  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.error("could not stop cleanly: {}", e.toString(), e);
      }
    }
  }
}
