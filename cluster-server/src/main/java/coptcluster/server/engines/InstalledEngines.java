package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.command.Reply;
import coptcluster.server.config.Folders;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.worker.WorkerPool;
import coptcluster.settings.Notice;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The engines that this node can serve. Safe for many threads. */
public final class InstalledEngines implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InstalledEngines.class);
  private static final Duration SCAN_INTERVAL = Duration.ofSeconds(1);

  private final EngineSettings settings;
  private final WorkerPool workers;
  private final Path copies;
  private final Map<String, EngineProvider> providers = new LinkedHashMap<>();
  private final ScheduledExecutorService scanner =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("engines", true));

  /** Also those whose folder has gone, since a session may have been granted one just before. */
  private final Map<EngineVersion, Engine> everListed = new ConcurrentHashMap<>();

  private final List<Routine> routines = new CopyOnWriteArrayList<>();

  private volatile @Nullable Engine spare;
  private volatile EngineReport report = EngineReport.EMPTY;
  private volatile Runnable changeListener = () -> {};

  /** Looks at nothing until it is started. */
  public InstalledEngines(EngineSettings settings, Path dataFolder, WorkerPool workers) {
    this.settings = settings;
    this.workers = workers;
    copies = dataFolder.resolve("loaded");
    for (Providers.Entry entry : Providers.ALL) {
      Path installed = dataFolder.resolve(entry.name());
      providers.put(
          entry.name(),
          entry.create().apply(new Providers.Site(settings, installed, copies, workers)));
    }
  }

  /**
   * Starts what is installed, and returns what the administrator should know of it.
   *
   * @throws Refusal if a solver refuses a configured licence
   */
  public List<Notice> start() {
    Folders.discard(copies);
    try {
      // The copies hold the licence, and on Windows they inherit who may read them.
      Folders.createPrivate(copies);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "cannot make the folder " + copies + ": " + e, e);
    }
    scan();
    List<Notice> notices = new ArrayList<>();
    providers.values().forEach(provider -> notices.addAll(provider.checkSettings()));
    notices.addAll(report.newsSince(EngineReport.EMPTY));
    if (!serves("")) {
      notices.add(
          Notice.warning(
              "the default engine, %s, is not available: only clients that name another are served"
                  .formatted(orDefault("", report))));
    }
    return notices;
  }

  /** Follows the folders from now on, and runs {@code onChange} when the inventory has changed. */
  public void watch(Runnable onChange) {
    changeListener = onChange;
    routines.add(Routine.startOn(scanner, "engines", SCAN_INTERVAL, this::rescan));
  }

  /** Keeps a worker of the tree's default engine ready from now on, whichever that becomes. */
  public void keepSpare(Supplier<String> treeDefault) {
    chooseSpare(treeDefault.get());
    routines.add(
        Routine.startOn(
            scanner, "spare-worker", SCAN_INTERVAL, () -> chooseSpare(treeDefault.get())));
  }

  /** A node that lacks the default engine gets the jobs that name one of its own. */
  private void chooseSpare(String wanted) {
    EngineReport now = report;
    Engine chosen = now.find(wanted).orElseGet(() -> now.engines().get(0));
    if (!chosen.equals(spare)) {
      spare = chosen;
      chosen.keepSpare();
    }
  }

  /**
   * Says why this node cannot serve a request for {@code wanted}, if it knows more about that than
   * "not installed". A request that it can serve never waits for another version to start.
   */
  public Optional<Refusal> refreshAndCheck(String wanted) {
    // A solver that was installed a moment ago may claim the default.
    boolean defaultIsOpen = wanted.isEmpty() && preference(report).isEmpty();
    if (defaultIsOpen || !serves(wanted)) {
      rescan();
    }
    EngineReport now = report;
    return serves(wanted) ? Optional.empty() : now.faultOf(orDefault(wanted, now));
  }

  private boolean serves(String wanted) {
    EngineReport now = report;
    return now.find(orDefault(wanted, now)).isPresent();
  }

  /** With no preference of its own, a root leaves the default to what the nodes below have. */
  private String preference(EngineReport now) {
    return settings.defaultEngine().isEmpty() ? now.claimedDefault() : settings.defaultEngine();
  }

  private String orDefault(String wanted, EngineReport now) {
    return wanted.isEmpty() ? Inventory.defaultEngineFor(preference(now)) : wanted;
  }

  private synchronized void rescan() {
    EngineReport before = report;
    scan();
    if (!report.equals(before)) {
      for (Notice notice : report.newsSince(before)) {
        LOG.atLevel(notice.level() == Notice.Severity.INFO ? Level.INFO : Level.WARN)
            .log("{}", notice.text());
      }
      changeListener.run();
    }
  }

  private synchronized void scan() {
    Map<String, EngineProvider.Findings> byName = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, EngineProvider> provider : providers.entrySet()) {
        byName.put(provider.getKey(), provider.getValue().scan());
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return;
    }
    EngineReport found = new EngineReport(byName);
    found.engines().forEach(engine -> everListed.put(engine.version(), engine));
    if (!found.peers().equals(report.peers())) {
      workers.setPeers(found.peers());
    }
    report = found;
  }

  /** The inventory with the engines last seen, newest first, and the default. It never blocks. */
  public Inventory describe(Inventory inventory) {
    EngineReport now = report;
    return inventory.withEngines(now.versions(), preference(now));
  }

  /**
   * An engine that {@link #describe} has listed. It never blocks.
   *
   * @param named whether the user asked for it by name; if not, it may pass a task on
   */
  public Engine engine(EngineVersion version, boolean named) {
    Engine engine = Objects.requireNonNull(everListed.get(version));
    return named ? engine : engine.withFallback();
  }

  /** Whether this start of the daemon has had the version, so that {@link #engine} can give it. */
  public boolean knows(EngineVersion version) {
    return everListed.containsKey(version);
  }

  /** Adds the engines' lines and facts to {@code getinfo}. */
  public void addInfo(Reply reply, String treeDefault) {
    report.addInfo(reply, providers, treeDefault);
  }

  @Override
  public void close() {
    changeListener = () -> {};
    routines.forEach(Routine::close);
    // Also ends the trial of a library that a scan is waiting for.
    scanner.shutdownNow();
    providers.values().forEach(EngineProvider::close);
    Folders.discard(copies);
  }
}
