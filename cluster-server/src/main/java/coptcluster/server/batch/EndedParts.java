package coptcluster.server.batch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.server.batch.StoreWire.StoredJob;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The parts that have ended last. They are no longer in the store, and someone who has just listed,
 * followed or cancelled one should still learn how it ended.
 */
final class EndedParts {
  private static final int MAX_KEPT = 1_000;

  @GuardedBy("this")
  private final Map<String, StoredJob> byId = new LinkedHashMap<>();

  synchronized void add(StoredJob part) {
    byId.put(part.getStatus().getJobId(), part);
    if (byId.size() > MAX_KEPT) {
      byId.remove(byId.keySet().iterator().next());
    }
  }

  synchronized Optional<StoredJob> find(String jobId) {
    return Optional.ofNullable(byId.get(jobId));
  }
}
