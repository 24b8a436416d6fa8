package coptcluster.server.batch;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The commands that list, cancel and delete every user's batch jobs, for the administrator. */
public final class BatchCommands {
  private static final Map<String, Wire.BatchState> STATES =
      Map.of(
          "QUEUED",
          Wire.BatchState.BATCH_STATE_QUEUED,
          "RUNNING",
          Wire.BatchState.BATCH_STATE_RUNNING,
          "ENDED",
          Wire.BatchState.BATCH_STATE_ENDED,
          "FAILED",
          Wire.BatchState.BATCH_STATE_FAILED);

  private final BatchJobs jobs;
  private final BatchService service;

  public BatchCommands(BatchJobs jobs, BatchService service) {
    this.jobs = jobs;
    this.service = service;
  }

  /** {@link ClusterJobCommands} extends each to the homes below this node. */
  public void register(Commands commands) {
    commands.register("getbatch", this::list);
    commands.register("canceljob", invocation -> refuseElsewhere(invocation, "cancel"));
    commands.register("deletejob", invocation -> refuseElsewhere(invocation, "delete"));
  }

  /** This node's part of {@code getbatch --all}. */
  private Reply list(Invocation invocation) {
    List<Wire.BatchJob> found = jobs.list(invocation.caller(), search(invocation));
    return table(found).fact("jobs", found.stream().map(BatchReport::fields).toList());
  }

  static JobSearch search(Invocation invocation) {
    NamedArguments arguments =
        new NamedArguments(invocation, "user", "sweep", "state", "search", "after", "limit");
    Wire.BatchState state =
        STATES.get(arguments.choice("state", STATES.keySet().stream().sorted().toList()));
    return new JobSearch(
        arguments.text("user"),
        arguments.text("sweep"),
        arguments.text("search"),
        state == null ? Set.of() : Set.of(state),
        arguments.text("after"),
        arguments.count("limit", 50, JobSearch.MAX_PAGE));
  }

  static Reply table(List<Wire.BatchJob> found) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of("JobID", "User", "Status", "Attempts", "Node", "Sweep", "Name", "Remark")));
    for (Wire.BatchJob job : found) {
      rows.add(
          List.of(
              job.getJobId(),
              Reply.word(job.getUser()),
              BatchReport.status(job),
              Integer.toString(job.getAttempts()),
              Reply.word(job.getNode()),
              Reply.word(job.getSweep()),
              Reply.word(job.getName()),
              remark(job)));
    }
    return Reply.headed("batch jobs").table(rows);
  }

  private static String remark(Wire.BatchJob job) {
    BatchAction action = BatchReport.action(job);
    return ((action.explains() ? "[" + action.label() + "] " : "") + BatchReport.remark(job))
        .strip();
  }

  /** Changes flow only downwards, so this says where to go for a job whose home is not below. */
  private Reply refuseElsewhere(Invocation invocation, String verb) {
    String jobId = invocation.argument("a JobID from getbatch");
    String home =
        service
            .otherHome(jobId, invocation.caller())
            .orElseThrow(
                () -> new Refusal(ErrorCode.NOT_FOUND, "no node has a batch job " + jobId));
    throw new Refusal(
        ErrorCode.FORBIDDEN,
        "the home of job " + jobId + " is " + home + "; " + verb + " it there or at the root");
  }

  /** Cancels the jobs here that were sent with a user's personal key, and says how many. */
  public int cancelKeyHolders(Caller administrator, String user) {
    return jobs.cancelAll(
        administrator, job -> job.getProven() && job.getStatus().getUser().equals(user));
  }
}
