package coptcluster.server.batch;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.batch.BatchReport;
import coptcluster.link.Clock;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.Attempt;
import coptcluster.run.AttemptEnd;
import coptcluster.run.Disruption;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.config.DataFolder;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.session.BatchSession;
import coptcluster.server.store.Content;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs batch jobs that have been placed, and judges how each attempt ended. */
final class AttemptRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptRunner.class);
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(15);

  /** Nobody misses the log or the solutions of a job that ends within this time. */
  static final Duration SHORT = Duration.ofMillis(100);

  /** Takes the token that has been set aside for a job. */
  @FunctionalInterface
  interface Opener {
    BatchSession open() throws IOException;
  }

  /** An attempt whose job has begun. */
  private record UnderWay(BatchSession session, AttemptLog log, long sinceMillis) {}

  /** A job as an attempt found it. The task starts from its best solution, if it had one. */
  private record Start(StoredJob record, Task task) implements AutoCloseable {
    @Override
    public void close() {
      if (task.start() != null) {
        task.start().close();
      }
    }
  }

  private final JobStore store;
  private final Spool spool;
  private final Clock clock;
  private final Compounds compounds;
  private final Map<StopSignal, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();
  private final Set<UnderWay> underWay = ConcurrentHashMap.newKeySet();
  private volatile boolean closing;

  /** What takes over the jobs that are not one plain solve in one session. */
  interface Compounds {
    /** The session that an attempt at this job runs in, given that of its token. */
    BatchSession sessionFor(LiveJob job, BatchSession own);

    /** Blocks until a part that has been given this session has ended. */
    void runPart(LiveJob part, BatchSession session, StopSignal shutdown);
  }

  AttemptRunner(JobStore store, Spool spool, Clock clock, Compounds compounds) {
    this.compounds = compounds;
    this.store = store;
    this.spool = spool;
    this.clock = clock;
  }

  boolean isClosing() {
    return closing;
  }

  /** Blocks until the job has ended or waits again. */
  void run(LiveJob job, String node, Opener opener) {
    StopSignal stop = new StopSignal();
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    running.put(stop, over);
    try {
      if (!closing) {
        open(job, node, opener).ifPresent(session -> attempt(job, session, node, stop));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("internal error in batch job {}: {}", job.id(), e.toString(), e);
      fail(
          job,
          0,
          new Refusal(
              ErrorCode.INTERNAL, "internal error in job " + job.id() + "; see the server's log"));
    } finally {
      running.remove(stop);
      over.complete(true);
    }
  }

  /** Without a session, the job waits again. */
  private Optional<BatchSession> open(LiveJob job, String node, Opener opener) {
    String cause;
    try {
      return Optional.of(opener.open());
    } catch (IOException e) {
      cause = Failures.describe(e);
    } catch (Refusal refusal) {
      if (refusal.code() == ErrorCode.BAD_TICKET) {
        job.enqueue();
        return Optional.empty();
      }
      cause = refusal.getMessage();
    }
    LOG.warn("batch job {} cannot use node {}: {}", job.id(), node, cause.replace("\n", "; "));
    job.enqueueElsewhere(node, cause);
    return Optional.empty();
  }

  /** Has the attempts that are not short store their logs and solutions as those come. */
  void followLong() {
    for (UnderWay attempt : underWay) {
      if (clock.millis() - attempt.sinceMillis >= SHORT.toMillis()) {
        attempt.log.release();
        attempt.session.follow();
      }
    }
  }

  private void attempt(LiveJob job, BatchSession own, String node, StopSignal stop) {
    if (job.record().getStatus().getPart()) {
      compounds.runPart(job, own, stop);
      return;
    }
    BatchSession session = compounds.sessionFor(job, own);
    try {
      if (job.begin(session.opened(), stop)) {
        boolean first = job.record().getStatus().getAttempts() == 1;
        attempt(job, session, new AttemptLog(store.log(job.id()), first), node, stop);
      }
    } finally {
      session.leave();
    }
  }

  private void attempt(
      LiveJob job, BatchSession session, AttemptLog log, String node, StopSignal stop) {
    StoringSink sink = new StoringSink(job, store, log, spool, clock, stop);
    UnderWay attempt = new UnderWay(session, log, clock.millis());
    underWay.add(attempt);
    // A compound job gives its token back before its end, and so meters that itself.
    try (TokenMeter.Hold unusedHold =
            session instanceof CompoundSession ? null : store.meterToken(job.record());
        Start start = start(job, log)) {
      AttemptEnd end = session.run(start.task, sink, stop);
      session.leave();
      if (end instanceof AttemptEnd.Result result) {
        conclude(job, sink, log, start, result, session.seconds(), stop);
        return;
      }
      log.release();
      if (end instanceof AttemptEnd.Failed failed) {
        recoverFrom(failed.cause(), job, node, session.seconds());
      } else if (end instanceof AttemptEnd.Lost lost) {
        recoverFrom(lost.cause(), job, node, session.seconds());
      } else {
        lose(job, session.seconds(), false, "it was stopped by " + stop.reason().orElseThrow());
        job.enqueue();
      }
    } catch (Refusal refusal) {
      log.release();
      recoverFrom(refusal, job, node, session.seconds());
    } finally {
      underWay.remove(attempt);
      log.release();
    }
  }

  private Start start(LiveJob job, AttemptLog log) {
    StoredJob record = job.record();
    Wire.BatchJob status = record.getStatus();
    Optional<Payload> best =
        BatchReport.hasSolution(status) ? store.open(job.id()).solution() : Optional.empty();
    log.note(
        Attempt.describeStart(
            status.getAttempts(),
            status.getNode(),
            best.isEmpty() ? Double.NaN : status.getSummary().getFigures().getObjective()));
    return new Start(
        record,
        Messages.fromWire(
            JobRecords.nextOrder(record),
            store.model(job.id()),
            best.map(this::copy).orElse(null)));
  }

  /**
   * The store deletes a solution when a better one comes, which the attempt's checks may still
   * reject.
   */
  private Payload copy(Payload solution) {
    try (PayloadWriter writer = spool.writer(solution.size())) {
      solution.writeTo(writer);
      return writer.finish();
    } catch (IOException e) {
      throw DataFolder.writeFailure(e);
    }
  }

  private void conclude(
      LiveJob job,
      StoringSink sink,
      AttemptLog log,
      Start start,
      AttemptEnd.Result result,
      double seconds,
      StopSignal stop) {
    Wire.JobSummary summary = result.summary();
    try (Payload arrays = result.arrays()) {
      Optional<String> disruption = disruption(summary, stop);
      if (disruption.isPresent()) {
        sink.keepIfBetter(summary.getFigures(), summary.getEngine(), arrays);
        log.release();
        if (summary.getStopKind() == Wire.StopKind.STOP_KIND_DISPLACED) {
          job.change(JobRecords::displaced);
        }
        lose(job, seconds, false, disruption.get());
        job.enqueue();
      } else {
        Optional<Wire.JobSummary> earlier = JobRecords.bestInsteadOf(start.record, summary);
        job.conclude(
            earlier.orElse(summary),
            Content.of(earlier.isPresent() ? requireNonNull(start.task.start()) : arrays),
            log.takeShortLog());
      }
    }
  }

  /** What stopped a solve that nobody meant to end, so that its result is not the job's. */
  static Optional<String> disruption(Wire.JobSummary summary, StopSignal stop) {
    if (stop.reason().equals(Optional.of(StopReason.SHUTDOWN))
        && summary.getStatus() == SolveStatus.INTERRUPTED.code()) {
      return Optional.of("its home was shut down");
    }
    return disruption(summary);
  }

  /** The same, as far as the result itself tells. */
  static Optional<String> disruption(Wire.JobSummary summary) {
    if (summary.getStopKind() == Wire.StopKind.STOP_KIND_DISPLACED) {
      return Optional.of("it was stopped by " + summary.getStoppedBy());
    }
    return Disruption.of(summary)
        .map(
            cause ->
                cause == Disruption.ABSENCE
                    ? "its node lost touch with its home"
                    : "its node was shut down");
  }

  private void recoverFrom(Refusal refusal, LiveJob job, String node, double seconds) {
    // A node of an earlier release lacks the action, and another node may have it.
    boolean tooOld = refusal.getMessage().startsWith(Messages.UNKNOWN_ACTION);
    switch (tooOld ? ErrorCode.ENGINE_UNAVAILABLE : refusal.code()) {
      case CONNECTION_LOST -> {
        lose(job, seconds, !closing, refusal.getMessage());
        job.enqueue();
      }
      case ENGINE_CRASHED, SESSION_ENDED, PROTOCOL -> {
        lose(job, seconds, !closing, refusal.getMessage());
        if (JobRecords.hasOneCrashLeft(job.record())) {
          // The fault may be the node's, which would then always have a token free.
          job.enqueueElsewhere(node, refusal.getMessage());
        } else {
          job.enqueue();
        }
      }
      case STORAGE, SHUTTING_DOWN, ENGINE_UNAVAILABLE -> {
        // Not the job's fault, so work that could not be kept costs none of its TimeLimit.
        lose(job, JobRecords.secondsToLastSolution(job.record()), false, refusal.getMessage());
        job.enqueueElsewhere(node, refusal.getMessage());
      }
      default -> fail(job, seconds, refusal);
    }
  }

  /** Notes in both logs that the job's attempt has no result. */
  void lose(LiveJob job, double seconds, boolean crashed, String cause) {
    String news =
        "attempt "
            + job.record().getStatus().getAttempts()
            + " has no result: "
            + cause.replace("\n", "; ");
    LOG.warn("batch job {}: {}", job.id(), news);
    store.log(job.id()).note(news);
    job.loseAttempt(seconds, crashed, cause);
  }

  private void fail(LiveJob job, double seconds, Refusal cause) {
    store.log(job.id()).note("the job failed: " + cause.getMessage().replace("\n", "; "));
    job.fail(seconds, cause);
  }

  /** Stops the attempts under way, so that each job waits again with its best solution. */
  @Override
  public void close() {
    closing = true;
    running.keySet().forEach(stop -> stop.raise(StopReason.SHUTDOWN));
    CompletableFuture.allOf(running.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(unused -> true)
        .completeOnTimeout(false, SHUTDOWN_PATIENCE.toMillis(), MILLISECONDS)
        .join();
  }
}
