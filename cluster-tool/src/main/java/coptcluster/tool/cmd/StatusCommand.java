package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchReport;
import coptcluster.batch.TuningText;
import coptcluster.protocol.Wire;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import coptcluster.tool.terminal.ClusterOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code copt_cmd status}. */
@Command(
    name = "status",
    sortOptions = false,
    description = "Show batch jobs, and why they wait. With none named, your latest.")
final class StatusCommand implements Runnable {
  private static final int LATEST = 50;

  @Mixin JobSelection selection = new JobSelection();
  @Mixin BatchOutput output = new BatchOutput();
  @Mixin ClusterOption cluster = new ClusterOption();

  @Override
  public void run() {
    output.check();
    BatchClient client = cluster.client();
    List<Wire.BatchJob> jobs =
        selection.isEmpty()
            ? latest(client)
            : JobSelection.ask(client, Wire.JobVerb.JOB_VERB_STATUS, selection.ids(client));
    jobs.forEach(output::print);
    if (jobs.size() == 1 && !selection.isEmpty() && !output.json && jobs.get(0).hasTuning()) {
      TuningText.table(jobs.get(0).getTuning())
          .forEach(line -> System.out.println(Text.printable(line)));
    }
    output.summarise(jobs);
    if (jobs.size() != 1) {
      Map<String, Long> counts =
          jobs.stream()
              .collect(
                  Collectors.groupingBy(BatchReport::status, TreeMap::new, Collectors.counting()));
      StringJoiner tally =
          new StringJoiner(", ").setEmptyValue("you have no batch jobs at this node");
      counts.forEach((status, count) -> tally.add(count + " " + status));
      System.err.println(
          Notice.info(
              (selection.isEmpty() && jobs.size() == LATEST ? "the latest " + LATEST + ": " : "")
                  + tally));
    }
  }

  private static List<Wire.BatchJob> latest(BatchClient client) {
    List<Wire.BatchJob> jobs =
        new ArrayList<>(client.list(Wire.ListJobs.newBuilder().setLimit(LATEST).build()));
    Collections.reverse(jobs);
    return jobs;
  }
}
