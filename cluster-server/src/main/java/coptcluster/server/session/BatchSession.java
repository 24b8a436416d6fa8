package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.run.AttemptEnd;
import coptcluster.run.JobSink;

/** The session of one attempt at a batch job, as its home uses it, on whichever node it is. */
public interface BatchSession {
  Wire.SessionOpened opened();

  /** Runs the job to its end. All its events have reached the sink when this returns. */
  AttemptEnd run(Task task, JobSink sink, StopSignal stop);

  /** How long the job ran. */
  double seconds();

  /** The job is not one of those that end at once, so its events must not wait for its end. */
  default void follow() {}

  /** Makes a spare token one that is not given up to others. It may come from any thread. */
  default void keepToken() {}

  /**
   * How an attempt ends whose job the session has refused. If it had been displaced by then, that
   * is as if the job had been stopped at once.
   */
  static AttemptEnd refused(Refusal refusal) {
    if (refusal.code() != ErrorCode.NO_TOKEN) {
      return new AttemptEnd.Failed(refusal);
    }
    Wire.JobSummary.Builder summary =
        Messages.toWire(
            Summary.of(SolveStatus.INTERRUPTED, new Progress(0, Double.NaN, Double.NaN)));
    StopReasons.set(
        summary, new StopReason(StopReason.Kind.DISPLACED, String.valueOf(refusal.getMessage())));
    return new AttemptEnd.Result(summary.build(), Bundle.EMPTY);
  }

  /** Frees the token. Repeating it is harmless. */
  void leave();
}
