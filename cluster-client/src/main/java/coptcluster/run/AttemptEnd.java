package coptcluster.run;

import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Wire;

/** How an {@link Attempt} ended. */
public sealed interface AttemptEnd {
  /** The job's result. The receiver closes the arrays. */
  record Result(Wire.JobSummary summary, Payload arrays) implements AttemptEnd {}

  /** The job was refused, or it failed. */
  record Failed(Refusal cause) implements AttemptEnd {}

  /** It was asked to stop before the job began, or while no link would last. */
  record Stopped() implements AttemptEnd {}

  /** There is no link to its session any more, and none to another. */
  record Lost(Refusal cause) implements AttemptEnd {}

  /** Its session was lost, and a new one has taken the place. */
  record Replaced() implements AttemptEnd {}
}
