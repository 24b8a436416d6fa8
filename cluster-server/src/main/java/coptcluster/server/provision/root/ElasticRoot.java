package coptcluster.server.provision.root;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.server.access.login.KeyRing;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Reply;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.config.MainSettings;
import coptcluster.server.engines.Providers;
import coptcluster.server.history.History;
import coptcluster.server.memory.MemoryBudget;
import coptcluster.server.memory.MemorySettings;
import coptcluster.server.provision.Elasticity;
import coptcluster.server.provision.LaunchSettings;
import coptcluster.server.provision.RootQueries;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.ExpectedNodes;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.TreeQueries;
import coptcluster.settings.PersonalKey;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects a {@link Provisioner} to Slurm and to the rest of the root. */
public final class ElasticRoot implements Elasticity {
  private static final Logger LOG = LoggerFactory.getLogger(ElasticRoot.class);
  private static final String KEY_FILE = "allocations.keys";

  /**
   * What it needs of its daemon, which listens on {@code bound}.
   *
   * @param admitNodesWith lets nodes log in with the keys of a ring
   * @param history takes the nodes' ended jobs and token time
   */
  public record Parts(
      MainSettings main,
      MemorySettings memory,
      InetAddress bound,
      TokenDesk desk,
      TreeQueries queries,
      Commands commands,
      Consumer<KeyRing> admitNodesWith,
      History history,
      Executor blocking) {}

  private final ProvisionSettings settings;
  private volatile @Nullable Provisioner provisioner;

  public ElasticRoot(ProvisionSettings settings) {
    this.settings = settings;
  }

  /** Call it before the daemon serves anyone, and close the result before the tree. */
  public AutoCloseable start(Parts daemon) {
    KeyRing keys = new KeyRing(daemon.main().dataFolder().resolve(KEY_FILE));
    NodeLogs logs = new NodeLogs(daemon.main().logsFolder().resolve("nodes"));
    OwnCluster cluster = new OwnCluster(daemon, logs);
    Provisioner started =
        new Provisioner(
            daemon.desk().nodeName(),
            settings,
            new Slurm(settings, new SlurmCommands(daemon.blocking())),
            cluster,
            keys,
            logs,
            ElasticRoot::now);
    provisioner = started;
    // So that the very first request is not refused as too large for the root.
    cluster.survey(Set.of());
    daemon.admitNodesWith().accept(keys);
    CheckIns checkIns =
        new CheckIns(
            started::report, daemon.history()::add, daemon.history().meter(), ElasticRoot::now);
    daemon.queries().answerChildren(RootQueries.CHECK_IN, checkIns::answer);
    daemon
        .queries()
        .answerChildren(
            RootQueries.EXCHANGE_KEY, (node, key) -> NodeKeys.exchange(keys, node, key));
    daemon
        .commands()
        .extend(
            "reload",
            reload ->
                invocation -> {
                  started.pollSoon();
                  return reload.run(invocation);
                });
    LOG.info("[SLURM] up to {} nodes are submitted while requests wait", settings.maxNodes());
    return Routine.start("provision", Duration.ZERO, Duration.ofSeconds(1), started::step);
  }

  @Override
  public void addInfo(Reply reply) {
    requireNonNull(provisioner).report().addTo(reply);
  }

  private static long now() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }

  private final class OwnCluster implements Provisioner.Cluster {
    private final Parts daemon;
    private final NodeLogs logs;

    OwnCluster(Parts daemon, NodeLogs logs) {
      this.daemon = daemon;
      this.logs = logs;
    }

    @Override
    public Provisioner.Survey survey(Set<String> jobNames) {
      Map<String, String> byNodeName = new HashMap<>();
      jobNames.forEach(name -> byNodeName.put(LaunchSettings.nodeName(name), name));
      // In one call, so that a node which joins meanwhile is counted neither twice nor not at all.
      return daemon.desk().ask(scheduler -> survey(scheduler, byNodeName));
    }

    private Provisioner.Survey survey(Scheduler scheduler, Map<String, String> byNodeName) {
      List<NodeStatus> present = new ArrayList<>();
      Map<String, String> addresses = new HashMap<>();
      for (NodeStatus node : scheduler.knownNodes()) {
        String jobName = byNodeName.get(node.id().split("-", 2)[0]);
        if (jobName != null) {
          present.add(node);
          addresses.put(jobName, node.address());
        }
      }
      ExpectedNodes expected =
          new ExpectedNodes(
              inventory(scheduler.inventory()), Math.max(0, settings.maxNodes() - present.size()));
      scheduler.expect(expected);
      int wanted =
          expected.nodes() == 0
              ? 0
              : expected.nodesFor(
                  scheduler.waitingFor(
                      expected.inventory(), settings.maxNodes() * settings.tokens()),
                  present);
      return new Provisioner.Survey(wanted, addresses);
    }

    /** What a submitted node will have to give. */
    private Inventory inventory(Inventory own) {
      MemorySettings here = daemon.memory();
      MemoryBudget there =
          new MemoryBudget(
              settings.memoryMegabytes(), here.usableRatio(), here.inflation(), here.overcommit());
      return new Inventory(
          settings.tokens(),
          settings.cpus(),
          there.megabytes(),
          own.engines(),
          own.defaultEngine(),
          own.groups());
    }

    @Override
    public String script(PersonalKey key) {
      Inventory own = daemon.desk().inventory();
      return new LaunchSettings(
              key,
              daemon.desk().address(),
              settings.config().path().orElseThrow(),
              settings.config().base(),
              logs.folder(key.user()),
              // A root on loopback can only have children on its own machine, and wants no more.
              daemon.bound().isLoopbackAddress() ? daemon.main().bind() : "",
              settings.tokens(),
              Providers.names().stream()
                  .collect(Collectors.toMap(name -> name, this::engineFolder)),
              own.engines().stream().map(Object::toString).toList(),
              own.defaultEngine(),
              settings.idle(),
              settings.wallTime())
          .script(ConfigFile.home().resolve("copt_cluster"));
    }

    /** The DataFolder may be on the root's own disk, with a link to a shared folder in it. */
    private Path engineFolder(String name) {
      Path folder = daemon.main().dataFolder().resolve(name);
      try {
        return folder.toRealPath();
      } catch (IOException e) {
        return folder; // No version is installed.
      }
    }
  }
}
