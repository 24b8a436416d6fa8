package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's job, and the latest that its callback has started. Each is kept while it runs, and
 * then until its client has the result. The session's lock guards it.
 */
final class JobSlot {
  private @Nullable Job job;
  private @Nullable Job inner;
  private boolean steered;
  private long lastRetryKey;

  /** The outer job comes first. */
  List<Job> jobs() {
    return Stream.of(job, inner).filter(Objects::nonNull).toList();
  }

  /** The outer one, if both run. */
  @Nullable Job running() {
    return job != null && job.isRunning() ? job : inner != null && inner.isRunning() ? inner : null;
  }

  /** A job that runs inside the callback of the {@link #running} one. */
  @Nullable Job runningInside() {
    return inner != null && inner.isRunning() && inner.outer().isPresent() ? inner : null;
  }

  /**
   * The result that is worth a place in the store. An inner job's is of no use without the outer.
   */
  @Nullable Job ended() {
    Job first = job != null ? job : inner;
    return first != null && !first.isRunning() ? first : null;
  }

  @Nullable Job find(long retryKey) {
    return job != null && job.retryKey() == retryKey
        ? job
        : inner != null && inner.retryKey() == retryKey ? inner : null;
  }

  boolean isEmpty() {
    return job == null && inner == null;
  }

  boolean isSolving() {
    return running() != null;
  }

  SessionTimeouts.Activity activity() {
    Job running = running();
    if (running == null) {
      return SessionTimeouts.Activity.IDLE;
    }
    return running.callbackWait().isPresent()
        ? SessionTimeouts.Activity.ASKING
        : SessionTimeouts.Activity.SOLVING;
  }

  /** Refuses a job that has run before, or that would run beside another. */
  void requireRoomFor(Wire.Solve solve) {
    long retryKey = solve.getRetryKey();
    Job busy = inner != null && inner.isRunning() ? inner : running();
    if (retryKey <= lastRetryKey) {
      throw new Refusal(
          ErrorCode.INVALID,
          "retry key " + retryKey + " is not new, and its job is no longer kept");
    } else if (solve.getWithinKey() != 0 && solve.getOrder().getCallbackContexts() != 0) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a solve inside a callback cannot have a callback that steers it; give its model another Envr");
    } else if (busy != null
        && !(steered && busy.equals(job) && busy.retryKey() == solve.getWithinKey())) {
      throw new Refusal(
          ErrorCode.INVALID,
          "a session runs one job at a time, and " + busy.id() + " has not ended");
    }
  }

  /** Makes the job that will run this task, and takes a hold on the task's payloads for it. */
  Job begin(
      long retryKey,
      boolean inCallback,
      Task task,
      SessionIdentity session,
      Duration waited,
      Spool spool) {
    task.model().retain();
    if (task.start() != null) {
      task.start().retain();
    }
    String id = session.lease().request().batchJob().orElse(session.id() + "-" + JobNumbers.next());
    Duration firstWait = lastRetryKey == 0 ? waited : Duration.ZERO;
    Job next = new Job(id, retryKey, session.lease(), session.caller(), firstWait, spool);
    next.setModelName(ModelName.of(task));
    if (!inCallback) {
      put(next);
      steered = task.isSteered();
    } else {
      next.setOuter(running());
      retire(inner);
      inner = next;
      lastRetryKey = next.retryKey();
    }
    return next;
  }

  void put(Job next) {
    clear();
    job = next;
    lastRetryKey = next.retryKey();
  }

  /** The client has the whole result of this job. */
  void confirm(long retryKey) {
    Job confirmed = find(retryKey);
    if (confirmed == null || confirmed.isRunning()) {
      return;
    }
    retire(confirmed);
    if (confirmed.equals(job)) {
      job = null;
    } else {
      inner = null;
    }
  }

  void clear() {
    retire(job);
    retire(inner);
    job = null;
    inner = null;
  }

  private static void retire(@Nullable Job ended) {
    if (ended != null) {
      ended.events().retire();
    }
  }
}
