package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchIds;
import coptcluster.engine.Engine;
import coptcluster.link.SystemClock;
import coptcluster.model.Progress;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.run.AttemptEnd;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.compound.CompoundRun;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Token;
import coptcluster.server.compound.TokenSource;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.session.BatchSession;
import coptcluster.server.session.Hardware;
import coptcluster.server.session.JobNumbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs races and tuning runs at their home. Each token beyond a job's own comes through a part: a
 * batch job of the same owner, which gets its task when it has its token, and is deleted when it
 * ends.
 */
final class CompoundJobs implements AttemptRunner.Compounds {
  /** Who takes a part's token, and who hears how the part has ended. */
  private record Awaited(TokenSource.Taker taker, Consumer<AttemptEnd> ended) {}

  private final BatchContext context;
  private final JobStore store;
  private final Dispatcher dispatcher;
  private final Supplier<Optional<String>> refusal;
  private final Set<BatchSession> following = ConcurrentHashMap.newKeySet();

  /** Who waits for each part's token, by the part's id. */
  private final Map<String, Awaited> takers = new ConcurrentHashMap<>();

  /** {@code refusal} says why this node can be no home of parts at present. */
  CompoundJobs(
      BatchContext context,
      JobStore store,
      Dispatcher dispatcher,
      Supplier<Optional<String>> refusal) {
    this.refusal = refusal;
    this.context = context;
    this.store = store;
    this.dispatcher = dispatcher;
  }

  @Override
  public BatchSession sessionFor(LiveJob job, BatchSession own) {
    return JobRecords.isCompound(job.record()) ? new CompoundSession(job, own, this) : own;
  }

  /**
   * Blocks until a compound job has ended.
   *
   * @param like the job that its parts take their owner, name and needs from
   * @param partEnded hears how each of its parts has ended
   */
  Outcome run(
      StoredJob like,
      Task task,
      Token own,
      Monitor monitor,
      CompoundRun.StateKeeper keeper,
      Consumer<AttemptEnd> partEnded,
      StopSignal stop) {
    TokenSource source =
        (wish, taker) ->
            request(PartRecords.of(newId(), like, wish), new Awaited(taker, partEnded));
    CompoundRun run =
        new CompoundRun(
            new CompoundRun.Setting(source, monitor, keeper, SystemClock.INSTANCE, threads()));
    // Every engine leaves the reading of a file to a worker, and none calls its solver for it.
    Engine reader = context.engines().engine(context.desk().inventory().engines().get(0), true);
    try (Strategies strategies = new Strategies(reader, spool(), threads(), stop)) {
      Strategy strategy;
      try {
        strategy = strategies.of(like, task, own.location().engine(), run);
      } catch (RuntimeException | Error e) {
        own.decline();
        throw e;
      }
      return run.run(strategy, own, stop);
    }
  }

  private String newId() {
    return BatchIds.of(context.desk().nodeId(), JobNumbers.next());
  }

  private TokenSource.Pending request(StoredJob part, Awaited awaited) {
    TokenSource.Taker taker = awaited.taker;
    Optional<String> refused = refusal.get();
    if (refused.isPresent()) {
      threads().execute(() -> taker.denied(refused.get()));
      return () -> {};
    }
    String id = part.getStatus().getJobId();
    takers.put(id, awaited);
    CompletableFuture<LiveJob> queued = dispatcher.submitPart(part);
    var unused =
        queued
            .thenCompose(LiveJob::end)
            .whenCompleteAsync((status, failure) -> deny(id, failure), threads());
    return new TokenSource.Pending() {
      @Override
      public void withdraw() {
        takers.remove(id);
        var unusedEnd = queued.thenComposeAsync(job -> job.cancel(StopReason.CLIENT), threads());
      }

      @Override
      public String reason() {
        LiveJob job = dispatcher.find(id);
        return job == null ? "" : job.status().getQueued().getReason().replace("\n", "; ");
      }
    };
  }

  /** The part has ended or was refused. Its taker is still there only if it never had a token. */
  private void deny(String id, @Nullable Throwable failure) {
    Awaited awaited = takers.remove(id);
    if (awaited != null) {
      Throwable cause =
          failure == null || failure.getCause() == null ? failure : failure.getCause();
      awaited.taker.denied(
          cause == null ? "its request was cancelled" : String.valueOf(cause.getMessage()));
    }
  }

  @Override
  public void runPart(LiveJob part, BatchSession session, StopSignal shutdown) {
    Awaited awaited = takers.remove(part.id());
    Consumer<AttemptEnd> ended = awaited == null ? unused -> {} : awaited.ended;
    PartToken token = token(part.record(), session, new Part(part, session, shutdown, ended));
    if (awaited == null) {
      token.decline();
    } else {
      awaited.taker.take(token);
    }
  }

  PartToken token(StoredJob owner, BatchSession session, PartToken.Holder holder) {
    return new PartToken(session, holder, this, store.meterToken(owner));
  }

  /** Keeps a part's own status and log, which can be looked at while it lives. */
  private final class Part implements PartToken.Holder {
    private final LiveJob job;
    private final BatchSession session;
    private final StopSignal shutdown;
    private final Consumer<AttemptEnd> ended;

    Part(LiveJob job, BatchSession session, StopSignal shutdown, Consumer<AttemptEnd> ended) {
      this.shutdown = shutdown;
      this.ended = ended;
      this.job = job;
      this.session = session;
    }

    @Override
    public boolean begin(Assignment assignment, StopSignal stop) {
      job.change(record -> PartRecords.assigned(record, assignment));
      shutdown.whenRaised(() -> stop.raise(StopReason.SHUTDOWN));
      return job.begin(session.opened(), stop);
    }

    @Override
    public void log(List<String> lines) {
      store.log(job.id()).add(lines);
    }

    @Override
    public void progress(Progress figures) {
      var unused = job.progress(Messages.toWire(figures));
    }

    @Override
    public void ended(AttemptEnd end, double seconds) {
      if (end instanceof AttemptEnd.Result result) {
        job.conclude(result.summary(), null, ByteString.EMPTY);
      } else if (end instanceof AttemptEnd.Failed failed) {
        job.fail(seconds, failed.cause());
      } else if (end instanceof AttemptEnd.Lost lost) {
        job.fail(seconds, lost.cause());
      } else {
        job.abandon();
        return;
      }
      ended.accept(end);
    }
  }

  /** Where a session of this node has its token. */
  Location location(Lease lease) {
    TokenDesk desk = context.desk();
    return new Location(desk.address(), lease.engine(), Hardware.of(lease, desk.inventory()));
  }

  /** The sessions of the parts that run. */
  Set<BatchSession> following() {
    return following;
  }

  Spool spool() {
    return context.spool();
  }

  Executor threads() {
    return context.blocking();
  }
}
