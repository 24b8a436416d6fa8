package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.tool.terminal.ClusterOption;
import coptcluster.tool.terminal.CutShort;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code copt_cmd wait}. */
@Command(
    name = "wait",
    sortOptions = false,
    footer = CutShort.EXIT_CODES_HELP,
    description = "Wait for batch jobs, and print one result a line. Ctrl-C leaves them running.")
final class WaitCommand implements Callable<Integer> {
  @Mixin JobSelection selection = new JobSelection();
  @Mixin BatchOutput output = new BatchOutput();
  @Mixin ClusterOption cluster = new ClusterOption();

  @Override
  public Integer call() {
    output.check();
    BatchClient client = cluster.client();
    return output.await(client, selection.ids(client));
  }
}
