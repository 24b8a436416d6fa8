package coptcluster.server.batch;

import coptcluster.link.Clock;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.JobSink;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.config.DataFolder;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import java.io.IOException;
import java.util.List;

/** A home's sink for one attempt. It stores the log, the figures and each better solution. */
final class StoringSink implements JobSink {
  private final LiveJob job;
  private final JobStore store;
  private final AttemptLog log;
  private final Spool spool;
  private final Clock clock;
  private final StopSignal stop;
  private double pointSeconds = Double.NEGATIVE_INFINITY;

  StoringSink(
      LiveJob job, JobStore store, AttemptLog log, Spool spool, Clock clock, StopSignal stop) {
    this.job = job;
    this.store = store;
    this.log = log;
    this.spool = spool;
    this.clock = clock;
    this.stop = stop;
  }

  @Override
  public void started(String jobId) {}

  @Override
  public void log(List<String> lines) {
    log.add(lines);
  }

  @Override
  public void progress(Progress figures) {
    note(figures, false);
  }

  /** Points grow sparser as the solve goes on, so that days of it stay a short series. */
  private void note(Progress figures, boolean improved) {
    Wire.Figures overall = job.progress(Messages.toWire(figures));
    if (improved || overall.getSeconds() >= 1.005 * pointSeconds + 0.2) {
      pointSeconds = overall.getSeconds();
      log.add(Messages.fromWire(overall));
    }
  }

  @Override
  public PayloadWriter writer(long size) {
    return spool.writer(size);
  }

  @Override
  public void incumbent(Progress figures, String engine, Payload solution) {
    note(figures, true);
    keepIfBetter(Messages.toWire(figures), engine, solution);
  }

  /** Stores a solution for the next attempt to start from. The solve goes on if that fails. */
  void keepIfBetter(Wire.Figures figures, String engine, Payload solution) {
    StoredJob record = job.record();
    if (solution.size() == 0 || !JobRecords.isBetter(record, figures)) {
      return;
    }
    Wire.JobSummary best = JobRecords.interim(JobRecords.overall(record, figures), engine);
    try {
      Database.await(store.saveSolution(job.id(), best, Content.of(solution)));
      job.improve(best);
    } catch (Refusal refusal) {
      noteUnsaved(refusal);
    }
  }

  @Override
  public void incumbentDropped(Progress figures, IOException failure) {
    note(figures, true);
    noteUnsaved(DataFolder.writeFailure(failure));
  }

  private void noteUnsaved(Refusal refusal) {
    log.note("a solution was not saved: " + refusal.getMessage().replace("\n", "; "));
  }

  /** The session keeps the result meanwhile, which is cheaper than solving again. */
  @Override
  public void awaitRoom(IOException failure) {
    Refusal refusal = DataFolder.writeFailure(failure);
    job.waitForDisk(refusal);
    clock.pause(Dispatcher.RETRY_MILLIS, stop);
    if (stop.isRaised()) {
      throw refusal;
    }
  }
}
