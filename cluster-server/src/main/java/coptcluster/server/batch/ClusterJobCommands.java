package coptcluster.server.batch;

import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.NamedArguments;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeCommands;
import coptcluster.server.tree.TreeQueries;
import java.util.Optional;

/**
 * Lets {@code getbatch}, {@code canceljob} and {@code deletejob} reach all homes below this node.
 */
final class ClusterJobCommands {
  /** Whose jobs to cancel. An empty sweep stands for all. */
  record Whose(String user, String sweep) {}

  record Cancelled(int jobs) {}

  private static final Query<Whose, Cancelled> CANCEL_ALL =
      new Query<>(
          "canceljobs", QueryCodec.recordQuestion(Whose.class), QueryCodec.record(Cancelled.class));

  private final ClusterJobs jobs;
  private final TreeQueries tree;

  ClusterJobCommands(ClusterJobs jobs, TreeQueries tree) {
    this.jobs = jobs;
    this.tree = tree;
  }

  void register(Commands commands) {
    tree.answerAbove(CANCEL_ALL, this::cancelAllHere);
    commands.extend("getbatch", TreeCommands.unlessAll(this::list));
    commands.extend("canceljob", elsewhere -> invocation -> cancel(invocation, elsewhere));
    commands.extend("deletejob", elsewhere -> invocation -> delete(invocation, elsewhere));
  }

  private Reply list(Invocation invocation) {
    ClusterJobs.Listed found = jobs.list(invocation.caller(), BatchCommands.search(invocation));
    Reply reply =
        BatchCommands.table(found.jobs().stream().map(JobView::getJob).toList())
            .fact("jobs", found.jobs().stream().map(JobFacts::inList).toList());
    return MissingNode.noteIn(reply, found.missing());
  }

  private Reply cancel(Invocation invocation, Commands.Handler elsewhere) {
    if (invocation.arguments().stream().anyMatch(argument -> argument.contains("="))) {
      return cancelAll(invocation);
    }
    String jobId = invocation.argument("a JobID from getbatch, or user=NAME");
    Optional<ClusterJob> job = jobs.locate(invocation.caller(), jobId);
    if (job.isEmpty()) {
      return elsewhere.run(invocation);
    }
    boolean over = BatchReport.isOver(job.get().found().getJob());
    job.get().carryOut(Wire.JobVerb.JOB_VERB_CANCEL);
    return Reply.headed(
            over
                ? "job " + jobId + " is over already"
                : "server cancelled job " + jobId + " (succeeded)")
        .fact("cancelled", !over)
        .fact("job", jobId);
  }

  private Reply delete(Invocation invocation, Commands.Handler elsewhere) {
    String jobId = invocation.argument("a JobID from getbatch");
    Optional<ClusterJob> job = jobs.locate(invocation.caller(), jobId);
    if (job.isEmpty()) {
      return elsewhere.run(invocation);
    }
    job.get().carryOut(Wire.JobVerb.JOB_VERB_DELETE);
    return Reply.headed("server deleted job " + jobId + " (succeeded)").fact("job", jobId);
  }

  private Reply cancelAll(Invocation invocation) {
    NamedArguments arguments = new NamedArguments(invocation, "user", "sweep");
    Whose whose = new Whose(arguments.text("user"), arguments.text("sweep"));
    if (whose.user.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID, "several users may have a sweep of that name; add user=");
    }
    Answers<Cancelled> homes = tree.gather(CANCEL_ALL, invocation.caller(), whose);
    int count = homes.values().stream().mapToInt(Cancelled::jobs).sum();
    Reply reply =
        Reply.headed(
            "server cancelled "
                + count
                + " jobs of "
                + Reply.word(whose.user)
                + (homes.missing().isEmpty() ? " (succeeded)" : ""));
    return MissingNode.noteIn(reply.fact("cancelledJobs", count), homes.missing());
  }

  private Cancelled cancelAllHere(Caller caller, Whose whose) {
    if (!caller.isAdministrator()) {
      throw new Refusal(ErrorCode.FORBIDDEN, "only an administrator may cancel a user's jobs");
    }
    return new Cancelled(
        jobs.here()
            .cancelAll(
                caller,
                job ->
                    job.getStatus().getUser().equals(whose.user)
                        && (whose.sweep.isEmpty()
                            || job.getStatus().getSweep().equals(whose.sweep))));
  }
}
