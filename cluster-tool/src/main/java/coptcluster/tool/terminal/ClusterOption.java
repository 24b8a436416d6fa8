package coptcluster.tool.terminal;

import coptcluster.batch.BatchClient;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Where a command about batch jobs asks. */
public final class ClusterOption {
  /** Standard output is for results, and a script that polls should not fill its log. */
  public static final Consumer<Notice> WARNINGS =
      notice -> {
        if (notice.level() != Notice.Severity.INFO) {
          System.err.println(notice);
        }
      };

  @Option(
      names = {"-cluster", "--cluster"},
      paramLabel = "HOST[:PORT]",
      description = "Any node of the cluster.")
  String cluster = "";

  public BatchClient client() {
    return new BatchClient(
        ClientSettings.find(cluster.isEmpty() ? Map.of() : Map.of("Cluster", cluster), WARNINGS),
        WARNINGS);
  }
}
