package coptcluster.settings;

import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a client reaches the cluster, and what its session asks for.
 *
 * @param servers tried in order
 * @param waitTime how long to retry an unreachable server and to queue, together
 */
public record ClientSettings(
    List<ServerAddress> servers,
    Duration waitTime,
    Credentials credentials,
    Requirements requirements,
    Recovery recovery) {

  public static final String FILE_NAME = "client.ini";

  /** Set by the launchers to their own folder. */
  public static final String HOME_PROPERTY = "coptcluster.home";

  /** The environment variable in which {@code copt_cmd alloc} hands its secret to its clients. */
  public static final String ALLOCATION_VARIABLE = "COPT_ALLOCATION";

  /** The one that leads them to the allocation's cluster, whatever their client.ini says. */
  public static final String ALLOCATION_CLUSTER_VARIABLE = "COPT_ALLOCATION_CLUSTER";

  /**
   * What the session asks the scheduler for. Empty and 0 leave the choice to the server.
   *
   * @param resources how many of each counted resource
   * @param holdTime the longest that the session expects to last; zero if that is not known
   * @param allocationSecret of the allocation to take the token from
   * @param lsfJob the LSF job that this process runs in
   */
  public record Requirements(
      int priority,
      String engine,
      String group,
      int threads,
      int memoryMegabytes,
      Map<String, Integer> resources,
      Duration holdTime,
      String allocationSecret,
      String lsfJob) {
    /** The request for a session, without what concerns waiting, tickets and recovery. */
    public Wire.OpenSession.Builder toWire() {
      Wire.OpenSession.Builder request =
          Wire.OpenSession.newBuilder()
              .setPriority(priority)
              .setEngine(engine)
              .setGroup(group)
              .setThreads(threads)
              .setMemoryMegabytes(memoryMegabytes)
              .setHoldMillis(holdTime.toMillis())
              .setAllocationSecret(allocationSecret)
              .setLsfJob(lsfJob);
      resources.forEach(
          (name, count) ->
              request.addResources(Wire.ResourceCount.newBuilder().setName(name).setCount(count)));
      return request;
    }
  }

  /**
   * What happens when the link or the node fails.
   *
   * @param keepRunning whether a solve goes on after its connection was closed
   * @param failovers how many times a solve may move to another node
   * @param reconnectTime how long to keep trying while no server answers
   */
  public record Recovery(boolean keepRunning, int failovers, Duration reconnectTime) {}

  /** Reads the first {@code client.ini} in the manual's order, if any; {@code overrides} win. */
  public static ClientSettings find(Map<String, String> overrides, Consumer<Notice> notices) {
    return find(searchOrder(), overrides, notices);
  }

  /** The TLS files that the first {@code client.ini} names, and nothing else of it. */
  public static Optional<TlsSetup> findTls(Consumer<Notice> notices) {
    Optional<Path> file = first(searchOrder());
    Optional<TlsSetup> tls =
        file.flatMap(
            found ->
                TlsSetup.read(
                    IniFile.read(found).withoutSections().section(IniFile.NO_SECTION),
                    folderOf(found)));
    tls.ifPresent(
        unused -> notices.accept(Notice.info("using the TLS files of " + file.orElseThrow())));
    return tls;
  }

  private static List<Path> searchOrder() {
    return searchOrder(System.getenv("COPT_LICENSE_DIR"), System.getProperty(HOME_PROPERTY));
  }

  static List<Path> searchOrder(@Nullable String licenceFolder, @Nullable String home) {
    List<Path> folders = new ArrayList<>(List.of(Path.of(".")));
    if (licenceFolder != null && !licenceFolder.isBlank()) {
      folders.add(Path.of(licenceFolder));
    }
    if (home != null) {
      folders.add(Path.of(home));
    }
    return folders;
  }

  private static Optional<Path> first(List<Path> folders) {
    for (Path folder : folders) {
      if (Files.exists(folder.resolve(FILE_NAME))) {
        return Optional.of(folder.resolve(FILE_NAME));
      }
    }
    return Optional.empty();
  }

  private static Path folderOf(Path file) {
    return file.resolveSibling(".");
  }

  static ClientSettings find(
      List<Path> folders, Map<String, String> overrides, Consumer<Notice> notices) {
    Optional<Path> file = first(folders);
    if (file.isEmpty()) {
      notices.accept(Notice.info("initialize cluster client with defaults: no client.ini found"));
      return of(overrides, notices);
    }
    notices.accept(Notice.info("initialize cluster client with " + file.get()));
    return read(
        IniFile.read(file.get()).withoutSections(), folderOf(file.get()), overrides, notices);
  }

  /** Settings that a program gives, with no file. */
  public static ClientSettings of(Map<String, String> values, Consumer<Notice> notices) {
    return read(IniFile.empty(), Path.of("."), values, notices);
  }

  static ClientSettings read(
      IniFile file, Path folder, Map<String, String> overrides, Consumer<Notice> notices) {
    String allocationCluster = variable(ALLOCATION_CLUSTER_VARIABLE);
    if (!allocationCluster.isEmpty()
        && overrides.keySet().stream().noneMatch(key -> key.strip().equalsIgnoreCase("Cluster"))) {
      file.override(
          ALLOCATION_CLUSTER_VARIABLE, IniFile.NO_SECTION, Map.of("Cluster", allocationCluster));
    }
    IniSection keys =
        file.override("setting", IniFile.NO_SECTION, overrides).section(IniFile.NO_SECTION);
    ClientSettings settings =
        new ClientSettings(
            servers(keys),
            keys.seconds("WaitTime|QueueTime", 0, 0),
            Credentials.read(keys, folder),
            new Requirements(
                keys.integer("Priority", 0, 0, Protocol.MAX_PRIORITY),
                keys.word("Engine", ""),
                keys.word("Group", ""),
                keys.integer("Threads", 0, 0, 1 << 16),
                keys.integer("MemoryMB", 0, 0, Integer.MAX_VALUE),
                ResourceCounts.read(keys, "Use"),
                keys.seconds("HoldTime", 0, 0),
                variable(ALLOCATION_VARIABLE),
                variable("LSB_JOBID")),
            new Recovery(
                keys.flag("KeepRunning", false),
                keys.integer("Failovers", 2, 0, 10),
                keys.seconds("ReconnectTime", 300, 0)));
    keys.flag("NoBanner", false); // Programs written for COPT set it; there is no banner to hide.
    for (String warning : file.unknownKeys()) {
      notices.accept(Notice.warning(warning));
    }
    return settings;
  }

  private static String variable(String name) {
    return System.getenv().getOrDefault(name, "").strip();
  }

  private static List<ServerAddress> servers(IniSection keys) {
    List<String> names = keys.list("Cluster");
    int port = keys.integer("Port", Protocol.DEFAULT_PORT, 1, 65535);
    List<ServerAddress> servers = new ArrayList<>();
    for (String name : names.isEmpty() ? List.of("localhost") : names) {
      Optional<ServerAddress> address = ServerAddress.parse(name, port);
      if (address.isEmpty()) {
        throw keys.invalid(
            "Cluster",
            "'"
                + Text.printable(name)
                + "' is not host, host:port or [IPv6]:port; separate servers with ';'");
      }
      servers.add(address.get());
    }
    return List.copyOf(servers);
  }
}
