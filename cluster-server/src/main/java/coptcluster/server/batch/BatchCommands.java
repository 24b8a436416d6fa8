package coptcluster.server.batch;

import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  public void register(Commands commands) {
    commands.register("getbatch", this::list);
    commands.register("canceljob", this::cancel);
    commands.register("deletejob", this::delete);
  }

  private Reply list(Invocation invocation) {
    NamedArguments arguments =
        new NamedArguments(invocation, "user", "sweep", "state", "search", "after", "limit");
    Wire.BatchState state =
        STATES.get(arguments.choice("state", STATES.keySet().stream().sorted().toList()));
    List<Wire.BatchJob> found =
        jobs.list(
            invocation.caller(),
            new JobSearch(
                arguments.text("user"),
                arguments.text("sweep"),
                arguments.text("search"),
                state == null ? Set.of() : Set.of(state),
                arguments.text("after"),
                arguments.count("limit", 50, JobSearch.MAX_PAGE)));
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
              BatchReport.remark(job)));
    }
    return Reply.headed("batch jobs")
        .table(rows)
        .fact("jobs", found.stream().map(BatchReport::fields).toList());
  }

  private Reply cancel(Invocation invocation) {
    if (invocation.arguments().stream().anyMatch(argument -> argument.contains("="))) {
      return cancelAll(invocation);
    }
    String jobId = invocation.argument("a JobID from getbatch, or user=NAME");
    boolean over = BatchReport.isOver(findAtHome(invocation.caller(), jobId, "cancel"));
    Database.await(jobs.cancel(invocation.caller(), jobId));
    return Reply.headed(
            over
                ? "job " + jobId + " is over already"
                : "server cancelled job " + jobId + " (succeeded)")
        .fact("cancelled", !over)
        .fact("job", jobId);
  }

  private Reply delete(Invocation invocation) {
    String jobId = invocation.argument("a JobID from getbatch");
    Wire.BatchJob job = findAtHome(invocation.caller(), jobId, "delete");
    Database.await(jobs.delete(invocation.caller(), BatchJobs.requireOver(job)));
    return Reply.headed("server deleted job " + jobId + " (succeeded)").fact("job", jobId);
  }

  private Wire.BatchJob findAtHome(Caller caller, String jobId, String verb) {
    BatchIds.require(jobId);
    Optional<String> elsewhere = service.otherHome(jobId, caller);
    if (elsewhere.isPresent()) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "the home of job " + jobId + " is " + elsewhere.get() + "; " + verb + " it there");
    }
    return jobs.status(caller, jobId);
  }

  private Reply cancelAll(Invocation invocation) {
    NamedArguments arguments = new NamedArguments(invocation, "user", "sweep");
    String user = arguments.text("user");
    String sweep = arguments.text("sweep");
    if (user.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID, "several users may have a sweep of that name; add user=");
    }
    int count =
        jobs.cancelAll(
            invocation.caller(),
            job ->
                job.getStatus().getUser().equals(user)
                    && (sweep.isEmpty() || job.getStatus().getSweep().equals(sweep)));
    return Reply.headed(
            "server cancelled " + count + " jobs of " + Reply.word(user) + " (succeeded)")
        .fact("cancelledJobs", count);
  }

  /** Cancels the jobs here that were sent with a user's personal key, and says how many. */
  public int cancelKeyHolders(Caller administrator, String user) {
    return jobs.cancelAll(
        administrator, job -> job.getProven() && job.getStatus().getUser().equals(user));
  }
}
