package coptcluster.server.session;
import coptcluster.server.network.Disconnect;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.ByteString;
import coptcluster.engine.Engine;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Inbox;
import coptcluster.server.network.Peer;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's hold on one token. It is not a connection: it lasts while links come and go, and
 * after it has ended it still hands out a result that its client never got.
 *
 * <p>It is open, then ending while its job stops, then ended, when the token is free. The token is
 * freed in {@link #releaseIfDue} and nowhere else.
 */
final class Session {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final StopReason CLIENT_GONE =
      new StopReason(StopReason.Kind.ABSENCE, "loss of the client's connection");
  private static final StopReason ORPHANED = new StopReason(StopReason.Kind.ABSENCE, "OrphanLimit");
  private static final StopReason DRAIN = StopReason.by("the draining of its node");

  /** A draining node waits this long for a program to write the solution that it has just got. */
  private static final long DRAIN_IDLE_MILLIS = 1_000;

  private final long number;
  private final Lease lease;
  private final Caller caller;
  private final Duration waited;
  private final SessionContext context;
  private final Wire.SessionOpened opened;
  private final Engine engine;
  private final Inbox inbox;
  private final Blobs blobs;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private volatile @Nullable Peer peer;

  // Guarded by this, which is never held while the inbox is called.
  private final SessionTimeouts timeouts;
  private @Nullable Job job;
  private long lastRetryKey;
  private long idleSinceMillis = now();
  private @Nullable StopReason endReason;
  private boolean releasing;
  private boolean yielded;
  private boolean evacuating;
  private @Nullable Refusal revocation;

  Session(
      long number,
      Lease lease,
      Peer peer,
      boolean keepRunning,
      Duration waited,
      ByteString secret,
      SessionContext context) {
    this.number = number;
    this.lease = lease;
    this.caller = peer.caller();
    this.peer = peer;
    this.context = context;
    this.waited = waited;
    this.timeouts =
        new SessionTimeouts(context.settings(), lease.request(), keepRunning, now());
    this.blobs = new Blobs(context.spool(), context.settings().maxModelBytes());
    this.inbox = new Inbox(context.blocking(), this::setReading);
    this.opened =
        Wire.SessionOpened.newBuilder()
            .setSessionId(lease.request().id())
            .setResumeSecret(secret)
            .setNode(context.desk().address())
            .setEngine(lease.engine().name())
            .setEngineVersion(lease.engine().version())
            .build();
    this.engine = context.engines().engine(lease.engine(), lease.isEngineNamed());
  }

  static long now() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }

  private void setReading(boolean reading) {
    Peer current = peer;
    if (current != null) {
      current.setReading(reading);
    }
  }

  void upload(Wire.Upload upload) {
    synchronized (this) {
      idleSinceMillis = now();
      timeouts.active(idleSinceMillis);
    }
    inbox.submit(() -> blobs.mayBlock(upload), () -> blobs.receive(upload));
  }

  void drop(Wire.Drop drop) {
    inbox.submit(blobs::isWriting, () -> drop.getBlobIdsList().forEach(blobs::drop));
    synchronized (this) {
      if (job != null && job.retryKey() == drop.getFinishedKey() && !job.isRunning()) {
        forgetJob();
      }
    }
  }

  /** Starts the job, or finds it again by its retry key. Either callback runs, on any thread. */
  void solve(Wire.Solve solve, Consumer<Job> follow, Consumer<Refusal> refuse) {
    inbox.submit(
        () -> false,
        () -> {
          try {
            follow.accept(findOrStart(solve));
          } catch (Refusal refusal) {
            releaseIfDue();
            refuse.accept(refusal);
          }
        });
  }

  private synchronized Job findOrStart(Wire.Solve solve) {
    if (job != null && job.retryKey() == solve.getRetryKey()) {
      return job;
    } else if (revocation != null) {
      throw revocation;
    } else if (endReason != null) {
      throw ended(endReason);
    } else if (solve.getRetryKey() <= lastRetryKey) {
      throw new Refusal(
          ErrorCode.INVALID,
          "retry key " + solve.getRetryKey() + " is not new, and its job is no longer kept");
    } else if (isSolving()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "a session runs one job at a time, and " + requireNonNull(job).id() + " has not ended");
    }
    Task task =
        Messages.fromWire(
            solve.getOrder(),
            blobs.get(solve.getModelId()),
            solve.getStartId() == 0 ? null : blobs.get(solve.getStartId()));
    if (evacuating && !task.action().isConversion()) {
      endReason = DRAIN;
      throw ended(DRAIN);
    }
    forgetJob();
    task.model().retain();
    if (task.start() != null) {
      task.start().retain();
    }
    String jobId = lease.request().batchJob().orElse(id() + "-" + JobNumbers.next());
    Job started =
        new Job(
            jobId,
            solve.getRetryKey(),
            lease,
            caller,
            lastRetryKey == 0 ? waited : Duration.ZERO,
            context.spool());
    job = started;
    timeouts.solveStarted(now());
    lastRetryKey = solve.getRetryKey();
    context.blocking().execute(() -> run(started, task, solve.getKeepId()));
    return started;
  }

  private void run(Job running, Task task, long keepId) {
    JobExecution.End end = JobExecution.run(running, engine, task, context.runner());
    if (keepId != 0 && end.arrays() != null) {
      Payload result = end.arrays().retain();
      inbox.submit(
          () -> blobs.isWriting() || !blobs.fitsMemory(result.size()),
          () -> blobs.keep(keepId, result));
    }
    synchronized (this) {
      // The client may ask for its next job the moment that it sees the event.
      running.markEnded();
      idleSinceMillis = now();
      timeouts.active(idleSinceMillis);
      running.events().add(end.event(), end.arrays());
    }
    if (!task.action().isConversion()) {
      JobExecution.log(running, end.event());
    }
    releaseIfDue();
  }

  /** Goes through the inbox, so that it cannot overtake the job that it is meant for. */
  void interrupt(long retryKey) {
    inbox.submit(
        () -> false,
        () -> {
          Job current = job();
          if (current != null && current.retryKey() == retryKey) {
            current.stop().raise(StopReason.CLIENT);
          }
        });
  }

  /** Stops the job, if any, and frees the token as soon as it has stopped. */
  void end(StopReason reason) {
    Job running;
    synchronized (this) {
      endReason = endReason == null ? reason : endReason;
      running = isSolving() ? job : null;
    }
    if (running != null) {
      running.stop().raise(reason);
    }
    releaseIfDue();
  }

  /** Ends the session for good, at an administrator's wish. False if that was done before. */
  boolean revoke(String by) {
    StopReason reason = StopReason.by(by);
    synchronized (this) {
      if (revocation != null) {
        return false;
      }
      // A home would take SESSION_ENDED for a crash, and start its batch job again.
      revocation =
          isBatch() ? new Refusal(ErrorCode.CANCELLED, ended(reason).getMessage()) : ended(reason);
      announceRevocation();
    }
    end(reason);
    return true;
  }

  synchronized boolean isRevoked() {
    return revocation != null;
  }

  private void announceRevocation() {
    Peer current = peer;
    if (revocation != null && current != null && !isBatch()) {
      Wire.SessionRevoked.Builder news =
          Wire.SessionRevoked.newBuilder().setMessage(revocation.getMessage());
      current.send(Messages.frame(0).setSessionRevoked(news).build());
    }
  }

  /**
   * Makes way for a drain: the session gives its token up once it is idle, and its next solve goes
   * to another node. Returns false if it keeps its token, but the drain need not wait for that.
   */
  boolean evacuate() {
    Requirements requirements = lease.request().requirements();
    if (isBatch() || requirements.allocationName().isPresent()) {
      return true; // These have no other node to go to.
    }
    synchronized (this) {
      evacuating = true;
      if (!isAtRest()) {
        return true;
      }
    }
    if (requirements.resources().isEmpty()) {
      giveWay(DRAIN, this::isAtRest);
      return true;
    }
    // The program may be using its counted resources, so they stay its own until its next solve.
    return false;
  }

  synchronized void cancelEvacuation() {
    evacuating = false;
  }

  private boolean isAtRest() {
    boolean resultUnderWay = job != null && (peer == null || job.events().hasReaders());
    return !isSolving() && !resultUnderWay && now() - idleSinceMillis >= DRAIN_IDLE_MILLIS;
  }

  private void releaseIfDue() {
    StopReason reason;
    synchronized (this) {
      if (endReason == null || releasing || isSolving()) {
        return;
      }
      releasing = true;
      reason = endReason;
    }
    inbox.submit(blobs::isWriting, blobs::close);
    context.desk().release(id(), () -> released.complete(null));
    LOG.info("session {} of {} ended by {}", id(), caller, reason);
  }

  /** Ends the session if its client has been away for too long. */
  void review() {
    StopReason reason;
    synchronized (this) {
      SessionTimeouts.Verdict verdict =
          endReason != null ? SessionTimeouts.Verdict.STAY : timeouts.verdict(isSolving(), now());
      if (verdict == SessionTimeouts.Verdict.STAY) {
        return;
      }
      reason =
          verdict == SessionTimeouts.Verdict.END_ORPHAN ? ORPHANED : CLIENT_GONE;
      endReason = reason;
    }
    end(reason);
  }

  /** What it would do for someone who wants its token. */
  synchronized Optional<Yield> possibleYield() {
    if (endReason != null) {
      return yielded && !releasing ? Optional.of(Yield.UNDER_WAY) : Optional.empty();
    }
    long millis = timeouts.yieldableMillis(isSolving(), now());
    Yield.Cost cost = isSolving() ? Yield.Cost.SOLVE : Yield.Cost.IDLE_SESSION;
    return millis < 0 ? Optional.empty() : Optional.of(new Yield(cost, millis));
  }

  /** Gives the token up, unless the session has become busy or its client is back. */
  void yieldToken() {
    boolean stopsSolve;
    synchronized (this) {
      stopsSolve = endReason == null && isSolving() && possibleYield().isPresent();
      if (stopsSolve) {
        endReason = CLIENT_GONE;
        yielded = true;
      }
    }
    if (stopsSolve) {
      end(CLIENT_GONE);
    } else {
      giveWay(StopReason.by("IdleRelease"), () -> !isSolving() && possibleYield().isPresent());
    }
  }

  /** Makes room for a newer session of the same process. False if it is busy, or has ended. */
  boolean lend() {
    synchronized (this) {
      if (endReason == null && !isSolving()) {
        forgetJob(); // A client offers a session only once it has the result.
      }
    }
    return giveWay(StopReason.by("another Envr of its program"), () -> job == null);
  }

  /** Tells an idle client that only a drain has ended its session, so that it awaits the node. */
  void announceRestart() {
    Peer current;
    synchronized (this) {
      current = isAtRest() && revocation == null ? peer : null;
    }
    if (current != null) {
      current.dismiss(ended(DRAIN));
    }
  }

  /** Ends the session if it is still idle, so that its client opens another for its next solve. */
  private boolean giveWay(StopReason reason, BooleanSupplier isIdle) {
    Peer current;
    synchronized (this) {
      if (endReason != null || !isIdle.getAsBoolean()) {
        return false;
      }
      endReason = reason;
      // A client that is still taking its result would take a dismissal for the loss of the job.
      current = job == null ? peer : null;
    }
    releaseIfDue();
    if (current != null) {
      current.dismiss(ended(reason));
    }
    return true;
  }

  synchronized void link(Peer next) {
    Peer previous = peer;
    peer = next;
    timeouts.linked();
    announceRevocation();
    if (previous != null) {
      previous.close();
    }
  }

  /** False if another connection had taken its place. */
  synchronized boolean unlink(Peer lost, Disconnect how) {
    if (!lost.equals(peer)) {
      return false;
    }
    peer = null;
    timeouts.unlinked(how, now());
    return true;
  }

  /** Whether a client that was away should hear of a job, or of who has ended the session. */
  synchronized boolean hasNewsForClient() {
    return job != null || (revocation != null && !isBatch());
  }

  synchronized void requireResumable() {
    if (endReason != null && !hasNewsForClient()) {
      throw ended(endReason);
    }
  }

  private static Refusal ended(StopReason reason) {
    return new Refusal(ErrorCode.SESSION_ENDED, "the session was ended by " + reason);
  }

  synchronized void forgetJob() {
    if (job != null) {
      job.events().retire();
      job = null;
    }
  }

  /** Whether a client may come back: not one that has the result, or let the solve be stopped. */
  synchronized boolean isAwaited() {
    return job != null
        && !isBatch()
        && !job.events().isDelivered()
        && !job.stop().reason().equals(Optional.of(CLIENT_GONE));
  }

  private boolean isBatch() {
    return lease.request().batchJob().isPresent();
  }

  private boolean isSolving() {
    return job != null && job.isRunning();
  }

  /** The running job, or the last one until its client has the result. */
  synchronized @Nullable Job job() {
    return job;
  }

  synchronized SessionView view() {
    Job running = isSolving() ? job : null;
    return new SessionView(
        number,
        lease,
        caller,
        running != null ? running.age() : Duration.ofMillis(now() - idleSinceMillis),
        running,
        peer != null,
        blobs.isReceiving());
  }

  CompletableFuture<Void> released() {
    return released;
  }

  String id() {
    return lease.request().id();
  }

  Request request() {
    return lease.request();
  }

  Caller caller() {
    return caller;
  }

  Engine engine() {
    return engine;
  }

  Wire.SessionOpened opened() {
    return opened;
  }
}
