package coptcluster.link;

import coptcluster.model.run.StopSignal;

/** All the time that a client's rules know of, so that a test can make it pass at once. */
public interface Clock {
  /** Milliseconds since some fixed moment. */
  long millis();

  /** Sleeps, unless or until the signal is raised. An interrupt of the thread raises it. */
  void pause(long millis, StopSignal cancel);

  /** Runs a task after a while, on a thread that it may block. */
  void later(long millis, Runnable task);
}
