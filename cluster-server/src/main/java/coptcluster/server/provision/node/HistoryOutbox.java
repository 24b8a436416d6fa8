package coptcluster.server.provision.node;

import coptcluster.server.history.HistoryEntry;
import coptcluster.server.provision.ProvisionWire;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** An elastic node's history, until its root has taken it. One thread at a time hands it over. */
public final class HistoryOutbox {
  /** While the root is away, entries beyond this many are dropped. */
  private static final int MAX_WAITING = 100_000;

  /** These two keep a check-in well within a frame. */
  private static final int MAX_JOBS_AT_ONCE = 100;

  private static final int MAX_STOPPED_BY_CHARS = 300;

  private final BlockingQueue<ProvisionWire.EndedJob> waiting =
      new LinkedBlockingQueue<>(MAX_WAITING);
  private volatile ProvisionWire.CheckIn offered = ProvisionWire.CheckIn.getDefaultInstance();

  /** Never blocks. */
  public void add(HistoryEntry entry) {
    String stoppedBy = entry.stoppedBy();
    var unused =
        waiting.offer(
            ProvisionWire.EndedJob.newBuilder()
                .setJob(entry.job())
                .setAddress(entry.who().address())
                .setUser(entry.who().user())
                .setMachine(entry.who().machine())
                .setProven(entry.who().proven())
                .setFingerprint(entry.fingerprint())
                .setNode(entry.node())
                .setEngine(entry.engine())
                .setEndedMillis(entry.ended().toEpochMilli())
                .setWaitSeconds(entry.waitSeconds())
                .setSeconds(entry.seconds())
                .setPeakMegabytes(entry.peakMegabytes())
                .setStatus(entry.status())
                .setChecked(entry.checked().label().orElse(""))
                .setStoppedBy(
                    stoppedBy.substring(0, Math.min(stoppedBy.length(), MAX_STOPPED_BY_CHARS)))
                .build());
  }

  /** The next check-in. It stays the same until it has been {@link #taken}. */
  public ProvisionWire.CheckIn offer() {
    if (offered.getJobsCount() == 0) {
      List<ProvisionWire.EndedJob> jobs = new ArrayList<>();
      waiting.drainTo(jobs, MAX_JOBS_AT_ONCE);
      offered = offered.toBuilder().setNumber(offered.getNumber() + 1).addAllJobs(jobs).build();
    }
    return offered;
  }

  public void taken() {
    offered = offered.toBuilder().clearJobs().build();
  }

  public boolean isEmpty() {
    return waiting.isEmpty() && offered.getJobsCount() == 0;
  }
}
