package coptcluster.run;

import coptcluster.model.run.Monitor;

/** Hears of a remote job, on the thread that waits for it. Each incumbent is a {@link Bundle}. */
public interface JobMonitor extends Monitor {
  JobMonitor NONE = new JobMonitor() {};

  /** Called again, with a new id, for each further attempt. */
  default void started(String jobId) {}

  /** Whether {@link #incumbent} should be called; else a better solution counts as progress. */
  default boolean wantsIncumbents() {
    return false;
  }
}
