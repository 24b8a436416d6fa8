package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Request;
import coptcluster.server.store.Content;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each batch job in the queue, or in one attempt, until it has ended. */
final class Dispatcher implements Attempts.Queue, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final int MAX_AVOIDED = 8;
  static final long RETRY_SECONDS = 5;

  /** How long a submission waits to hear that the cluster could never run it. */
  private static final long ADMISSION_SECONDS = 3;

  private final BatchContext context;
  private final JobStore store;
  private final Executor later;
  private final Map<String, LiveJob> live = new ConcurrentHashMap<>();
  private final Outcomes outcomes;
  private final Attempts attempts;

  Dispatcher(BatchContext context, JobStore store) {
    this.context = context;
    this.store = store;
    this.later = CompletableFuture.delayedExecutor(RETRY_SECONDS, SECONDS, context.blocking());
    this.outcomes = new Outcomes(store, later, live::remove);
    this.attempts = new Attempts(context, store, outcomes, this);
  }

  @Nullable LiveJob find(String jobId) {
    return live.get(jobId);
  }

  /** The chosen jobs, waiting ones first, so that none takes a token that a running one frees. */
  Iterable<LiveJob> findAll(Predicate<StoredJob> chosen) {
    Deque<LiveJob> found = new ArrayDeque<>();
    for (LiveJob job : live.values()) {
      StoredJob record = job.record;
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
    List<StoredJob> unfinished = store.recover();
    for (StoredJob record : unfinished) {
      LiveJob job = new LiveJob(record);
      job.admission.complete(true);
      live.put(job.id(), job);
      if (record.getStatus().getState() == Wire.BatchState.BATCH_STATE_RUNNING) {
        outcomes.lose(
            job,
            JobRecords.secondsToLastSolution(record),
            true,
            "its home stopped without warning");
      }
      enqueue(job);
    }
    if (!unfinished.isEmpty()) {
      LOG.info("{} batch jobs are taken up again", unfinished.size());
    }
  }

  /** Stores and queues a new job. One that the scheduler refuses outright is not kept. */
  CompletableFuture<Wire.Submitted> submit(StoredJob record, String key, Content model) {
    LiveJob job = new LiveJob(record);
    live.put(job.id(), job);
    return store
        .insert(record, key, model)
        .whenComplete(
            (id, failure) -> {
              if (!job.id().equals(id)) {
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
                var unused = job.admission.completeOnTimeout(true, ADMISSION_SECONDS, SECONDS);
                enqueue(job);
              }
              return holder == null
                  ? CompletableFuture.completedFuture(answer)
                  : admitted(holder).thenApply(unused -> answer);
            });
  }

  /** A refusal is told only when the job is gone again. */
  private static CompletableFuture<Boolean> admitted(LiveJob job) {
    return job.admission.exceptionallyCompose(
        refusal -> job.end.thenCompose(unused -> CompletableFuture.failedFuture(refusal)));
  }

  /** Queues a job that has ended. It completes when that is on disk. */
  CompletableFuture<?> rerun(StoredJob ended) {
    LiveJob job = new LiveJob(JobRecords.rerun(ended, System.currentTimeMillis()));
    job.admission.complete(true);
    synchronized (job) {
      if (live.putIfAbsent(job.id(), job) != null) {
        return job.admission;
      }
      return store
          .reopen(job.record, ended.getStatus().getEndedMillis())
          .whenComplete(
              (reopened, failure) -> {
                if (failure == null && reopened) {
                  enqueue(job);
                } else {
                  live.remove(job.id());
                  job.end.complete(ended.getStatus());
                }
              });
    }
  }

  /** Completes when no restart could run the job again. */
  CompletableFuture<?> cancel(LiveJob job, String by) {
    synchronized (job) {
      if (job.ending) {
        return job.end;
      } else if (job.record.getCancelledBy().isEmpty()) {
        job.record = job.record.toBuilder().setCancelledBy(by).build();
      }
      if (job.attempt != null) {
        job.attempt.raise(StopReason.by(by));
        return store.save(job.record);
      }
      context.desk().release(job.requestId, () -> {});
      outcomes.finish(job, JobRecords.cancelled(job.record, System.currentTimeMillis()), null);
      return job.end;
    }
  }

  @Override
  public void enqueue(LiveJob job) {
    synchronized (job) {
      if (job.ending || attempts.isClosing()) {
        return;
      }
      StoredJob record = job.record;
      // A new job claims no seniority: the milliseconds of two clocks would shuffle a sweep.
      long queuedMillis = job.admission.isDone() ? record.getQueuedMillis() : Long.MAX_VALUE;
      Request request =
          SessionRequests.fromWire(
                  context.desk().newRequestId(),
                  JobRecords.owner(record),
                  record.getWishes().toBuilder().addAllAvoid(job.avoided).build())
              .forBatchJob(job.id());
      job.requestId = request.id();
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
      if (!job.avoided.isEmpty()) {
        // The avoided node may be well again, and the only one that will ever have a token.
        later.execute(() -> context.desk().withdraw(request.id(), () -> enqueueAnywhere(job)));
      }
    }
  }

  private void enqueueAnywhere(LiveJob job) {
    synchronized (job) {
      job.avoided = List.of();
      enqueue(job);
    }
  }

  @Override
  public void enqueueElsewhere(LiveJob job, String node, String cause) {
    synchronized (job) {
      job.hindrance = "cannot use node " + node + ": " + cause;
      if (job.avoided.size() < MAX_AVOIDED) {
        job.avoided = Stream.concat(Stream.of(node), job.avoided.stream()).toList();
        enqueue(job);
      } else {
        // To forget a node instead would send the job round the broken ones without a pause.
        job.waitBecause("too many nodes have failed it");
        later.execute(() -> enqueueAnywhere(job));
      }
    }
  }

  /** On the scheduler's thread. */
  private void hear(LiveJob job, Effect effect) {
    if (effect instanceof Effect.Waiting waiting) {
      job.queued =
          Wire.Queued.newBuilder()
              .setPlace(waiting.place())
              .setQueueSize(waiting.queueSize())
              .setReason(waiting.reason())
              .build();
      job.admission.complete(true);
    } else if (effect instanceof Effect.Redirected placed) {
      job.admission.complete(true);
      context.blocking().execute(() -> attempts.run(job, placed));
    } else if (effect instanceof Effect.Refused refused) {
      refused(job, new Refusal(refused.code(), refused.message()));
    }
  }

  /** A job whose id is out waits on: the node that it needs may not have joined yet. */
  private void refused(LiveJob job, Refusal refusal) {
    synchronized (job) {
      if (job.admission.completeExceptionally(refusal)) {
        job.ending = true;
        outcomes.finishAsNeverTaken(job, refusal);
        return;
      }
      job.waitBecause(refusal.getMessage());
    }
    later.execute(() -> enqueueAnywhere(job));
  }

  @Override
  public void close() {
    attempts.close();
  }
}
