package coptcluster.server.batch;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.batch.BatchReport;
import coptcluster.link.Clock;
import coptcluster.link.Dialler;
import coptcluster.link.Dismissed;
import coptcluster.link.RetryBudget;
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
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.run.Attempt;
import coptcluster.run.AttemptEnd;
import coptcluster.run.Disruption;
import coptcluster.run.JobUpload;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.config.DataFolder;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.store.Content;
import coptcluster.session.NodeSession;
import coptcluster.session.Reconnection;
import coptcluster.settings.Failures;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs batch jobs that have been placed, as a client would, and judges how each attempt ended. */
final class AttemptRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptRunner.class);
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(15);

  /** How long a node that does not answer may still be solving, before the job starts again. */
  private static final Duration RECONNECT_TIME = Duration.ofSeconds(20);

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
  private final Dialler dialler;
  private final Clock clock;
  private final Map<StopSignal, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();
  private volatile boolean closing;

  AttemptRunner(JobStore store, Spool spool, Dialler dialler, Clock clock) {
    this.store = store;
    this.spool = spool;
    this.dialler = dialler;
    this.clock = clock;
  }

  boolean isClosing() {
    return closing;
  }

  /** Blocks until the job has ended or waits again. */
  void run(LiveJob job, String node, String ticket) {
    StopSignal stop = new StopSignal();
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    running.put(stop, over);
    try {
      if (!closing) {
        claim(job, node, ticket).ifPresent(session -> attempt(job, session, node, stop));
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

  /** The ticket alone tells the node whose job it is. Without a session, the job waits again. */
  private Optional<NodeSession> claim(LiveJob job, String node, String ticket) {
    String cause;
    try {
      ServerAddress address =
          ServerAddress.parse(node, Protocol.DEFAULT_PORT)
              .orElseThrow(() -> new ProtocolException("'" + node + "' is no address"));
      return Optional.of(
          NodeSession.open(dialler, address, Wire.OpenSession.newBuilder().setTicket(ticket)));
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

  private void attempt(LiveJob job, NodeSession session, String node, StopSignal stop) {
    if (!job.begin(session.opened(), stop)) {
      session.leave();
      return;
    }
    StoringSink sink = new StoringSink(job, store, spool, clock, stop);
    NodeSession last = session;
    double seconds = 0;
    try (TokenMeter.Hold unusedHold = store.meterToken(job.record());
        Start start = start(job)) {
      Attempt attempt = new Attempt(session, JobUpload.single(start.task), true, sink, clock, stop);
      AttemptEnd end;
      try (attempt) {
        end = attempt.run(new RetryBudget(), (lost, loss) -> resume(lost, loss, stop));
      } finally {
        last = attempt.session();
        seconds = attempt.seconds();
      }
      last.leave();
      if (end instanceof AttemptEnd.Result result) {
        conclude(job, sink, start, result, seconds, stop);
      } else if (end instanceof AttemptEnd.Failed failed) {
        recoverFrom(failed.cause(), job, node, seconds);
      } else if (end instanceof AttemptEnd.Lost lost) {
        recoverFrom(lost.cause(), job, node, seconds);
      } else {
        lose(job, seconds, false, "it was stopped by " + stop.reason().orElseThrow());
        job.enqueue();
      }
    } catch (Refusal refusal) {
      recoverFrom(refusal, job, node, seconds);
    } finally {
      last.leave();
    }
  }

  private Start start(LiveJob job) {
    JobStore.Kept kept = store.open(job.id());
    StoredJob record = job.record();
    Wire.BatchJob status = record.getStatus();
    Optional<Payload> best = kept.solution().filter(unused -> BatchReport.hasSolution(status));
    store
        .log(job.id())
        .note(
            Attempt.describeStart(
                status.getAttempts(),
                status.getNode(),
                best.isEmpty() ? Double.NaN : status.getSummary().getFigures().getObjective()));
    return new Start(
        record,
        Messages.fromWire(
            JobRecords.nextOrder(record), kept.model(), best.map(this::copy).orElse(null)));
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

  private NodeSession resume(NodeSession lost, IOException loss, StopSignal stop) {
    if (loss instanceof Dismissed dismissed) {
      throw dismissed.reason();
    }
    return new Reconnection(lost, dialler, clock, unused -> {}, stop).resume(RECONNECT_TIME);
  }

  private void conclude(
      LiveJob job,
      StoringSink sink,
      Start start,
      AttemptEnd.Result result,
      double seconds,
      StopSignal stop) {
    Wire.JobSummary summary = result.summary();
    try (Payload arrays = result.arrays()) {
      Optional<String> disruption = disruption(summary, stop);
      if (disruption.isPresent()) {
        sink.keepIfBetter(summary.getFigures(), summary.getEngine(), arrays);
        lose(job, seconds, false, disruption.get());
        job.enqueue();
      } else {
        Optional<Wire.JobSummary> earlier = JobRecords.bestInsteadOf(start.record, summary);
        job.conclude(
            earlier.orElse(summary),
            Content.of(earlier.isPresent() ? requireNonNull(start.task.start()) : arrays));
      }
    }
  }

  /** What stopped a solve that nobody meant to end, so that its result is not the job's. */
  private static Optional<String> disruption(Wire.JobSummary summary, StopSignal stop) {
    if (stop.reason().equals(Optional.of(StopReason.SHUTDOWN))
        && summary.getStatus() == SolveStatus.INTERRUPTED.code()) {
      return Optional.of("its home was shut down");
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
