package coptcluster.server.batch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The small models of new jobs, from when they are stored until their first attempt. In a sweep
 * each commit empties the readers' caches, so reading one back would be a tenth of the daemon's
 * work.
 */
final class FreshModels {
  @GuardedBy("this")
  private final Map<String, MemoryPayload> byJob = new HashMap<>();

  @GuardedBy("this")
  private long roomBytes;

  FreshModels(long roomBytes) {
    this.roomBytes = roomBytes;
  }

  /** Keeps a model if it is in memory, where it needs no closing, and there is room. */
  synchronized void offer(String jobId, Payload model) {
    if (model instanceof MemoryPayload held && held.bytes().capacity() <= roomBytes) {
      roomBytes -= held.bytes().capacity();
      byJob.put(jobId, held);
    }
  }

  synchronized Optional<Payload> take(String jobId) {
    MemoryPayload model = byJob.remove(jobId);
    roomBytes += model == null ? 0 : model.bytes().capacity();
    return Optional.ofNullable(model);
  }

  void drop(String jobId) {
    var unused = take(jobId);
  }
}
