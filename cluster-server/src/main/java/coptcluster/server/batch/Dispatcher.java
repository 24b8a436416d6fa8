package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.batch.BatchReport;
import coptcluster.link.Connector;
import coptcluster.link.ServerLink;
import coptcluster.link.SystemClock;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.session.BatchSession;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the batch jobs that have not ended, and carries their moves to the scheduler and the store.
 */
final class Dispatcher implements LiveJob.Home, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  static final long RETRY_MILLIS = 5_000;

  /** How long a submission waits to hear that the cluster could never run it. */
  private static final Duration ADMISSION = Duration.ofSeconds(3);

  /** A home stores what it hears, so it holds a node back where a client would drop events. */
  private static final int MAX_UNREAD_ANSWERS = 16;

  /** With so many jobs unfinished, more writes are sure to follow each one. */
  private static final int SWEEP_JOBS = 16;

  private final BatchContext context;
  private final JobStore store;
  private final Executor later;
  private final AttemptRunner attempts;
  private final CompoundJobs compounds;
  private final Routine follower;
  private final Object submitting = new Object();
  private final long startMillis = System.currentTimeMillis();

  /** It has every job that is stored and has not ended. */
  private final Map<String, LiveJob> live = new ConcurrentHashMap<>();

  /** {@code partRefusal} says why this node can be no home of parts at present. */
  Dispatcher(BatchContext context, JobStore store, Supplier<Optional<String>> partRefusal) {
    this.context = context;
    this.store = store;
    later = CompletableFuture.delayedExecutor(RETRY_MILLIS, MILLISECONDS, context.blocking());
    compounds = new CompoundJobs(context, store, this, partRefusal);
    attempts = new AttemptRunner(store, context.spool(), SystemClock.INSTANCE, compounds);
    follower = Routine.start("attempts", AttemptRunner.SHORT, AttemptRunner.SHORT, this::follow);
  }

  private void follow() {
    attempts.followLong();
    compounds.following().forEach(BatchSession::follow);
  }

  CompoundJobs compounds() {
    return compounds;
  }

  @Nullable LiveJob find(String jobId) {
    return live.get(jobId);
  }

  /** The chosen jobs, waiting ones first, so that none takes a token that a running one frees. */
  Iterable<LiveJob> findAll(Predicate<StoredJob> chosen) {
    Deque<LiveJob> found = new ArrayDeque<>();
    for (LiveJob job : live.values()) {
      StoredJob record = job.record();
      if (!chosen.test(record)) {
        continue;
      }
      if (record.getStatus().getState() == Wire.BatchState.BATCH_STATE_RUNNING) {
        found.addLast(job);
      } else {
        found.addFirst(job);
      }
    }
    return found;
  }

  /** Takes up the jobs of the daemon's last run. One that was running then has crashed with it. */
  void recover() {
    List<StoredJob> unfinished = new ArrayList<>();
    for (StoredJob record : store.recover()) {
      if (record.getStatus().getPart()) {
        // Its job, if that goes on, makes new ones.
        var unused = store.discard(record.getStatus().getJobId());
      } else {
        unfinished.add(record);
      }
    }
    for (StoredJob record : unfinished) {
      LiveJob job = new LiveJob(record, this);
      job.admit();
      live.put(job.id(), job);
      if (record.getStatus().getState() == Wire.BatchState.BATCH_STATE_RUNNING) {
        attempts.lose(
            job,
            JobRecords.secondsToLastSolution(record),
            true,
            "its home stopped without warning");
      }
      job.enqueue();
    }
    if (!unfinished.isEmpty()) {
      LOG.info("{} batch jobs are taken up again", unfinished.size());
    }
  }

  /** Stores and queues a new job. One that the scheduler refuses outright is not kept. */
  CompletableFuture<Wire.Submitted> submit(StoredJob record, String key, Content model) {
    // Lists over several homes rely on each home storing its jobs in the order of their times.
    synchronized (submitting) {
      return submit(stamped(record), key, model);
    }
  }

  /** The same for a part, which is given once it has been queued. */
  CompletableFuture<LiveJob> submitPart(StoredJob record) {
    synchronized (submitting) {
      LiveJob part = stamped(record);
      return submit(part, "", Content.of(Bundle.EMPTY)).thenApply(unused -> part);
    }
  }

  private LiveJob stamped(StoredJob record) {
    return new LiveJob(JobRecords.submittedAt(record, System.currentTimeMillis()), this);
  }

  private CompletableFuture<Wire.Submitted> submit(LiveJob job, String key, Content model) {
    StoredJob record = job.record();
    live.put(job.id(), job);
    return store
        .insert(record, key, model)
        .whenComplete(
            (id, failure) -> {
              if (failure != null) {
                context.blocking().execute(() -> keepIfStored(job, record.getStatus()));
              } else if (!id.equals(job.id())) {
                live.remove(job.id());
              }
            })
        .thenCompose(
            id -> {
              LiveJob holder = live.get(id);
              boolean repeated = !id.equals(job.id());
              Wire.Submitted answer =
                  Wire.Submitted.newBuilder().setJobId(id).setRepeatedKey(repeated).build();
              if (!repeated) {
                job.admitAfter(ADMISSION);
                job.enqueue();
              }
              return holder == null
                  ? CompletableFuture.completedFuture(answer)
                  : holder.admission().thenApply(unused -> answer);
            });
  }

  /** Queues a job that has ended. It completes when that is on disk. */
  CompletableFuture<?> rerun(StoredJob ended) {
    StoredJob record =
        JobRecords.rerun(ended, System.currentTimeMillis()).toBuilder()
            .setEarlierPoints(store.log(ended.getStatus().getJobId()).pointCount())
            .build();
    LiveJob job = new LiveJob(record, this);
    job.admit();
    return job.reopen(
            () -> live.putIfAbsent(job.id(), job) == null,
            () -> store.reopen(record, ended.getStatus().getEndedMillis()))
        .whenComplete(
            (reopened, failure) -> {
              if (failure != null) {
                context.blocking().execute(() -> keepIfStored(job, ended.getStatus()));
              } else if (reopened) {
                job.enqueue();
              } else {
                retract(job, ended.getStatus());
              }
            });
  }

  /** A commit that was reported to have failed may have held, and its job must then run. */
  private void keepIfStored(LiveJob job, Wire.BatchJob otherwise) {
    try {
      if (store
          .find(job.id())
          .filter(stored -> !BatchReport.isOver(stored.getStatus()))
          .isPresent()) {
        job.admit();
        job.enqueue();
      } else {
        retract(job, otherwise);
      }
    } catch (Refusal refusal) {
      later(() -> keepIfStored(job, otherwise));
    }
  }

  private void retract(LiveJob job, Wire.BatchJob status) {
    live.remove(job.id(), job);
    job.retract(status);
  }

  @Override
  public String request(LiveJob job, StoredJob record, List<String> avoided) {
    if (attempts.isClosing()) {
      return "";
    }
    // A new job claims no seniority: the milliseconds of two clocks would shuffle a sweep.
    long queuedMillis = job.isAdmitted() ? record.getQueuedMillis() : Long.MAX_VALUE;
    Request request =
        SessionRequests.forBatchJob(
            context.desk().newRequestId(),
            JobRecords.owner(record),
            record.getWishes().toBuilder().addAllAvoid(avoided).build(),
            job.id());
    context
        .desk()
        .submit(
            request.id(),
            effect -> hear(job, effect),
            scheduler ->
                scheduler.request(
                    request,
                    Long.MAX_VALUE,
                    Math.max(0, System.currentTimeMillis() - queuedMillis)));
    if (!avoided.isEmpty()) {
      // The avoided node may be well again, and the only one that will ever have a token.
      later(() -> context.desk().withdraw(request.id(), job::enqueueAnywhere));
    }
    return request.id();
  }

  /** On the scheduler's thread. */
  private void hear(LiveJob job, Effect effect) {
    if (effect instanceof Effect.Waiting waiting) {
      job.waitAt(
          Wire.Queued.newBuilder()
              .setPlace(waiting.place())
              .setQueueSize(waiting.queueSize())
              .setReason(waiting.reason())
              .build());
      job.admit();
    } else if (effect instanceof Effect.Redirected placed) {
      job.admit();
      start(job, placed.address(), placed.ticket());
    } else if (effect instanceof Effect.Refused refused) {
      job.refuse(new Refusal(refused.code(), refused.message()));
    }
  }

  private void start(LiveJob job, String node, String ticket) {
    if (node.equals(context.desk().address())) {
      context.desk().claim(ticket, lease -> startHere(job, node, lease));
    } else {
      start(
          job, node, () -> new LinkedBatchSession(this::dial, SystemClock.INSTANCE, node, ticket));
    }
  }

  private void start(LiveJob job, String node, AttemptRunner.Opener opener) {
    context.blocking().execute(() -> attempts.run(job, node, opener));
  }

  private void startHere(LiveJob job, String node, Optional<Lease> claimed) {
    if (claimed.isEmpty()) {
      job.enqueue(); // The ticket has run out.
      return;
    }
    try {
      start(job, node, () -> context.ownNode().apply(claimed.get()));
    } catch (OutOfMemoryError noThread) {
      // Unlike a ticket, a token does not run out.
      release(claimed.get().request().id());
      later(job::enqueue);
      throw noThread;
    }
  }

  private ServerLink dial(ServerAddress node, Consumer<Notice> unusedNotices) throws IOException {
    ServerLink link = Connector.connect(node, Wire.Role.ROLE_HOME, context.credentials().get());
    link.limitUnread(MAX_UNREAD_ANSWERS);
    return link;
  }

  /** In a sweep, tokens do not wait for the disk, so fewer and larger commits cost nothing. */
  private Database.Pace pace() {
    return live.size() >= SWEEP_JOBS ? Database.Pace.GATHERED : Database.Pace.AT_ONCE;
  }

  @Override
  public void release(String requestId) {
    context.desk().release(requestId, () -> {});
  }

  @Override
  public void later(Runnable task) {
    later.execute(task);
  }

  @Override
  public CompletableFuture<?> save(StoredJob record) {
    // A job of an earlier start may be what ended that, and its attempts must be counted.
    return store.save(
        record, record.getQueuedMillis() < startMillis ? Database.Pace.AT_ONCE : pace());
  }

  @Override
  public CompletableFuture<?> saveEnd(LiveJob job, Ending ending) {
    Content solution = ending.solution();
    Payload held = solution == null ? Bundle.EMPTY : solution.bytes().retain();
    return lastWrite(job, () -> store.end(ending, pace())).thenRun(held::close);
  }

  @Override
  public CompletableFuture<?> discard(LiveJob job) {
    // Left on disk, it would answer a repeated submission and never run.
    return lastWrite(job, () -> store.discard(job.id()));
  }

  /**
   * Repeats a write until it holds, so that a full disk only delays it, and then forgets the job.
   */
  private CompletableFuture<?> lastWrite(LiveJob job, Supplier<CompletableFuture<?>> write) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    writeUntilDone(job, write, done);
    return done;
  }

  private void writeUntilDone(
      LiveJob job, Supplier<CompletableFuture<?>> write, CompletableFuture<Boolean> done) {
    var unused =
        write
            .get()
            .whenComplete(
                (rows, failure) -> {
                  if (failure == null) {
                    live.remove(job.id());
                    done.complete(true);
                  } else {
                    job.waitForDisk(failure.getCause() == null ? failure : failure.getCause());
                    later(() -> writeUntilDone(job, write, done));
                  }
                });
  }

  @Override
  public void close() {
    attempts.close();
    follower.close();
  }
}
