package coptcluster.server.batch;

import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A batch job until its end is on disk. It has no thread or socket while it waits. Its record
 * changes, and is handed to the store, under its lock, so that the store gets the changes in order.
 */
final class LiveJob {
  private static final Wire.Queued NOT_PLACED =
      Wire.Queued.newBuilder().setReason("it is being queued").build();

  /** Done once the scheduler has taken the job, or has refused a new one. */
  final CompletableFuture<Boolean> admission = new CompletableFuture<>();

  final CompletableFuture<Wire.BatchJob> end = new CompletableFuture<>();

  volatile StoredJob record;
  volatile Wire.Queued queued = NOT_PLACED;
  volatile Wire.@Nullable Figures progress;

  /** A fault that holds it up, beside what the scheduler says; empty if there is none. */
  volatile String hindrance = "";

  // Guarded by this.
  String requestId = "";
  List<String> avoided = List.of();

  /** Stops the attempt under way; null between attempts. */
  @Nullable StopSignal attempt;

  /** How it ends is decided, and nothing may change that. */
  boolean ending;

  LiveJob(StoredJob record) {
    this.record = record;
  }

  String id() {
    return record.getStatus().getJobId();
  }

  void waitBecause(String reason) {
    queued = Wire.Queued.newBuilder().setReason(reason).build();
  }

  void waitForDisk(Throwable failure) {
    hindrance = "its result is held until it can be stored: " + failure.getMessage();
  }

  Wire.BatchJob status() {
    Wire.BatchJob.Builder status = record.getStatus().toBuilder();
    Wire.Figures latest = progress;
    String fault = hindrance;
    if (status.getState() == Wire.BatchState.BATCH_STATE_QUEUED) {
      status.setQueued(queued);
    } else if (latest != null) {
      status.setProgress(latest);
    }
    if (!fault.isEmpty()) {
      String reason = status.hasQueued() ? status.getQueued().getReason() + "; " + fault : fault;
      status.setQueued(status.getQueued().toBuilder().setReason(reason));
    }
    return status.build();
  }
}
