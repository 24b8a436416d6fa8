package coptcluster.server.batch;

import coptcluster.batch.BatchReport;
import coptcluster.model.Action;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Messages;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.run.BestSolution;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.history.Work;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.racing.Race;
import coptcluster.server.scheduling.Who;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The steps of a batch job's life, as changes to its record. Policy alone: there is no I/O here.
 */
final class JobRecords {
  static final int MAX_CRASHES = 3;

  /** What a job is expected to hold its token beyond its time limit, for loading and checking. */
  private static final double OVERHEAD_SECONDS = 10;

  private JobRecords() {}

  static StoredJob submitted(String jobId, Caller owner, Wire.Submit submit, long now) {
    return StoredJob.newBuilder()
        .setStatus(
            Wire.BatchJob.newBuilder()
                .setJobId(jobId)
                .setName(submit.getName())
                .setSweep(submit.getSweep())
                .setUser(owner.user())
                .setAction(submit.getOrder().getAction())
                .setState(Wire.BatchState.BATCH_STATE_QUEUED)
                .setParameters(submit.getOrder().getParameters())
                .setSubmittedMillis(now))
        .setWishes(request(submit))
        .setOrder(submit.getOrder().toBuilder().setCheckSolution(true))
        .setMachine(owner.machine())
        .setAddress(owner.who().address())
        .setProven(owner.proven())
        .setFingerprint(owner.provenFingerprint().orElse(Owner.NO_SECRET))
        .setQueuedMillis(now)
        .build();
  }

  /**
   * A batch job outlives any allocation or LSF job, and its time limit lets it fill gaps in the
   * schedule.
   */
  static Wire.OpenSession request(Wire.Submit submit) {
    Wire.OpenSession.Builder request =
        submit.getWishes().toBuilder()
            .clearTicket()
            .clearAvoid()
            .clearAllocationSecret()
            .clearLsfJob()
            .clearAllocateTokens()
            .clearSpare()
            .clearDisplaced();
    Parameters parameters = Messages.fromWire(submit.getOrder().getParameters());
    OptionalDouble limit =
        tunes(submit.getOrder())
            ? parameters.get(Parameters.TUNE_TIME_LIMIT.name()).stream()
                .filter(time -> time > 0)
                .findAny()
            : parameters.get(Parameters.TIME_LIMIT);
    if (request.getHoldMillis() == 0 && limit.isPresent()) {
      request.setHoldMillis(holdMillis(limit.getAsDouble()));
    }
    return request.build();
  }

  static long holdMillis(double solvingSeconds) {
    return (long) (1e3 * (solvingSeconds + OVERHEAD_SECONDS));
  }

  private static boolean tunes(Wire.JobOrder order) {
    return order.getAction() == Wire.JobAction.JOB_ACTION_TUNE;
  }

  /** Whether it is a race or a tuning run. */
  static boolean isCompound(StoredJob job) {
    return tunes(job.getOrder())
        || Race.isAskedFor(Messages.fromWire(job.getOrder(), Bundle.EMPTY, null));
  }

  static StoredJob showing(StoredJob job, CompoundState state) {
    StoredJob changed = job.toBuilder().setCompound(state).build();
    return state.hasTuning()
        ? with(changed, job.getStatus().toBuilder().setTuning(state.getTuning()))
        : changed;
  }

  /** It has been stopped for a reservation, which must not happen to it again. */
  static StoredJob displaced(StoredJob job) {
    return job.toBuilder().setWishes(job.getWishes().toBuilder().setDisplaced(true)).build();
  }

  static StoredJob submittedAt(StoredJob job, long now) {
    return with(
        job.toBuilder().setQueuedMillis(now).build(),
        job.getStatus().toBuilder().setSubmittedMillis(now));
  }

  static Who owner(StoredJob job) {
    return new Who(job.getAddress(), job.getStatus().getUser(), job.getMachine(), job.getProven());
  }

  static Owner ownership(StoredJob job) {
    return new Owner(job.getStatus().getUser(), job.getProven(), job.getFingerprint());
  }

  static StoredJob started(StoredJob job, Wire.SessionOpened session, long now) {
    Wire.BatchJob status = job.getStatus();
    return with(
        job,
        status.toBuilder()
            .setState(Wire.BatchState.BATCH_STATE_RUNNING)
            .setAttempts(status.getAttempts() + 1)
            .setStartedMillis(status.getStartedMillis() == 0 ? now : status.getStartedMillis())
            .setNode(session.getNode())
            .setEngine(session.getEngine())
            .setEngineVersion(session.getEngineVersion()));
  }

  /** The order for the next attempt, which gets only the time that is left. */
  static Wire.JobOrder nextOrder(StoredJob job) {
    Wire.JobOrder.Builder order = job.getOrder().toBuilder().setFailedOver(job.getCrashes() > 0);
    // The TimeLimit of a tuning run is that of each trial.
    if (job.getSpentSeconds() == 0 || tunes(job.getOrder())) {
      return order.build();
    }
    Parameters parameters = Messages.fromWire(job.getOrder().getParameters());
    return order
        .setParameters(Messages.toWire(parameters.afterSpending(job.getSpentSeconds())))
        .build();
  }

  /** An attempt's figures, with the time of the attempts before it. */
  static Wire.Figures overall(StoredJob job, Wire.Figures figures) {
    return figures.toBuilder().setSeconds(job.getSpentSeconds() + figures.getSeconds()).build();
  }

  /** What describes a solution that is not the job's result. */
  static Wire.JobSummary interim(Wire.Figures figures, String engine) {
    return Wire.JobSummary.newBuilder()
        .setStatus(SolveStatus.UNFINISHED.code())
        .setFigures(figures)
        .setEngine(engine)
        .build();
  }

  static StoredJob withBest(StoredJob job, Wire.JobSummary best) {
    return with(job, job.getStatus().toBuilder().setSummary(best));
  }

  /** The figures of the stored solution, whose objective is NaN if there is none. */
  private static Progress best(StoredJob job) {
    if (!BatchReport.hasSolution(job.getStatus())) {
      return new Progress(0, Double.NaN, Double.NaN);
    }
    Progress best = Messages.fromWire(job.getStatus().getSummary().getFigures());
    // Release 0.1.0 neither stored nor sent a direction, but a known bound lies on the better side.
    return best.direction() != Direction.UNKNOWN
        ? best
        : best.withDirection(Direction.of((int) Math.signum(best.objective() - best.bound())));
  }

  /** Whether a solution with these figures is to take the place of the stored one. */
  static boolean isBetter(StoredJob job, Wire.Figures figures) {
    return BestSolution.replaces(Messages.fromWire(figures), best(job));
  }

  /**
   * What describes the result, if that is to be the solution in this record and not the attempt's
   * own.
   */
  static Optional<Wire.JobSummary> bestInsteadOf(StoredJob job, Wire.JobSummary result) {
    return BestSolution.insteadOf(
            Messages.fromWire(result), best(job), job.getStatus().getSummary().getEngine())
        .map(
            summary ->
                Messages.toWire(summary)
                    .setStoppedBy(result.getStoppedBy())
                    .setStopKind(result.getStopKind())
                    .build());
  }

  static StoredJob ended(StoredJob job, Wire.JobSummary result, long now) {
    Wire.JobSummary.Builder summary =
        result.toBuilder().setFigures(overall(job, result.getFigures()));
    if (result.getStatus() == SolveStatus.INTERRUPTED.code() && !job.getCancelledBy().isEmpty()) {
      summary.setStoppedBy(job.getCancelledBy()).setStopKind(job.getCancelledKind());
    }
    return endWith(job, summary, now);
  }

  /** The first to cancel a job is the one who stays on record. */
  static StoredJob cancelling(StoredJob job, StopReason reason) {
    return job.getCancelledBy().isEmpty()
        ? job.toBuilder()
            .setCancelledBy(reason.text())
            .setCancelledKind(StopReasons.toWire(reason.kind()))
            .build()
        : job;
  }

  private static StoredJob endWith(StoredJob job, Wire.JobSummary.Builder summary, long now) {
    Wire.BatchJob.Builder status =
        job.getStatus().toBuilder().setState(Wire.BatchState.BATCH_STATE_ENDED).setSummary(summary);
    if (!summary.getEngine().isEmpty()) {
      EngineVersion engine = EngineVersion.parse(summary.getEngine());
      status.setEngine(engine.name()).setEngineVersion(engine.version());
    }
    return end(job, status, now);
  }

  static StoredJob failed(StoredJob job, Refusal cause, long now) {
    return end(
        job,
        job.getStatus().toBuilder()
            .setState(Wire.BatchState.BATCH_STATE_FAILED)
            .setFailure(Messages.toWire(cause)),
        now);
  }

  private static StoredJob end(StoredJob job, Wire.BatchJob.Builder status, long now) {
    return with(job, status.setEndedMillis(now));
  }

  /** Ends a job that no engine has at present, with the best solution that it ever had. */
  static StoredJob cancelled(StoredJob job, long now) {
    Wire.Figures figures =
        job.getStatus().hasSummary()
            ? job.getStatus().getSummary().getFigures()
            : Messages.toWire(new Progress(0, Double.NaN, Double.NaN));
    Wire.JobSummary.Builder summary =
        Wire.JobSummary.newBuilder()
            .setStatus(SolveStatus.INTERRUPTED.code())
            .setFigures(figures.toBuilder().setSeconds(job.getSpentSeconds()))
            .setStoppedBy(job.getCancelledBy())
            .setStopKind(job.getCancelledKind())
            .setEngine(job.getStatus().getSummary().getEngine());
    return endWith(job, summary, now);
  }

  /**
   * After an attempt with no result: the job waits again, unless it was cancelled or has had
   * enough.
   */
  static StoredJob lost(StoredJob job, double seconds, boolean crashed, String cause, long now) {
    StoredJob counted =
        spent(job, seconds).toBuilder().setCrashes(job.getCrashes() + (crashed ? 1 : 0)).build();
    if (!job.getCancelledBy().isEmpty()) {
      return cancelled(counted, now);
    } else if (counted.getCrashes() >= MAX_CRASHES) {
      return failed(
          counted,
          new Refusal(
              ErrorCode.ENGINE_CRASHED,
              "the job was given up after " + MAX_CRASHES + " crashes; the last: " + cause),
          now);
    }
    return with(
        counted, counted.getStatus().toBuilder().setState(Wire.BatchState.BATCH_STATE_QUEUED));
  }

  static boolean hasOneCrashLeft(StoredJob job) {
    return job.getCrashes() == MAX_CRASHES - 1;
  }

  static StoredJob spent(StoredJob job, double seconds) {
    return job.toBuilder().setSpentSeconds(job.getSpentSeconds() + seconds).build();
  }

  /** How long the current attempt had run when it found its last stored solution. */
  static double secondsToLastSolution(StoredJob job) {
    return Math.max(
        0, job.getStatus().getSummary().getFigures().getSeconds() - job.getSpentSeconds());
  }

  /** A fresh start for a job that has ended, except that its best solution stays. */
  static StoredJob rerun(StoredJob job, long now) {
    Wire.BatchJob.Builder status =
        job.getStatus().toBuilder()
            .setState(Wire.BatchState.BATCH_STATE_QUEUED)
            .clearStartedMillis()
            .clearEndedMillis()
            .clearFailure();
    if (BatchReport.hasSolution(job.getStatus())) {
      status.setSummary(
          interim(
              status.getSummary().getFigures().toBuilder().clearSeconds().build(),
              status.getSummary().getEngine()));
    } else {
      status.clearSummary();
    }
    return job.toBuilder()
        .setStatus(status)
        .setQueuedMillis(now)
        .setReruns(job.getReruns() + 1)
        .clearCrashes()
        .clearSpentSeconds()
        .clearCancelledBy()
        .clearCancelledKind()
        .build();
  }

  static HistoryEntry historyEntry(StoredJob job) {
    Wire.BatchJob status = job.getStatus();
    boolean started = status.getStartedMillis() != 0;
    Summary summary = Messages.fromWire(status.getSummary());
    Action action = Messages.fromWire(job.getOrder(), Bundle.EMPTY, null).action();
    return new HistoryEntry(
        status.getJobId(),
        HistoryEntry.BATCH,
        owner(job),
        job.getFingerprint(),
        status.getNode(),
        BatchReport.engine(status).orElse(""),
        Instant.ofEpochMilli(status.getEndedMillis()),
        Math.max(
                0,
                (started ? status.getStartedMillis() : status.getEndedMillis())
                    - job.getQueuedMillis())
            / 1e3,
        Double.isNaN(summary.figures().seconds())
            ? job.getSpentSeconds()
            : Math.max(job.getSpentSeconds(), summary.figures().seconds()),
        summary.attributes().getOrDefault(MemoryUse.PEAK_ATTRIBUTE, Double.NaN),
        BatchReport.status(status),
        status.hasFailure() ? status.getFailure().getMessage() : status.getSummary().getStoppedBy(),
        status.getAttempts(),
        summary.checked(),
        status.hasSummary()
            ? Work.of(status.getName(), action, summary.figures())
            : Work.withoutResult(status.getName(), action));
  }

  private static StoredJob with(StoredJob job, Wire.BatchJob.Builder status) {
    return job.toBuilder().setStatus(status).build();
  }
}
