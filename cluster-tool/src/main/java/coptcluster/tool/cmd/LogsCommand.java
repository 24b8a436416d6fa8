package coptcluster.tool.cmd;

import coptcluster.batch.BatchIds;
import coptcluster.settings.Text;
import coptcluster.tool.terminal.ClusterOption;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code copt_cmd logs}. */
@Command(name = "logs", sortOptions = false, description = "Print a batch job's log.")
final class LogsCommand implements Runnable {
  @CommandLine.Parameters(paramLabel = "ID", description = "The job's id, as submit printed it.")
  String jobId = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job ends. Ctrl-C leaves it running.")
  boolean follow;

  @Mixin ClusterOption cluster = new ClusterOption();

  @Override
  public void run() {
    cluster
        .client()
        .log(
            BatchIds.clean(jobId),
            follow,
            lines -> lines.forEach(line -> System.out.println(Text.printable(line))));
  }
}
