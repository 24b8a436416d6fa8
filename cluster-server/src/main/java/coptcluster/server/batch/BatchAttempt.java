package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.FrameLine;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import coptcluster.server.store.IncomingBytes;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One attempt: it sends the stored model to a session, and stores what the job reports. */
final class BatchAttempt {
  private static final long RETRY_KEY = 1;

  /**
   * Connections that may be lost in a row with no news of the job, so that a bad path cannot loop.
   */
  private static final int MAX_FRUITLESS_LINES = 10;

  /** The attempt's last event. The receiver closes the arrays. */
  record Result(Wire.JobSummary summary, Payload arrays) {}

  /** This node's disk did not take an event's arrays, which have been read and dropped. */
  private static final class NoRoom extends Exception {
    private static final long serialVersionUID = 1;
    final Refusal refusal;

    NoRoom(Refusal refusal) {
      super(refusal);
      this.refusal = refusal;
    }
  }

  private final LiveJob job;
  private final JobStore store;
  private final Spool spool;
  private final JobLog log;
  private long blobs;
  private long lastSequence;
  private long startedNanos;
  private double pointSeconds = Double.NEGATIVE_INFINITY;

  BatchAttempt(LiveJob job, JobStore store, Spool spool) {
    this.job = job;
    this.store = store;
    this.spool = spool;
    this.log = store.log(job.id());
  }

  /** How long the node has had the job. */
  double seconds() {
    return startedNanos == 0 ? 0 : (System.nanoTime() - startedNanos) / 1e9;
  }

  Result run(BatchSession session, StopSignal stop) throws IOException {
    JobStore.Kept kept = store.open(job.id());
    Optional<Payload> start =
        kept.solution().filter(unused -> BatchReport.hasSolution(kept.job().getStatus()));
    Wire.BatchJob status = job.record.getStatus();
    log.note(
        "attempt "
            + status.getAttempts()
            + " starts on "
            + status.getNode()
            + (start.isEmpty()
                ? ""
                : " from the best solution so far, "
                    + kept.job().getStatus().getSummary().getFigures().getObjective()));
    Wire.Solve.Builder solve =
        Wire.Solve.newBuilder()
            .setRetryKey(RETRY_KEY)
            .setOrder(JobRecords.nextOrder(job.record))
            .setSendIncumbents(true);
    for (int fruitless = 0; ; fruitless++) {
      long heard = lastSequence;
      long since = System.nanoTime();
      try {
        if (startedNanos == 0) {
          // Should the job have begun after all, the retry key finds it, whatever the blobs.
          solve.setModelId(upload(session.line(), kept.model()));
          solve.setStartId(start.isEmpty() ? 0 : upload(session.line(), start.get()));
        }
        session.line().ask(Messages.frame(0).setSolve(solve.setAfterSequence(lastSequence)));
        stop.whenRaised(
            () ->
                session.post(
                    Messages.frame(0)
                        .setInterrupt(Wire.Interrupt.newBuilder().setRetryKey(RETRY_KEY))));
        return follow(session.line(), solve, stop);
      } catch (IOException loss) {
        fruitless =
            lastSequence > heard || NANOSECONDS.toMinutes(System.nanoTime() - since) > 0
                ? 0
                : fruitless;
        if (fruitless >= MAX_FRUITLESS_LINES) {
          throw loss;
        }
        session.resume(loss);
      }
    }
  }

  private long upload(FrameLine line, Payload payload) throws IOException {
    Wire.Upload header =
        Wire.Upload.newBuilder().setBlobId(++blobs).setSize(payload.size()).build();
    for (long offset = 0; offset < payload.size(); offset += Protocol.CHUNK_BYTES) {
      line.send(
          Messages.frame(0)
              .setUpload(
                  header.toBuilder()
                      .addPieces(
                          Wire.Piece.newBuilder().setData(Messages.chunk(payload, offset)))));
    }
    return header.getBlobId();
  }

  private Result follow(FrameLine line, Wire.Solve.Builder solve, StopSignal stop)
      throws IOException {
    while (true) {
      Wire.Frame frame = line.next();
      startedNanos = startedNanos == 0 ? System.nanoTime() : startedNanos;
      Wire.JobEvent event = frame.getJobEvent();
      switch (event.getKindCase()) {
        case LOG -> log.add(event.getLog().getLinesList());
        case PROGRESS -> note(event.getProgress(), false);
        case INCUMBENT -> {
          note(event.getIncumbent(), true);
          try (Payload solution = arrays(event, line)) {
            keepIfBetter(event.getIncumbent(), event.getEngine(), solution);
          } catch (NoRoom full) {
            noteUnsaved(full.refusal);
          }
        }
        case RESULT -> {
          try {
            return new Result(event.getResult(), arrays(event, line));
          } catch (NoRoom full) {
            awaitRoom(full.refusal, stop);
            line.ask(Messages.frame(0).setSolve(solve.setAfterSequence(lastSequence)));
            continue;
          }
        }
        case FAILURE -> throw Messages.fromWire(event.getFailure());
        case KIND_NOT_SET -> {} // JobStarted, or an event of a later release.
      }
      lastSequence = Math.max(lastSequence, event.getSequence());
    }
  }

  private Payload arrays(Wire.JobEvent event, FrameLine line) throws IOException, NoRoom {
    try (IncomingBytes bytes = new IncomingBytes(spool, event.getDataSize())) {
      long left = event.getDataSize();
      for (ByteString part = event.getData(); ; part = line.next().getData().getData()) {
        left -= part.size();
        try {
          if (bytes.add(part)) {
            return bytes.take();
          }
        } catch (Refusal refusal) {
          if (refusal.code() != ErrorCode.STORAGE) {
            throw refusal;
          }
          while (left > 0) {
            left -= line.next().getData().getData().size();
          }
          throw new NoRoom(refusal);
        }
      }
    }
  }

  /** The session keeps the result meanwhile, which is cheaper than solving again. */
  private void awaitRoom(Refusal refusal, StopSignal stop) {
    job.waitForDisk(refusal);
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    stop.whenRaised(() -> stopped.complete(true));
    if (stopped.completeOnTimeout(false, Dispatcher.RETRY_SECONDS, SECONDS).join()) {
      throw refusal;
    }
  }

  /** Points grow sparser as the solve goes on, so that days of it stay a short series. */
  private void note(Wire.Figures figures, boolean improved) {
    Wire.Figures overall = JobRecords.overall(job.record, figures);
    job.progress = overall;
    if (improved || overall.getSeconds() >= 1.005 * pointSeconds + 0.2) {
      pointSeconds = overall.getSeconds();
      log.add(Messages.fromWire(overall));
    }
  }

  private void noteUnsaved(Refusal refusal) {
    log.note("a solution was not saved: " + refusal.getMessage().replace("\n", "; "));
  }

  /** Stores a solution for the next attempt to start from. The solve goes on if that fails. */
  void keepIfBetter(Wire.Figures figures, String engine, Payload solution) {
    if (Double.isNaN(figures.getObjective())
        || solution.size() == 0
        || JobRecords.bestBeats(job.record, figures.getObjective())) {
      return;
    }
    Wire.JobSummary best = JobRecords.interim(JobRecords.overall(job.record, figures), engine);
    try {
      Database.await(store.saveSolution(job.id(), best, Content.of(solution)));
    } catch (Refusal refusal) {
      noteUnsaved(refusal);
      return;
    }
    synchronized (job) {
      job.record = JobRecords.withBest(job.record, best);
    }
  }
}
