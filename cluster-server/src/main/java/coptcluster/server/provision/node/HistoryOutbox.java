package coptcluster.server.provision.node;

import coptcluster.server.history.EndedJob;
import coptcluster.server.history.EndedJobs;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.metering.TokenTime;
import coptcluster.server.provision.CheckInCodec;
import coptcluster.server.provision.ProvisionWire;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * An elastic node's history and token time, until its root has taken them. One thread at a time
 * hands them over.
 */
public final class HistoryOutbox {
  /** These two keep a check-in within a frame. */
  private static final int MAX_ITEMS_AT_ONCE = 100;

  private static final int MAX_LOGS_AT_ONCE = 1;

  private final TokenMeter meter;
  private final EndedJobs jobs = new EndedJobs();
  private final Queue<TokenTime> times = new ConcurrentLinkedQueue<>();
  private volatile ProvisionWire.CheckIn offered = ProvisionWire.CheckIn.getDefaultInstance();

  public HistoryOutbox(TokenMeter meter) {
    this.meter = meter;
  }

  /** Never blocks. */
  public void add(EndedJob job) {
    jobs.add(job);
  }

  /** Takes what the meter has measured. While the root is away, the meter goes on adding up. */
  public void readMeter() {
    if (times.isEmpty()) {
      times.addAll(meter.take());
    }
  }

  /** The next check-in. It stays the same until it has been {@link #taken}. */
  public ProvisionWire.CheckIn offer() {
    if (!isOffering()) {
      ProvisionWire.CheckIn.Builder next = offered.toBuilder().setNumber(offered.getNumber() + 1);
      jobs.take(MAX_ITEMS_AT_ONCE, MAX_LOGS_AT_ONCE)
          .forEach(job -> next.addJobs(CheckInCodec.toWire(job)));
      while (!times.isEmpty() && next.getTokenTimesCount() < MAX_ITEMS_AT_ONCE) {
        next.addTokenTimes(CheckInCodec.toWire(times.remove()));
      }
      offered = next.build();
    }
    return offered;
  }

  public void taken() {
    offered = offered.toBuilder().clearJobs().clearTokenTimes().build();
  }

  public boolean isEmpty() {
    return jobs.isEmpty() && times.isEmpty() && !isOffering();
  }

  private boolean isOffering() {
    return offered.getJobsCount() > 0 || offered.getTokenTimesCount() > 0;
  }
}
