package coptcluster.server.batch;

import coptcluster.batch.BatchReport;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.store.Content;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes down what became of a batch job or of one of its attempts. */
final class Outcomes {
  private static final Logger LOG = LoggerFactory.getLogger(Outcomes.class);

  private final JobStore store;
  private final Executor later;
  private final Consumer<String> forget;

  /** {@code forget} gets the id of each job whose end is on disk. */
  Outcomes(JobStore store, Executor later, Consumer<String> forget) {
    this.store = store;
    this.later = later;
    this.forget = forget;
  }

  void lose(LiveJob job, double seconds, boolean crashed, String cause) {
    String news =
        "attempt "
            + job.record.getStatus().getAttempts()
            + " has no result: "
            + cause.replace("\n", "; ");
    LOG.warn("batch job {}: {}", job.id(), news);
    store.log(job.id()).note(news);
    synchronized (job) {
      StoredJob next =
          JobRecords.lost(job.record, seconds, crashed, cause, System.currentTimeMillis());
      if (BatchReport.isOver(next.getStatus())) {
        finish(job, next, null);
      } else {
        job.attempt = null;
        job.progress = null;
        job.hindrance = "";
        job.record = next;
        var unused = store.save(next);
      }
    }
  }

  void fail(LiveJob job, double seconds, Refusal cause) {
    store.log(job.id()).note("the job failed: " + cause.getMessage().replace("\n", "; "));
    synchronized (job) {
      if (!job.ending) {
        StoredJob counted = JobRecords.spent(job.record, seconds);
        finish(job, JobRecords.failed(counted, cause, System.currentTimeMillis()), null);
      }
    }
  }

  /** Nobody hears of an end before it is on disk, and a full disk only delays that. */
  void finish(LiveJob job, StoredJob ended, @Nullable Content solution) {
    synchronized (job) {
      job.ending = true;
    }
    Payload held = solution == null ? Bundle.EMPTY : solution.bytes().retain();
    var unused =
        store
            .end(ended, solution, JobRecords.historyEntry(ended))
            .whenComplete(
                (rows, failure) -> {
                  if (failure == null) {
                    held.close();
                    forget.accept(job.id());
                    job.end.complete(ended.getStatus());
                  } else {
                    job.waitForDisk(failure.getCause() == null ? failure : failure.getCause());
                    later.execute(
                        () -> {
                          try (held) {
                            finish(job, ended, solution);
                          }
                        });
                  }
                });
  }

  void finishAsNeverTaken(LiveJob job, Refusal refusal) {
    var unused =
        store
            .discard(job.id())
            .whenComplete(
                (deleted, failure) -> {
                  if (failure != null) {
                    // Left on disk, it would answer a repeated submission and never run.
                    later.execute(() -> finishAsNeverTaken(job, refusal));
                    return;
                  }
                  forget.accept(job.id());
                  job.end.complete(
                      JobRecords.failed(job.record, refusal, System.currentTimeMillis())
                          .getStatus());
                });
  }
}
