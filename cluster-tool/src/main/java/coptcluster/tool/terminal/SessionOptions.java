package coptcluster.tool.terminal;

import coptcluster.model.Refusal;
import coptcluster.model.run.StopSignal;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The options that say where a session opens and what it reserves. They win over client.ini. */
public final class SessionOptions {
  private final Map<String, String> overrides = new LinkedHashMap<>();

  @Option(
      names = {"-cluster", "--cluster"},
      paramLabel = "HOST[:PORT]",
      description = "The server, or several with ';' between them.")
  void cluster(String servers) {
    overrides.put("Cluster", servers);
  }

  @Option(
      names = "--engine",
      paramLabel = "copt|highs|scip[:VERSION]",
      description = "The solver to use. Without it the server chooses.")
  void engine(String engine) {
    overrides.put("Engine", engine);
  }

  @Option(names = "--threads", paramLabel = "N", description = "Threads to reserve.")
  void threads(String count) {
    overrides.put("Threads", count);
  }

  @Option(names = "--mem", paramLabel = "MB", description = "Memory to reserve.")
  void memory(String megabytes) {
    overrides.put("MemoryMB", megabytes);
  }

  @Option(
      names = "--use",
      paramLabel = "NAME=N",
      description = "A counted resource to hold, such as a licence.")
  void use(List<String> resources) {
    overrides.put("Use", String.join(";", resources));
  }

  public boolean namesResources() {
    return overrides.containsKey("Use");
  }

  public ClientSettings settings(Consumer<Notice> notices) {
    return ClientSettings.find(overrides, notices);
  }

  /** Waits for a token. Raising {@code cancel} leaves the queue. */
  public ClusterSession open(Consumer<Notice> notices, StopSignal cancel) {
    ClientSettings settings = settings(notices);
    try {
      return ClusterSession.open(settings, notices, cancel);
    } catch (Refusal refusal) {
      // Scripts written for the vendor's tool look for this line.
      String ending = "\nFail to initialize copt command-line tool";
      throw new Refusal(refusal.code(), refusal.getMessage() + ending, refusal);
    }
  }
}
