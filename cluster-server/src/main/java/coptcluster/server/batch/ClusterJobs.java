package coptcluster.server.batch;

import coptcluster.batch.BatchIds;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.JobAnswer;
import coptcluster.server.batch.JobsWire.JobQuestion;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.command.Commands;
import coptcluster.server.logging.Audit;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The batch jobs whose home is this node or one below it. Calls block. */
public final class ClusterJobs {
  private static final Query<JobQuestion, JobAnswer> ASK =
      new Query<>(
          "askjob",
          QueryCodec.message(JobQuestion.parser()),
          QueryCodec.messageAnswer(JobAnswer.parser()));
  private static final Query<String, Boolean> HAS_JOB = Query.whether("hasjob");

  /** Jobs, newest first, and the homes whose jobs are left out. */
  public record Listed(List<JobView> jobs, boolean more, List<MissingNode> missing) {}

  private final BatchJobs here;
  private final TreeQueries tree;
  private final HomeAnswers answers;
  private final JobListing listing;

  public ClusterJobs(BatchJobs here, BatchContext context, TreeQueries tree) {
    this.here = here;
    this.tree = tree;
    answers = new HomeAnswers(here, context);
    listing = new JobListing(here, context.desk(), tree);
    tree.answerAbove(ASK, this::answerAbove);
    tree.answerAbove(HAS_JOB, (caller, jobId) -> here.isHome(jobId));
  }

  /** An administrator's change was audited where it was asked for, but belongs in this log too. */
  private JobAnswer answerAbove(Caller caller, JobQuestion question) {
    if (caller.isAdministrator() && question.getVerb() != Wire.JobVerb.JOB_VERB_STATUS) {
      String change = question.getVerb().name().replace("JOB_VERB_", "").toLowerCase(Locale.ROOT);
      Audit.change(
          caller.audited(),
          change + " " + Audit.quoted(question.getJobId()) + " from a node above");
    }
    return answers.answer(caller, question);
  }

  /** Call it once the commands have been given {@code --all}. */
  public void register(Commands commands) {
    new ClusterJobCommands(this, tree).register(commands);
  }

  /** Those whose home is this node. */
  public BatchJobs here() {
    return here;
  }

  /** A job that is closed to the caller gets the same refusal as none. */
  public ClusterJob find(Caller caller, String jobId) {
    return locate(caller, jobId)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.NOT_FOUND,
                    "job %s was not submitted at this node or at one that is below it now; ask the node that accepted it, or use 'copt_cmd status %s'"
                        .formatted(jobId, jobId)));
  }

  /** The same, but empty if the job's home is neither this node nor below it. */
  Optional<ClusterJob> locate(Caller caller, String jobId) {
    BatchIds.require(jobId);
    JobQuestion status =
        JobQuestion.newBuilder().setJobId(jobId).setVerb(Wire.JobVerb.JOB_VERB_STATUS).build();
    if (here.isHome(jobId)) {
      JobView view = ClusterJob.orThrow(answers.answer(caller, status)).getView();
      return Optional.of(
          new ClusterJob(
              view, question -> answers.answer(caller, question), () -> here.end(caller, jobId)));
    }
    String name = BatchIds.home(jobId);
    Optional<JobAnswer> named =
        here.isNamedIn(jobId)
            ? Optional.of(answers.answer(caller, status))
            : askBelow(name, caller, status);
    if (named.isPresent() && !named.get().hasFailure()) {
      return Optional.of(below(name, caller, named.get()));
    }
    // A copied DataFolder has jobs under another node's name, so the name may not settle it.
    for (Answers.Given<Boolean> node : tree.gather(HAS_JOB, caller, jobId).given()) {
      if (node.answer()) {
        return Optional.of(below(node.node(), caller, ask(node.node(), caller, status)));
      }
    }
    return named.map(refused -> below(name, caller, refused));
  }

  private ClusterJob below(String node, Caller caller, JobAnswer first) {
    return new ClusterJob(
        ClusterJob.orThrow(first).getView(), question -> ask(node, caller, question), null);
  }

  /** A home that has left the tree has not lost its jobs, so they do not count as gone. */
  private JobAnswer ask(String node, Caller caller, JobQuestion question) {
    return askBelow(node, caller, question)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.UNREACHABLE,
                    "the home of job " + question.getJobId() + " has left the cluster"));
  }

  /** Empty if there is no such node. */
  private Optional<JobAnswer> askBelow(String node, Caller caller, JobQuestion question) {
    try {
      return Optional.of(tree.askNode(node, ASK, caller, question));
    } catch (Refusal refusal) {
      if (refusal.code() == ErrorCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          "the home of job " + question.getJobId() + " is unreachable: " + refusal.getMessage(),
          refusal);
    }
  }

  /** One page of the caller's jobs or, for an administrator, of everybody's. */
  public Listed list(Caller caller, JobSearch search) {
    // After a job that has been deleted, an empty page would pass for the end of the list.
    return listing.list(
        caller,
        search,
        search.afterJobId().isEmpty()
            ? JobView.getDefaultInstance()
            : find(caller, search.afterJobId()).found());
  }
}
