package coptcluster.server.provision.node;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Reply;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.config.DataFolder;
import coptcluster.server.config.Folders;
import coptcluster.server.history.EndedJob;
import coptcluster.server.history.History;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.provision.Elasticity;
import coptcluster.server.provision.LaunchSettings;
import coptcluster.server.tree.Tree;
import coptcluster.settings.Failures;
import coptcluster.settings.IniFile;
import coptcluster.settings.PersonalKey;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A daemon that a root has submitted. It keeps nothing: its data folder is on its machine's own
 * disk, and is deleted when this is closed.
 */
public final class ElasticNode implements Elasticity {

  /**
   * What it needs of its daemon.
   *
   * @param joinWith sets where the key for each login at the parent comes from
   * @param refuseSubmissions has batch jobs refused from now on, in these words
   * @param hasAwaitedResult whether a result waits for its client
   * @param closeSessions stops all solves
   */
  public record Parts(
      TokenDesk desk,
      Tree tree,
      Consumer<Supplier<PersonalKey>> joinWith,
      Consumer<String> refuseSubmissions,
      BooleanSupplier hasAwaitedResult,
      Runnable closeSessions) {}

  private final LaunchSettings launch;
  private final Path dataFolder;
  private final TokenMeter meter = new TokenMeter(System::currentTimeMillis);
  private final HistoryOutbox outbox = new HistoryOutbox(meter);
  private final CompletableFuture<Integer> departure = new CompletableFuture<>();

  public ElasticNode(LaunchSettings launch) {
    this.launch = launch;
    String name = launch.key().user();
    Path temporary =
        Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
    try {
      dataFolder = Files.createTempDirectory(temporary, name + ".");
      DataFolder.giveName(dataFolder, LaunchSettings.nodeName(name));
      for (Map.Entry<String, Path> folder : launch.engineFolders().entrySet()) {
        if (Files.isDirectory(folder.getValue())) {
          Files.createSymbolicLink(dataFolder.resolve(folder.getKey()), folder.getValue());
        }
      }
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "cannot make a folder in " + temporary + ": " + Failures.describe(e),
          e);
    }
  }

  /** The settings that it runs with. */
  public ConfigFile config() throws IOException {
    // A certificate can name the compute nodes far more easily than their addresses.
    boolean named =
        launch.bind().isEmpty()
            && !IniFile.read(launch.configFile()).section("SSL").text("CertFile", "").isEmpty();
    return launch.config(
        dataFolder, named ? InetAddress.getLocalHost().getCanonicalHostName() : "");
  }

  /** Call it before the daemon serves anyone, and close the result before the tree. */
  public AutoCloseable start(Parts daemon) {
    // Or the requests that it was submitted for would call for one useless node after another.
    List<String> own = daemon.desk().inventory().engines().stream().map(Object::toString).toList();
    for (String engine : launch.engines()) {
      if (!own.contains(engine)) {
        throw new Refusal(
            ErrorCode.ENGINE_UNAVAILABLE,
            "the root has %s, which does not start on this node; check that it can read %s and any licence"
                .formatted(engine, launch.engineFolders().get(engine.split(":", 2)[0])));
      }
    }
    KeyExchange key = new KeyExchange(launch.key());
    daemon.joinWith().accept(key::forNextLogin);
    daemon
        .refuseSubmissions()
        .accept(
            "this node leaves when it is idle, so it keeps no batch job; submit at "
                + launch.root());
    return new NodeLifetime(launch, daemon, key, outbox, departure);
  }

  @Override
  public Consumer<EndedJob> historyKeeper(History own) {
    return outbox::add;
  }

  @Override
  public TokenMeter tokenMeter(History own) {
    return meter;
  }

  @Override
  public void addInfo(Reply reply) {
    String name = launch.key().user();
    reply.line("  It runs in the Slurm job " + name).fact("allocation", name);
  }

  @Override
  public CompletableFuture<Integer> departure() {
    return departure;
  }

  @Override
  public void close() {
    Folders.discard(dataFolder);
  }
}
