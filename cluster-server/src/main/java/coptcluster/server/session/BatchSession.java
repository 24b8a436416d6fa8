package coptcluster.server.session;

import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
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

  /** Frees the token. Repeating it is harmless. */
  void leave();
}
