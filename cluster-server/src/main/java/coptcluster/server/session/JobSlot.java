package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Task;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A session's one job: the running one, or the last until its client has the result. The session's
 * lock guards it.
 */
final class JobSlot {
  private @Nullable Job job;
  private long lastRetryKey;

  @Nullable Job job() {
    return job;
  }

  @Nullable Job running() {
    return job != null && job.isRunning() ? job : null;
  }

  @Nullable Job ended() {
    return job != null && !job.isRunning() ? job : null;
  }

  @Nullable Job find(long retryKey) {
    return job != null && job.retryKey() == retryKey ? job : null;
  }

  boolean isEmpty() {
    return job == null;
  }

  boolean isSolving() {
    return running() != null;
  }

  /** Refuses a job that has run before, or that would run beside another. */
  void requireRoomFor(long retryKey) {
    if (retryKey <= lastRetryKey) {
      throw new Refusal(
          ErrorCode.INVALID,
          "retry key " + retryKey + " is not new, and its job is no longer kept");
    } else if (job != null && job.isRunning()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "a session runs one job at a time, and " + job.id() + " has not ended");
    }
  }

  /** Makes the job that will run this task, and takes a hold on the task's payloads for it. */
  Job begin(long retryKey, Task task, SessionIdentity session, Duration waited, Spool spool) {
    task.model().retain();
    if (task.start() != null) {
      task.start().retain();
    }
    String id = session.lease().request().batchJob().orElse(session.id() + "-" + JobNumbers.next());
    Duration firstWait = lastRetryKey == 0 ? waited : Duration.ZERO;
    Job next = new Job(id, retryKey, session.lease(), session.caller(), firstWait, spool);
    put(next);
    return next;
  }

  void put(Job next) {
    clear();
    job = next;
    lastRetryKey = next.retryKey();
  }

  /** The client has the whole result of this job. */
  void confirm(long retryKey) {
    if (find(retryKey) != null && !isSolving()) {
      clear();
    }
  }

  void clear() {
    if (job != null) {
      job.events().retire();
      job = null;
    }
  }
}
