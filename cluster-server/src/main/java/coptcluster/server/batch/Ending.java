package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.store.Content;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored when a job ends.
 *
 * @param solution null if the stored one stays
 * @param shortLog its whole log if that has no file, and else empty
 */
record Ending(StoredJob job, @Nullable Content solution, ByteString shortLog) {
  Ending {
    job = shortLog.isEmpty() ? job : job.toBuilder().setShortLogBytes(shortLog.size()).build();
  }

  /** An end that brings no result. */
  Ending(StoredJob job) {
    this(job, null, ByteString.EMPTY);
  }
}
