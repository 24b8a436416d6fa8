package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchAction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.Downloadable;
import coptcluster.server.batch.JobsWire.Followed;
import coptcluster.server.batch.JobsWire.JobAnswer;
import coptcluster.server.batch.JobsWire.JobQuestion;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Database;
import java.util.List;

/**
 * Answers questions about the jobs whose home this node is, whether it asks or a node above does.
 */
final class HomeAnswers {
  private static final int MAX_POINTS = 10_000;

  private final BatchJobs jobs;
  private final JobResults results;
  private final DerivedJobs derived;
  private final JobFiles files;
  private final Downloads downloads;

  HomeAnswers(BatchJobs jobs, BatchContext context) {
    this.jobs = jobs;
    results = new JobResults(jobs);
    derived = new DerivedJobs(jobs);
    files = new JobFiles(jobs, context);
    downloads = new Downloads(context.blocking());
  }

  /** A refusal is part of the answer. */
  JobAnswer answer(Caller caller, JobQuestion question) {
    try {
      return answerOrRefuse(caller, question.getJobId(), question).build();
    } catch (Refusal refusal) {
      return JobAnswer.newBuilder().setFailure(Messages.toWire(refusal)).build();
    }
  }

  private JobAnswer.Builder answerOrRefuse(Caller caller, String id, JobQuestion question) {
    JobAnswer.Builder answer = JobAnswer.newBuilder();
    return switch (question.getKindCase()) {
      case VERB -> answer.setView(carryOut(caller, id, question.getVerb()));
      case LOG_OFFSET -> answer.setData(jobs.log(caller, id, question.getLogOffset()));
      case NEWS -> news(caller, id, question.getNews());
      case VALUES -> results.values(caller, id, question.getValues());
      case EXPLANATION -> results.explanation(caller, id, question.getExplanation());
      case COPY -> answer.setSubmitted(derived.copy(caller, id, question.getCopy()));
      case EXPLAIN ->
          answer.setSubmitted(derived.explain(caller, id, BatchAction.of(question.getExplain())));
      case OPEN_FILE -> answer.setTicket(openFile(caller, id, question.getOpenFile()));
      case READ_FILE -> downloads.read(id, question.getReadFile());
      case CLOSE_FILE -> {
        downloads.close(question.getCloseFile());
        yield answer;
      }
      case KIND_NOT_SET -> throw unknown();
    };
  }

  private static Refusal unknown() {
    return new Refusal(
        ErrorCode.UNSUPPORTED, "the job's home does not know the request; upgrade it");
  }

  private JobView carryOut(Caller caller, String id, Wire.JobVerb verb) {
    JobView before = view(caller, jobs.find(caller, id));
    switch (verb) {
      case JOB_VERB_STATUS -> {
        return before;
      }
      case JOB_VERB_DELETE -> {
        Database.await(jobs.delete(caller, BatchJobs.requireOver(before.getJob())));
        return before;
      }
      case JOB_VERB_CANCEL -> Database.await(jobs.cancel(caller, id));
      case JOB_VERB_RERUN -> Database.await(jobs.rerun(caller, id));
      default -> throw unknown();
    }
    return view(caller, jobs.find(caller, id));
  }

  private JobView view(Caller caller, StoredJob job) {
    String id = job.getStatus().getJobId();
    JobView.Builder view = jobs.view(caller, job).toBuilder();
    if (job.getCompound().hasRace()) {
      view.setRace(job.getCompound().getRace());
    }
    job.getOrder().getFilesList().forEach(file -> view.addModelFiles(file.getName()));
    return view.setIisJob(derived.explaining(caller, id, BatchAction.IIS))
        .setRelaxJob(derived.explaining(caller, id, BatchAction.RELAX))
        .build();
  }

  private JobAnswer.Builder news(Caller caller, String id, Followed had) {
    // The status is read first, so that the lines that come with the job's end are not missed.
    StoredJob job = jobs.find(caller, id);
    JobView view = view(caller, job);
    Followed from = had.getReruns() == job.getReruns() ? had : Followed.getDefaultInstance();
    JobLog log = jobs.store().log(id);
    ByteString text = jobs.store().readLog(job, from.getLogBytes());
    List<Progress> points =
        log.points((long) job.getEarlierPoints() + from.getPoints(), MAX_POINTS);
    return JobAnswer.newBuilder()
        .setView(view)
        .setData(wholeLines(text))
        .addAllPoints(points.stream().map(Messages::toWire).toList())
        .setMore(text.size() == Protocol.CHUNK_BYTES || points.size() == MAX_POINTS);
  }

  /** So that no character is split between two answers. */
  private static ByteString wholeLines(ByteString text) {
    int end = text.size();
    while (end > 0 && text.byteAt(end - 1) != '\n') {
      end--;
    }
    return end == 0 ? text : text.substring(0, end);
  }

  private String openFile(Caller caller, String id, Downloadable what) {
    jobs.find(caller, id);
    return switch (what) {
      case DOWNLOADABLE_SOLUTION -> downloads.open(id, () -> files.solution(caller, id));
      case DOWNLOADABLE_MODEL -> downloads.open(id, () -> files.model(caller, id));
      case UNRECOGNIZED -> throw unknown();
    };
  }
}
