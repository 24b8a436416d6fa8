package coptcluster.batch;

import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.explanation.Conclusion;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.EngineVersion;
import coptcluster.protocol.Messages;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.run.JobResult;
import coptcluster.solving.JobReport;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a batch job's status means, in the same words wherever it is shown. */
public final class BatchReport {
  /** The status of a job that was to explain a model, and found nothing to explain. */
  public static final String FEASIBLE = "FEASIBLE";

  private BatchReport() {}

  public static boolean isOver(Wire.BatchJob job) {
    return job.getState() == Wire.BatchState.BATCH_STATE_ENDED
        || job.getState() == Wire.BatchState.BATCH_STATE_FAILED;
  }

  /** Whether it failed, or a person, a memory limit or the cluster stopped it. */
  public static boolean fellShort(Wire.BatchJob job) {
    return job.hasFailure() || (isOver(job) && !job.getSummary().getStoppedBy().isEmpty());
  }

  public static boolean hasSolution(Wire.BatchJob job) {
    return job.hasSummary() && !Double.isNaN(job.getSummary().getFigures().getObjective());
  }

  public static BatchAction action(Wire.BatchJob job) {
    return BatchAction.of(job.getAction());
  }

  /** What a job that explains its model has come to; empty for a solve, and unless it has ended. */
  public static Optional<Conclusion> conclusion(Wire.BatchJob job) {
    return action(job).explains() && job.getState() == Wire.BatchState.BATCH_STATE_ENDED
        ? Optional.of(Conclusion.of(Messages.fromWire(job.getSummary())))
        : Optional.empty();
  }

  /** The same, or else a refusal. */
  public static Conclusion requireConclusion(Wire.BatchJob job) {
    return conclusion(job).orElseThrow(() -> new Refusal(ErrorCode.NOT_FOUND, noConclusion(job)));
  }

  /** Says why a job has no conclusion. */
  public static String noConclusion(Wire.BatchJob job) {
    String why =
        switch (action(job)) {
          case SOLVE -> "it is a solve";
          case TUNE -> "it is a tuning run";
          case IIS, RELAX -> "its status is " + status(job);
        };
    return "job " + job.getJobId() + " has no explanation; " + why;
  }

  /** QUEUED, RUNNING, FAILED, a solver's status, or FEASIBLE if there was nothing to explain. */
  public static String status(Wire.BatchJob job) {
    return switch (job.getState()) {
      case BATCH_STATE_RUNNING -> "RUNNING";
      case BATCH_STATE_FAILED -> "FAILED";
      case BATCH_STATE_ENDED ->
          conclusion(job).filter(came -> came.kind() == Conclusion.Kind.FEASIBLE).isPresent()
              ? FEASIBLE
              : SolveStatus.of(job.getSummary().getStatus()).name();
      case BATCH_STATE_QUEUED, BATCH_STATE_UNSPECIFIED, UNRECOGNIZED -> "QUEUED";
    };
  }

  /** Its engine, as in {@code highs:1.12.0}; empty if it has never started. */
  public static Optional<String> engine(Wire.BatchJob job) {
    return job.getEngine().isEmpty()
        ? Optional.empty()
        : Optional.of(new EngineVersion(job.getEngine(), job.getEngineVersion()).toString());
  }

  /** Why it waits, why it failed or who stopped it, on one line; or nothing. */
  public static String remark(Wire.BatchJob job) {
    String stoppedBy = job.getSummary().getStoppedBy();
    if (job.hasQueued()) {
      int place = job.getQueued().getPlace();
      return (place == 0 ? "" : "place " + place + ": ")
          + job.getQueued().getReason().replace("\n", "; ");
    } else if (job.hasFailure()) {
      return job.getFailure().getMessage().replace("\n", "; ");
    }
    return stoppedBy.isEmpty() ? "" : "stopped by " + stoppedBy;
  }

  /** The job as a solve's result. Before its end, that has the best solution so far. */
  public static JobResult result(Wire.BatchJob job, Bundle arrays) {
    double objective = hasSolution(job) ? job.getSummary().getFigures().getObjective() : Double.NaN;
    Summary summary =
        job.hasSummary() && !job.hasProgress()
            ? Messages.fromWire(job.getSummary())
            : Summary.of(
                SolveStatus.UNFINISHED,
                job.hasProgress()
                    ? new Progress(
                        job.getProgress().getSeconds(), objective, job.getProgress().getBound())
                    : new Progress(Double.NaN, Double.NaN, Double.NaN));
    return new JobResult(
        job.getJobId(),
        job.getNode(),
        new EngineVersion(job.getEngine(), job.getEngineVersion()),
        summary,
        arrays,
        StopReasons.of(job.getSummary()).orElse(null),
        job.getAttempts());
  }

  /** The result object that programs read: a solve's fields, then a batch job's own. */
  public static Map<String, @Nullable Object> fields(Wire.BatchJob job) {
    Map<String, @Nullable Object> fields = JobReport.fields(result(job, Bundle.EMPTY));
    fields.put("node", orNull(job.getNode()));
    fields.put("engine", orNull(job.getEngine()));
    fields.put("engineVersion", orNull(job.getEngineVersion()));
    fields.put("status", status(job));
    fields.put("name", job.getName());
    fields.put("sweep", orNull(job.getSweep()));
    fields.put("user", job.getUser());
    fields.put("parameters", Messages.fromWire(job.getParameters()).asMap());
    fields.put("submitted", time(job.getSubmittedMillis()));
    fields.put("started", time(job.getStartedMillis()));
    fields.put("ended", time(job.getEndedMillis()));
    fields.put("place", job.getQueued().getPlace() == 0 ? null : job.getQueued().getPlace());
    fields.put("reason", orNull(job.getQueued().getReason()));
    fields.put("error", orNull(job.getFailure().getMessage()));
    fields.put("errorCode", job.hasFailure() ? job.getFailure().getCode() : null);
    fields.put("action", action(job).label());
    fields.put("outcome", conclusion(job).map(came -> came.kind().label()).orElse(null));
    fields.put("tuning", job.hasTuning() ? TuningFields.of(job.getTuning()) : null);
    return fields;
  }

  private static @Nullable String time(long millis) {
    return millis == 0 ? null : Instant.ofEpochMilli(millis).toString();
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
