package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchReport;
import coptcluster.engine.MappedBundles;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.Refusal;
import coptcluster.model.explanation.Conclusion;
import coptcluster.model.explanation.Culprit;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.NameReader;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.JobAnswer;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.batch.JobsWire.NameSearch;
import coptcluster.server.network.Caller;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.function.Predicate;

/** Reads what a job has found. Large arrays are mapped, so the heap does not grow with them. */
final class JobResults {
  /** Takes a job's arrays, which are valid only during the call. They are empty if it has none. */
  @FunctionalInterface
  interface ArrayReader {
    void read(Wire.BatchJob job, Bundle arrays);
  }

  private final BatchJobs jobs;

  JobResults(BatchJobs jobs) {
    this.jobs = jobs;
  }

  /** Shows the result or, before the end, the best solution so far, with the model's names. */
  void readSolution(Caller caller, String jobId, ArrayReader reader) {
    read(caller, jobId, BatchReport::hasSolution, reader);
  }

  void readExplanation(Caller caller, String jobId, ArrayReader reader) {
    read(
        caller,
        jobId,
        job -> BatchReport.conclusion(job).filter(Conclusion::isFound).isPresent(),
        reader);
  }

  private void read(
      Caller caller, String jobId, Predicate<Wire.BatchJob> hasArrays, ArrayReader reader) {
    PartRecords.requireWhole(jobs.find(caller, jobId));
    JobStore.Kept kept = jobs.store().open(jobId);
    Wire.BatchJob status = kept.job().getStatus();
    try (MappedBundles bundles = new MappedBundles()) {
      Bundle arrays =
          hasArrays.test(status) ? bundles.open(kept.solution().orElseThrow()) : Bundle.EMPTY;
      if (arrays.has(Section.VALUES) && kept.job().getOrder().getFileFormat().isEmpty()) {
        arrays =
            arrays.toBuilder()
                .put(Section.COLUMN_NAMES, bundles.open(kept.model()).get(Section.COLUMN_NAMES))
                .build();
      }
      reader.read(status, arrays);
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the server cannot read the job's result (" + Failures.describe(e) + "); try again",
          e);
    }
  }

  static void requireSolution(Wire.BatchJob job) {
    if (!BatchReport.hasSolution(job)) {
      String why =
          BatchReport.action(job).explains()
              ? "it explains its model, and does not solve it"
              : "its status is " + BatchReport.status(job);
      throw new Refusal(ErrorCode.NOT_FOUND, "job " + job.getJobId() + " has no solution; " + why);
    }
  }

  JobAnswer.Builder values(Caller caller, String jobId, NameSearch search) {
    NamePage<Wire.NamedValue> page = new NamePage<>(search);
    readSolution(
        caller,
        jobId,
        (job, solution) -> {
          requireSolution(job);
          DoubleBuffer values = solution.get(Section.VALUES);
          NameReader names = new NameReader(solution.get(Section.COLUMN_NAMES));
          for (int column = 0; column < values.limit(); column++) {
            String given = names.next();
            String name = given.isEmpty() ? Names.NONE.column(column) : given;
            double value = values.get(column);
            if (value != 0 || !search.getNonzero()) {
              page.offer(
                  name, () -> Wire.NamedValue.newBuilder().setName(name).setValue(value).build());
            }
          }
        });
    return JobAnswer.newBuilder().setTotal(page.total()).addAllValues(page.items());
  }

  JobAnswer.Builder explanation(Caller caller, String jobId, NameSearch search) {
    NamePage<Culprit> page = new NamePage<>(search);
    JobAnswer.Builder answer = JobAnswer.newBuilder();
    readExplanation(
        caller,
        jobId,
        (job, arrays) -> {
          BatchReport.requireConclusion(job);
          answer.setView(JobView.newBuilder().setJob(job));
          Culprit.unpack(arrays, culprit -> page.offer(culprit.name(), () -> culprit));
        });
    Bundle items = Culprit.pack(page.items());
    ByteBuffer bytes = ByteBuffer.allocate((int) items.size());
    items.read(0, bytes);
    return answer.setTotal(page.total()).setData(ByteString.copyFrom(bytes.flip()));
  }
}
