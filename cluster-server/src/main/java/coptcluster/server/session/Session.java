package coptcluster.server.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.engine.Engine;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Peer;
import coptcluster.server.scheduling.Request;
import coptcluster.server.session.SessionTimeouts.Verdict;
import java.time.Duration;
import java.util.List;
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
 * freed in {@link #releaseIfDue} and nowhere else. The lock is never held while a step is given to
 * the inbox.
 */
final class Session {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  /** A draining node waits this long for a program to write the solution that it has just got. */
  private static final long DRAIN_IDLE_MILLIS = 1_000;

  /** In place of the number that administrators see of a session with a token. */
  private static final long RESTORED = 0;

  private final long number;
  private final SessionIdentity identity;
  private final Duration waited;
  private final SessionContext context;
  private final SessionInbox inbox;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private volatile @Nullable Peer peer;

  @GuardedBy("this")
  private final SessionTimeouts timeouts;

  @GuardedBy("this")
  private final JobSlot slot = new JobSlot();

  @GuardedBy("this")
  private @Nullable SessionEnd end;

  @GuardedBy("this")
  private boolean releasing;

  @GuardedBy("this")
  private boolean yielding;

  @GuardedBy("this")
  private boolean evacuating;

  @GuardedBy("this")
  private boolean closedByClient;

  /** Its client is this daemon, which needs no connection. */
  @GuardedBy("this")
  private boolean atHome;

  Session(
      long number,
      SessionIdentity identity,
      boolean keepRunning,
      Duration waited,
      SessionContext context) {
    this.number = number;
    this.identity = identity;
    this.waited = waited;
    this.context = context;
    this.timeouts = new SessionTimeouts(context.settings(), request(), keepRunning, now());
    this.inbox = new SessionInbox(context, this::setReading);
  }

  /** A session of an earlier start of the daemon. It has ended, and holds no token. */
  static Session restore(WaitingResult result, SessionContext context) {
    Session session = new Session(RESTORED, result.session(), false, Duration.ZERO, context);
    synchronized (session) {
      session.slot.put(result.job());
      session.end = result.end();
      session.releasing = true;
    }
    session.inbox.close();
    session.released.complete(null);
    return session;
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
      timeouts.active(now());
    }
    inbox.upload(upload);
  }

  void drop(Wire.Drop drop) {
    inbox.drop(drop.getBlobIdsList());
    synchronized (this) {
      slot.confirm(drop.getFinishedKey());
    }
  }

  /** Starts the job, or finds it again by its retry key. Either callback runs, on any thread. */
  void solve(Wire.Solve solve, Consumer<Job> follow, Consumer<Refusal> refuse) {
    inbox.inTurn(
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
    Job known = slot.find(solve.getRetryKey());
    if (known != null) {
      return known;
    } else if (end != null) {
      throw identity.isBatch() ? end.refusalForHome() : end.refusal();
    }
    slot.requireRoomFor(solve);
    Task task = inbox.task(solve);
    if (evacuating && !slot.isSolving() && !task.action().isConversion()) {
      end = SessionEnd.by(SessionEnd.DRAIN);
      throw end.refusal();
    }
    Job job =
        slot.begin(
            solve.getRetryKey(),
            solve.getWithinKey() != 0,
            task,
            identity,
            waited,
            context.spool());
    Engine engine = engine();
    JobWork work = waiting -> run(job, waiting.orElse(engine), task, solve.getKeepId());
    job.outer().ifPresentOrElse(outer -> outer.questions().runMeanwhile(work), () -> start(work));
    return job;
  }

  private synchronized void start(JobWork work) {
    timeouts.solveStarted(now());
    context.blocking().execute(() -> work.run(Optional.empty()));
  }

  /** Begins the one job of a home that is this node, which then calls {@link #run} itself. */
  synchronized Job beginForHome(Task task) {
    if (end != null) {
      throw end.refusalForHome();
    }
    atHome = true;
    timeouts.solveStarted(now());
    return slot.begin(1, false, task, identity, waited, context.spool());
  }

  void run(Job job, Engine engine, Task task, long keepId) {
    JobExecution.End last = JobExecution.run(job, engine, task, context.runner());
    if (keepId != 0 && last.arrays() != null) {
      inbox.keep(keepId, last.arrays().retain());
    }
    synchronized (this) {
      // The client may ask for its next job the moment that it sees the event.
      job.markEnded();
      timeouts.active(now());
      job.events().add(last.event(), last.arrays());
      job.questions().takeInner().ifPresent(this::start);
    }
    JobExecution.log(job, task, last.event());
    releaseIfDue();
  }

  /** Goes through the inbox, so that it cannot overtake the job that it is meant for. */
  void interrupt(long retryKey) {
    inbox.inTurn(() -> find(retryKey).ifPresent(job -> job.stop().raise(StopReason.CLIENT)));
  }

  void answer(Wire.CallbackAnswer answer) {
    inbox.answer(answer, () -> find(answer.getRetryKey()));
  }

  private synchronized Optional<Job> find(long retryKey) {
    return Optional.ofNullable(slot.find(retryKey));
  }

  /** Stops the job, if any, and frees the token as soon as it has stopped. */
  void end(StopReason reason) {
    synchronized (this) {
      end = requireNonNullElse(end, SessionEnd.by(reason));
    }
    jobs().stream().filter(Job::isRunning).forEach(job -> job.stop().raise(reason));
    releaseIfDue();
  }

  /** Ends the session for a client that wants nothing more of it, not even a result. */
  void close() {
    synchronized (this) {
      closedByClient = true;
    }
    end(StopReason.CLIENT);
  }

  /** Ends the session for good, for an administrator. False if that was done before. */
  boolean revoke(String by) {
    StopReason reason = StopReason.by(by);
    synchronized (this) {
      if (isRevoked()) {
        return false;
      }
      end = new SessionEnd(reason, true);
      announceRevocation();
    }
    end(reason);
    return true;
  }

  synchronized boolean isRevoked() {
    return end != null && end.revoked();
  }

  @GuardedBy("this")
  private void announceRevocation() {
    Peer current = peer;
    if (end != null && end.revoked() && current != null && !identity.isBatch()) {
      current.send(end.revocation());
    }
  }

  private void releaseIfDue() {
    StopReason reason;
    synchronized (this) {
      if (end == null || releasing || slot.isSolving()) {
        return;
      }
      releasing = true;
      reason = end.reason();
    }
    inbox.close();
    context.desk().release(id(), () -> released.complete(null));
    if (!identity.isBatch() || !reason.equals(StopReason.CLIENT)) {
      LOG.info("session {} of {} ended by {}", id(), identity.caller(), reason);
    }
  }

  /** Ends the session if its client has been away for too long. */
  void review() {
    StopReason reason;
    synchronized (this) {
      Verdict verdict = end != null ? Verdict.STAY : timeouts.verdict(slot.activity(), now());
      if (verdict == Verdict.STAY) {
        return;
      }
      reason = verdict == Verdict.END_ORPHAN ? SessionEnd.ORPHANED : SessionEnd.CLIENT_GONE;
      end = SessionEnd.by(reason);
    }
    end(reason);
  }

  /** What it would do for someone who wants its token. */
  synchronized Optional<Yield> possibleYield() {
    if (end != null) {
      return yielding ? Optional.of(Yield.UNDER_WAY) : Optional.empty();
    }
    long millis = timeouts.yieldableMillis(slot.activity(), now());
    Yield.Cost cost = slot.isSolving() ? Yield.Cost.SOLVE : Yield.Cost.IDLE_SESSION;
    return millis < 0 ? Optional.empty() : Optional.of(new Yield(cost, millis));
  }

  /** Gives the token up, unless the session has become busy or its client is back. */
  void yieldToken() {
    boolean stopsSolve;
    synchronized (this) {
      stopsSolve = end == null && slot.isSolving() && possibleYield().isPresent();
      if (stopsSolve) {
        end = SessionEnd.by(SessionEnd.CLIENT_GONE);
        yielding = true;
      }
    }
    if (stopsSolve) {
      end(SessionEnd.CLIENT_GONE);
    } else {
      giveWay(SessionEnd.IDLE, () -> possibleYield().isPresent());
    }
  }

  /** Makes room for a newer session of the same process. False if it is busy, or has ended. */
  boolean lend() {
    synchronized (this) {
      if (end == null && !slot.isSolving()) {
        slot.clear(); // A client offers a session only once it has the result.
      }
    }
    return giveWay(SessionEnd.LENT, () -> jobs().isEmpty());
  }

  synchronized boolean isEvacuating() {
    return evacuating;
  }

  synchronized void setEvacuating(boolean changed) {
    evacuating = changed;
  }

  synchronized boolean isAtRest() {
    boolean resultUnderWay =
        jobs().stream().anyMatch(job -> peer == null || job.events().hasReaders());
    return !slot.isSolving() && !resultUnderWay && timeouts.idleMillis(now()) >= DRAIN_IDLE_MILLIS;
  }

  /** Its client, if that is connected, at rest, and free to open another session. */
  synchronized Optional<Peer> idleClient() {
    return Optional.ofNullable(isAtRest() && !isRevoked() ? peer : null);
  }

  /** Ends the session if it is still idle, so that its client opens another for its next solve. */
  boolean giveWay(StopReason reason, BooleanSupplier isIdle) {
    Peer current;
    synchronized (this) {
      if (end != null || slot.isSolving() || !isIdle.getAsBoolean()) {
        return false;
      }
      end = SessionEnd.by(reason);
      // A client that is still taking its result would take a dismissal for the loss of the job.
      current = slot.isEmpty() ? peer : null;
    }
    releaseIfDue();
    if (current != null) {
      current.dismiss(SessionEnd.by(reason).refusal());
    }
    return true;
  }

  /** Takes a connection in the place of the last, unless the session has ended and has no news. */
  synchronized void link(Peer next) {
    if (end != null && !hasNewsForClient()) {
      throw end.refusal();
    }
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
    boolean displaced = end != null && end.isDisplacement() && !closedByClient;
    return !slot.isEmpty() || displaced || (isRevoked() && !identity.isBatch());
  }

  /** The result that its client has not confirmed. A home runs its job again rather than wait. */
  synchronized Optional<WaitingResult> waitingResult() {
    SessionEnd afterRestart = requireNonNullElse(end, SessionEnd.by(StopReason.SHUTDOWN));
    return Optional.ofNullable(closedByClient || identity.isBatch() ? null : slot.ended())
        .map(job -> new WaitingResult(identity, afterRestart, job));
  }

  synchronized void forgetJob() {
    slot.clear();
  }

  /** The running jobs, and the last ones until their client has the results. */
  synchronized List<Job> jobs() {
    return slot.jobs();
  }

  synchronized SessionView view() {
    Job running = slot.running();
    return new SessionView(
        number,
        identity.lease(),
        identity.caller(),
        running != null ? running.age() : Duration.ofMillis(timeouts.idleMillis(now())),
        running,
        slot.runningInside(),
        peer != null || atHome,
        inbox.isReceiving());
  }

  CompletableFuture<Void> released() {
    return released;
  }

  SessionIdentity identity() {
    return identity;
  }

  String id() {
    return identity.id();
  }

  Request request() {
    return identity.lease().request();
  }

  /** Only a session that was restored can lack it, if the engine has gone since. */
  boolean hasEngine() {
    return context.engines().knows(identity.lease().engine());
  }

  Engine engine() {
    return context.engines().engine(identity.lease().engine(), identity.lease().isEngineNamed());
  }
}
