package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchReport;
import coptcluster.protocol.Wire;
import coptcluster.settings.Notice;
import coptcluster.tool.terminal.ClusterOption;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The commands that change batch jobs. Each prints the ids of those that it applied to. */
abstract class ChangeCommand implements Runnable {
  @Mixin JobSelection selection = new JobSelection();
  @Mixin ClusterOption cluster = new ClusterOption();

  private final Wire.JobVerb verb;
  private final Predicate<Wire.BatchJob> applies;
  private final String done;

  private ChangeCommand(Wire.JobVerb verb, Predicate<Wire.BatchJob> applies, String done) {
    this.verb = verb;
    this.applies = applies;
    this.done = done;
  }

  @Override
  public void run() {
    BatchClient client = cluster.client();
    List<Wire.BatchJob> jobs =
        JobSelection.ask(client, Wire.JobVerb.JOB_VERB_STATUS, selection.ids(client));
    List<String> chosen = jobs.stream().filter(applies).map(Wire.BatchJob::getJobId).toList();
    JobSelection.ask(client, verb, chosen).forEach(job -> System.out.println(job.getJobId()));
    System.err.println(Notice.info(chosen.size() + " of " + jobs.size() + " jobs " + done));
  }

  /** {@code copt_cmd cancel}. */
  @Command(
      name = "cancel",
      sortOptions = false,
      description = "Take batch jobs out of the queue, or stop them with their best solutions.")
  static final class Cancel extends ChangeCommand {
    Cancel() {
      super(
          Wire.JobVerb.JOB_VERB_CANCEL,
          job -> !BatchReport.isOver(job),
          "were not over, and are cancelled");
    }
  }

  /** {@code copt_cmd rerun}. */
  @Command(
      name = "rerun",
      sortOptions = false,
      description = "Queue again those of the batch jobs that failed or were stopped.")
  static final class Rerun extends ChangeCommand {
    Rerun() {
      super(
          Wire.JobVerb.JOB_VERB_RERUN,
          BatchReport::fellShort,
          "had failed or been stopped, and are queued again");
    }
  }

  /** {@code copt_cmd delete}. */
  @Command(
      name = "delete",
      sortOptions = false,
      description = "Delete those of the batch jobs that are over, with their solutions.")
  static final class Delete extends ChangeCommand {
    Delete() {
      super(Wire.JobVerb.JOB_VERB_DELETE, BatchReport::isOver, "were over, and are deleted");
    }
  }
}
