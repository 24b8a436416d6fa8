package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Wire;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.store.Content;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs batch jobs that have been placed, and judges how each attempt ended. */
final class Attempts implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(15);

  /** Where a job goes when an attempt has brought no result. */
  interface Queue {
    void enqueue(LiveJob job);

    void enqueueElsewhere(LiveJob job, String node, String cause);
  }

  private final BatchContext context;
  private final JobStore store;
  private final Outcomes outcomes;
  private final Queue queue;
  private final NodeLines lines;
  private final Map<StopSignal, CompletableFuture<Boolean>> attempts = new ConcurrentHashMap<>();
  private volatile boolean closing;

  Attempts(BatchContext context, JobStore store, Outcomes outcomes, Queue queue) {
    this.context = context;
    this.store = store;
    this.outcomes = outcomes;
    this.queue = queue;
    this.lines = new NodeLines(context);
  }

  boolean isClosing() {
    return closing;
  }

  /** Blocks until the job has ended or waits again. */
  void run(LiveJob job, Effect.Redirected placed) {
    StopSignal stop = new StopSignal();
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    attempts.put(stop, over);
    try {
      if (!closing) {
        attempt(job, placed, stop);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("internal error in batch job {}: {}", job.id(), e.toString(), e);
      outcomes.fail(
          job,
          0,
          new Refusal(
              ErrorCode.INTERNAL, "internal error in job " + job.id() + "; see the server's log"));
    } finally {
      attempts.remove(stop);
      over.complete(true);
    }
  }

  private void attempt(LiveJob job, Effect.Redirected placed, StopSignal stop) {
    BatchSession session;
    try {
      session = BatchSession.claim(lines, placed.address(), placed.ticket(), context.blocking());
    } catch (IOException | Refusal e) {
      passOver(job, placed.address(), e);
      return;
    }
    BatchAttempt attempt = new BatchAttempt(job, store, context.spool());
    BatchAttempt.Result result;
    try (session) {
      if (!begin(job, session.opened(), stop)) {
        return;
      }
      result = attempt.run(session, stop);
    } catch (IOException e) {
      outcomes.lose(
          job,
          attempt.seconds(),
          !closing,
          "lost " + placed.address() + " (" + Failures.describe(e) + ")");
      queue.enqueue(job);
      return;
    } catch (Refusal refusal) {
      recoverFrom(refusal, job, placed.address(), attempt.seconds());
      return;
    }
    try (Payload arrays = result.arrays()) {
      conclude(job, attempt, result.summary(), arrays, stop);
    } catch (Refusal refusal) {
      recoverFrom(refusal, job, placed.address(), attempt.seconds());
    }
  }

  private void passOver(LiveJob job, String node, Exception fault) {
    if (fault instanceof Refusal refusal && refusal.code() == ErrorCode.BAD_TICKET) {
      queue.enqueue(job);
      return;
    }
    String cause =
        fault instanceof IOException failed
            ? Failures.describe(failed)
            : String.valueOf(fault.getMessage());
    LOG.warn("batch job {} cannot use node {}: {}", job.id(), node, cause.replace("\n", "; "));
    queue.enqueueElsewhere(job, node, cause);
  }

  /** False if the job was cancelled while its token was on the way. */
  private boolean begin(LiveJob job, Wire.SessionOpened session, StopSignal stop) {
    synchronized (job) {
      if (!job.ending) {
        job.attempt = stop;
        job.hindrance = "";
        job.record = JobRecords.started(job.record, session, System.currentTimeMillis());
        // Not waited for, with a token idle: a crash before it is on disk only goes uncounted.
        var unused = store.save(job.record);
      }
      return !job.ending;
    }
  }

  private void conclude(
      LiveJob job, BatchAttempt attempt, Wire.JobSummary summary, Payload arrays, StopSignal stop) {
    Optional<String> disruption = disruption(summary, stop);
    if (disruption.isPresent()) {
      attempt.keepIfBetter(summary.getFigures(), summary.getEngine(), arrays);
      outcomes.lose(job, attempt.seconds(), false, disruption.get());
      queue.enqueue(job);
      return;
    }
    Content solution = JobRecords.fallsShort(job.record, summary) ? null : Content.of(arrays);
    synchronized (job) {
      outcomes.finish(
          job, JobRecords.ended(job.record, summary, System.currentTimeMillis()), solution);
    }
  }

  /** What stopped a solve that nobody meant to end, so that its result is not the job's. */
  private static Optional<String> disruption(Wire.JobSummary summary, StopSignal stop) {
    if (stop.reason().equals(Optional.of(StopReason.SHUTDOWN))
        && summary.getStatus() == SolveStatus.INTERRUPTED.code()) {
      return Optional.of("its home was shut down");
    } else if (summary.getStoppedBy().equals("OrphanLimit")) {
      return Optional.of("its node lost touch with its home");
    }
    return summary.getNodeLeaving() ? Optional.of("its node was shut down") : Optional.empty();
  }

  private void recoverFrom(Refusal refusal, LiveJob job, String node, double seconds) {
    switch (refusal.code()) {
      case ENGINE_CRASHED, SESSION_ENDED, PROTOCOL -> {
        outcomes.lose(job, seconds, !closing, refusal.getMessage());
        if (JobRecords.hasOneCrashLeft(job.record)) {
          // The fault may be the node's, which would then always have a token free.
          queue.enqueueElsewhere(job, node, refusal.getMessage());
        } else {
          queue.enqueue(job);
        }
      }
      case STORAGE, SHUTTING_DOWN, ENGINE_UNAVAILABLE -> {
        // Not the job's fault, so work that could not be kept costs none of its TimeLimit.
        outcomes.lose(
            job, JobRecords.secondsToLastSolution(job.record), false, refusal.getMessage());
        queue.enqueueElsewhere(job, node, refusal.getMessage());
      }
      default -> outcomes.fail(job, seconds, refusal);
    }
  }

  /** Stops the attempts under way, so that each job waits again with its best solution. */
  @Override
  public void close() {
    closing = true;
    attempts.keySet().forEach(stop -> stop.raise(StopReason.SHUTDOWN));
    CompletableFuture.allOf(attempts.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(unused -> true)
        .completeOnTimeout(false, SHUTDOWN_PATIENCE.toMillis(), MILLISECONDS)
        .join();
    lines.close();
  }
}
