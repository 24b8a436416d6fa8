package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import coptcluster.batch.BatchReport;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.store.Content;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch job until its end is on disk, and all the moves that it can make: it waits, has an
 * attempt, perhaps waits again, and ends. It has no thread or socket while it waits.
 */
final class LiveJob {
  private static final int MAX_AVOIDED = 8;

  /** Carries out a job's moves. Calls come under its lock, and so in order. None may block. */
  interface Home {
    /** Asks the scheduler for a token on none of these nodes, and returns the request's id. */
    String request(LiveJob job, StoredJob record, List<String> avoided);

    void release(String requestId);

    /** Runs a task after a pause that keeps a lasting fault from spinning. */
    void later(Runnable task);

    CompletableFuture<?> save(StoredJob record);

    /** Stores the end, however long that takes. */
    CompletableFuture<?> saveEnd(LiveJob job, Ending ending);

    /** Deletes a job whose id nobody has been told. */
    CompletableFuture<?> discard(LiveJob job);
  }

  private final String id;
  private final Home home;
  private final CompletableFuture<Boolean> admission = new CompletableFuture<>();
  private final CompletableFuture<Wire.BatchJob> end = new CompletableFuture<>();

  @GuardedBy("this")
  private StoredJob record;

  @GuardedBy("this")
  private Wire.Queued queued = because("it is being queued");

  @GuardedBy("this")
  private Wire.@Nullable Figures progress;

  /** A fault that holds it up, beside what the scheduler says; empty if there is none. */
  @GuardedBy("this")
  private String fault = "";

  @GuardedBy("this")
  private String requestId = "";

  @GuardedBy("this")
  private List<String> avoided = List.of();

  /** Stops the attempt under way; null between attempts. */
  @GuardedBy("this")
  private @Nullable StopSignal attempt;

  /** How it ends is decided, and nothing may change that. */
  @GuardedBy("this")
  private boolean ending;

  LiveJob(StoredJob record, Home home) {
    this.id = record.getStatus().getJobId();
    this.record = record;
    this.home = home;
  }

  private static Wire.Queued because(String reason) {
    return Wire.Queued.newBuilder().setReason(reason).build();
  }

  String id() {
    return id;
  }

  synchronized StoredJob record() {
    return record;
  }

  /** From now on its id may be known, so it waits on whatever the scheduler says. */
  void admit() {
    admission.complete(true);
  }

  /** The same, unless the scheduler has refused it by then. */
  void admitAfter(Duration wait) {
    var unused = admission.completeOnTimeout(true, wait.toMillis(), MILLISECONDS);
  }

  boolean isAdmitted() {
    return admission.isDone();
  }

  /** Completes once it is admitted. A refusal is told only when the job is gone again. */
  CompletableFuture<Boolean> admission() {
    return admission.exceptionallyCompose(
        refusal -> end.thenCompose(unused -> CompletableFuture.failedFuture(refusal)));
  }

  /** Completes when its end is on disk. */
  CompletableFuture<Wire.BatchJob> end() {
    return end.copy();
  }

  /**
   * Makes a job that had ended known again and stores that, as one move, so that a cancellation
   * cannot reach the store first. False if either step finds that it has been done already.
   */
  synchronized CompletableFuture<Boolean> reopen(
      BooleanSupplier register, Supplier<CompletableFuture<Boolean>> write) {
    return register.getAsBoolean() ? write.get() : CompletableFuture.completedFuture(false);
  }

  synchronized void enqueue() {
    if (!ending) {
      requestId = home.request(this, record, avoided);
    }
  }

  synchronized void enqueueAnywhere() {
    avoided = List.of();
    enqueue();
  }

  synchronized void enqueueElsewhere(String node, String cause) {
    fault = "cannot use node " + node + ": " + cause;
    if (avoided.size() < MAX_AVOIDED) {
      avoided = Stream.concat(Stream.of(node), avoided.stream()).toList();
      enqueue();
    } else {
      // To forget a node instead would send the job round the broken ones without a pause.
      queued = because("too many nodes have failed it");
      home.later(this::enqueueAnywhere);
    }
  }

  synchronized void waitAt(Wire.Queued place) {
    queued = place;
  }

  /** A job whose id is out waits on: the node that it needs may not have joined yet. */
  synchronized void refuse(Refusal refusal) {
    if (admission.completeExceptionally(refusal)) {
      ending = true;
      endWith(JobRecords.failed(record, refusal, System.currentTimeMillis()), home.discard(this));
    } else {
      queued = because(refusal.getMessage());
      home.later(this::enqueueAnywhere);
    }
  }

  /** False if the job was cancelled while its token was on the way. */
  synchronized boolean begin(Wire.SessionOpened session, StopSignal stop) {
    if (!ending) {
      attempt = stop;
      fault = "";
      // Not waited for, with a token idle: a crash before it is on disk only goes uncounted.
      var unused = save(JobRecords.started(record, session, System.currentTimeMillis()));
    }
    return !ending;
  }

  /** Takes an attempt's latest figures, and returns them as the job's. */
  synchronized Wire.Figures progress(Wire.Figures figures) {
    progress = JobRecords.overall(record, figures);
    return progress;
  }

  /** The attempt's solution that this describes has been stored. */
  synchronized void improve(Wire.JobSummary best) {
    record = JobRecords.withBest(record, best);
  }

  /** A change that is stored with the next move. */
  synchronized void change(UnaryOperator<StoredJob> step) {
    record = step.apply(record);
  }

  /** Takes the state of a race or a tuning run. */
  synchronized void show(CompoundState state, boolean store) {
    record = JobRecords.showing(record, state);
    if (store && !ending) {
      var unused = save(record);
    }
  }

  /** Ends a part that has given its token back without a result. */
  synchronized void abandon() {
    StoredJob cancelling = JobRecords.cancelling(record, StopReason.CLIENT);
    finish(new Ending(JobRecords.cancelled(cancelling, System.currentTimeMillis())));
  }

  synchronized void waitForDisk(Throwable failure) {
    fault = "its result is held until it can be stored: " + failure.getMessage();
  }

  /** After an attempt with no result. Unless that ends the job, it can be queued again. */
  synchronized void loseAttempt(double seconds, boolean crashed, String cause) {
    StoredJob next = JobRecords.lost(record, seconds, crashed, cause, System.currentTimeMillis());
    if (BatchReport.isOver(next.getStatus())) {
      finish(new Ending(next));
    } else {
      attempt = null;
      progress = null;
      fault = "";
      var unused = save(next);
    }
  }

  synchronized void conclude(
      Wire.JobSummary result, @Nullable Content arrays, ByteString shortLog) {
    StoredJob ended = JobRecords.ended(record, result, System.currentTimeMillis());
    finish(new Ending(ended, arrays, shortLog));
  }

  synchronized void fail(double seconds, Refusal cause) {
    StoredJob spent = JobRecords.spent(record, seconds);
    finish(new Ending(JobRecords.failed(spent, cause, System.currentTimeMillis())));
  }

  /** Completes when no restart could run the job again. */
  synchronized CompletableFuture<?> cancel(StopReason reason) {
    if (ending) {
      return end();
    }
    record = JobRecords.cancelling(record, reason);
    if (attempt != null) {
      attempt.raise(reason);
      return save(record);
    }
    home.release(requestId);
    finish(new Ending(JobRecords.cancelled(record, System.currentTimeMillis())));
    return end();
  }

  /** The job turns out not to be stored as waiting, so this is how it stands. */
  synchronized void retract(Wire.BatchJob status) {
    ending = true;
    admit();
    end.complete(status);
  }

  @GuardedBy("this")
  private CompletableFuture<?> save(StoredJob changed) {
    record = changed;
    return home.save(changed);
  }

  @GuardedBy("this")
  private void finish(Ending end) {
    if (!ending) {
      ending = true;
      endWith(end.job(), home.saveEnd(this, end));
    }
  }

  /** Nobody hears of an end before it is on disk. */
  private void endWith(StoredJob ended, CompletableFuture<?> stored) {
    var unused = stored.thenRun(() -> end.complete(ended.getStatus()));
  }

  synchronized Wire.BatchJob status() {
    Wire.BatchJob.Builder status = record.getStatus().toBuilder();
    if (status.getState() == Wire.BatchState.BATCH_STATE_QUEUED) {
      status.setQueued(queued);
    } else if (progress != null) {
      status.setProgress(progress);
    }
    if (!fault.isEmpty()) {
      String reason = status.hasQueued() ? status.getQueued().getReason() + "; " + fault : fault;
      status.setQueued(status.getQueued().toBuilder().setReason(reason));
    }
    return status.build();
  }
}
