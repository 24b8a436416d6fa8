package coptcluster.server.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Listener;
import coptcluster.server.network.Peer;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sessions that hold a token on this node, and those that have ended with news for their
 * clients.
 */
public final class Sessions implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
  private static final Duration REVIEW_PAUSE = Duration.ofMillis(100);

  /** How long jobs get to stop, and their clients to take the results, when the daemon stops. */
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(15);

  /**
   * A job that began this long ago has its result stored unless it is confirmed, as its client may
   * be asleep without the node knowing yet. A client that is awake confirms with its next
   * heartbeat.
   */
  private static final Duration STORE_AFTER = Duration.ofSeconds(10);

  /** A session that a connection has just taken, and what to tell its client. */
  record Linked(Session session, Wire.SessionOpened answer) {}

  private final SessionContext context;
  private final AtomicLong numbers = new AtomicLong();
  private final SessionTable table = new SessionTable();
  private final ClientRequests requests = new ClientRequests(numbers::incrementAndGet);
  private final Object yielding = new Object();
  private final ResultKeeper results;
  private final AbandonedSessions abandoned;
  private final Routine reviewer;
  private final Routine storer;
  private volatile boolean closing;
  private volatile boolean evacuated;
  private long yieldable;

  /** Reads back the results that an earlier start has left, so it blocks. */
  public Sessions(SessionContext context, ResultStore store) {
    this.context = context;
    results = new ResultKeeper(store, Session::now);
    for (ResultStore.Stored stored : results.restore(context.settings().keepResults())) {
      long ageMillis = Math.max(0, Duration.between(stored.since(), Instant.now()).toMillis());
      table.park(Session.restore(stored.result(), context), Session.now() - ageMillis);
    }
    expireParked();
    abandoned = new AbandonedSessions(context, this::endAbandoned);
    reviewer = Routine.start("sessions", REVIEW_PAUSE, REVIEW_PAUSE, this::review);
    storer =
        Routine.start(
            "results", REVIEW_PAUSE, REVIEW_PAUSE, () -> results.update(this::waitingResults));
    context
        .desk()
        .onOtherEffects(
            effect -> {
              if (effect instanceof Effect.YieldWanted) {
                context.blocking().execute(this::yieldOne);
              } else if (effect instanceof Effect.Displace order) {
                context.blocking().execute(() -> displace(order));
              }
            });
  }

  /** What serves a connection in the client's role. */
  public Conversation converse(Peer peer) {
    return new ClientConversation(peer, this, context);
  }

  /** What serves a connection from the home of a batch job. */
  public Conversation converseWithHome(Peer peer) {
    return new HomeConversation(peer, this, context);
  }

  /** The owner of a batch job's session. */
  Caller batchOwner(String sessionId) {
    return table
        .find(sessionId)
        .map(Session::identity)
        .filter(SessionIdentity::isBatch)
        .orElseThrow(Sessions::gone)
        .caller();
  }

  private static Refusal gone() {
    return new Refusal(ErrorCode.SESSION_ENDED, "the server no longer has the session");
  }

  Linked open(Lease lease, Peer peer, boolean keepRunning, Duration waited) {
    ByteString secret = SessionSecret.generate();
    SessionIdentity identity = new SessionIdentity(lease, peer.caller(), SessionSecret.of(secret));
    Session session = create(identity, keepRunning, waited);
    Linked linked = link(session, peer, secret);
    table.add(session);
    // A batch job's session is that one job, whose end is logged. Its time is measured by its home,
    // which alone knows whose secret the job belongs to.
    if (!identity.isBatch()) {
      TokenMeter.Hold hold =
          context.meter().hold(peer.caller().owner(), lease.request().requirements());
      var unused = session.released().thenRun(hold::close);
      LOG.info("session {} opened for {} on {}", session.id(), peer.caller(), lease.engine());
    }
    return linked;
  }

  /**
   * Opens the session of a batch job whose home is this node. If that fails, it frees the token.
   */
  public BatchSession openForHome(Lease lease) {
    try {
      Caller owner = HomeConversation.owner(lease);
      Session session =
          create(new SessionIdentity(lease, owner, SessionSecret.NONE), true, Duration.ZERO);
      table.add(session);
      return new OwnBatchSession(
          session,
          context,
          () -> {
            session.close();
            table.remove(session);
          });
    } catch (RuntimeException | Error e) {
      context.desk().release(lease.request().id(), () -> {});
      throw e;
    }
  }

  private Session create(SessionIdentity identity, boolean keepRunning, Duration waited) {
    if (closing) {
      throw Listener.shuttingDown();
    }
    Session session =
        new Session(numbers.incrementAndGet(), identity, keepRunning, waited, context);
    var unused = session.released().thenRun(() -> table.park(session, Session.now()));
    return session;
  }

  Linked resume(Wire.ResumeSession request, Peer peer) {
    return link(
        findOwn(request, peer).orElseThrow(Sessions::gone), peer, request.getResumeSecret());
  }

  private Linked link(Session session, Peer peer, ByteString secret) {
    session.link(peer);
    return new Linked(
        session, session.identity().describe(context.desk()).setResumeSecret(secret).build());
  }

  /** Ends a session for its client, so that nothing of it is kept. */
  CompletableFuture<Void> close(Session session) {
    session.close();
    return session.released().thenRun(() -> table.remove(session));
  }

  private void endAbandoned(Abandonment left) {
    Session session = table.find(left.sessionId()).orElse(null);
    if (session != null && session.identity().secret().matchesDigest(left.secretDigest())) {
      LOG.info("session {} was abandoned by its client", session.id());
      var unused = close(session);
    }
  }

  AbandonedSessions abandoned() {
    return abandoned;
  }

  /** The caller's own among the sessions that it offers to end, by id and in its order. */
  Map<String, Session> lenders(List<Wire.ResumeSession> offered, Peer peer) {
    Map<String, Session> own = new LinkedHashMap<>();
    offered.forEach(each -> findOwn(each, peer).ifPresent(found -> own.put(found.id(), found)));
    return own;
  }

  private Optional<Session> findOwn(Wire.ResumeSession proof, Peer peer) {
    return table
        .find(proof.getSessionId())
        .filter(session -> session.identity().isOwnedBy(peer.caller(), proof.getResumeSecret()));
  }

  /** The session that a job's id names. That id is the session's and a number. */
  Optional<Session> findByJob(String jobId) {
    return table.find(jobId.substring(0, Math.max(0, jobId.lastIndexOf('-'))));
  }

  /** The sessions that hold a token, oldest first. */
  public List<SessionView> views() {
    return table.open().stream()
        .map(Session::view)
        .sorted(Comparator.comparingLong(SessionView::number))
        .toList();
  }

  /** The parts of allocations that hold tokens here, oldest first. */
  public List<AllocationView> allocations() {
    return requests.allocations();
  }

  ClientRequests requests() {
    return requests;
  }

  /** Ends the chosen sessions, allocations and waiting requests for good, and returns them. */
  public List<Request> revoke(Predicate<Request> chosen, String reason) {
    // Waiting requests go first, or they would take the tokens that the others free.
    List<Request> revoked = new ArrayList<>(requests.revoke(chosen, reason));
    for (Session session : table.open()) {
      if (chosen.test(session.request()) && session.revoke(reason)) {
        revoked.add(session.request());
      }
    }
    return revoked;
  }

  /**
   * Sends the sessions that are idle by now, and the next solve of each other one, to other nodes.
   * Returns how many idle sessions keep their tokens all the same.
   */
  public int evacuate() {
    evacuated = true;
    int staying = 0;
    for (Session session : table.open()) {
      staying += Evacuation.evacuate(session) ? 0 : 1;
    }
    return staying;
  }

  /** Lets the sessions that are still here solve here again. */
  public void cancelEvacuation() {
    evacuated = false;
    table.open().forEach(session -> session.setEvacuating(false));
  }

  /** Whether a session that has ended keeps a result for a client that is away. */
  public boolean hasAwaitedResult() {
    return table.parked().stream()
        .flatMap(session -> session.waitingResult().stream())
        .anyMatch(WaitingResult::isAwaited);
  }

  private void review() {
    table.open().forEach(Session::review);
    expireParked();
    long idle =
        table.open().stream().filter(session -> session.possibleYield().isPresent()).count();
    if (idle != yieldable) {
      context.desk().execute(scheduler -> scheduler.setYieldable((int) idle));
      yieldable = idle;
    }
  }

  private void expireParked() {
    table.expire(Session.now() - context.settings().keepResults().toMillis());
  }

  /**
   * Stores every result that waits for its client, and returns how many the store could not take.
   * It blocks.
   */
  public int storeResults() {
    expireParked();
    return results.flush(this::waitingResults);
  }

  /**
   * An open session's client usually confirms its result in a moment, so that of a short job is
   * stored only before a restart.
   */
  private List<WaitingResult> waitingResults() {
    List<WaitingResult> due = new ArrayList<>();
    for (Session session : table.all()) {
      boolean atOnce = closing || session.released().isDone() || session.isEvacuating();
      session
          .waitingResult()
          .filter(result -> atOnce || result.job().age().compareTo(STORE_AFTER) >= 0)
          .ifPresent(due::add);
    }
    return due;
  }

  /** The order comes again, so it does not matter if the session is still being opened. */
  private void displace(Effect.Displace order) {
    table
        .find(order.requestId())
        .ifPresent(
            session -> session.end(new StopReason(StopReason.Kind.DISPLACED, order.cause())));
  }

  private void yieldOne() {
    synchronized (yielding) {
      table.open().stream()
          .flatMap(
              session -> session.possibleYield().map(offer -> Map.entry(offer, session)).stream())
          .min(Map.Entry.comparingByKey())
          .ifPresent(cheapest -> cheapest.getValue().yieldToken());
    }
  }

  /**
   * Stops every job, and gives each client the time to take its best solution. The rest is stored.
   */
  @Override
  public void close() {
    closing = true;
    reviewer.close();
    abandoned.close();
    List<Session> all = List.copyOf(table.open());
    if (evacuated) {
      all.forEach(Evacuation::announceRestart);
      table.parked().forEach(Evacuation::announceRestart);
    }
    // Also those that have ended, since their results may still be on the way.
    List<Job> jobs = all.stream().flatMap(session -> session.jobs().stream()).toList();
    all.forEach(session -> session.end(StopReason.SHUTDOWN));
    long deadline = Session.now() + SHUTDOWN_PATIENCE.toMillis();
    while (Session.now() < deadline
        && jobs.stream().anyMatch(job -> job.isRunning() || job.events().hasReaders())) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
    storer.close();
    storeResults();
  }
}
