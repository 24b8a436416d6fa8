package coptcluster.server.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Listener;
import coptcluster.server.network.Peer;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sessions that hold a token on this node, and those that have ended with news for their
 * clients.
 */
public final class Sessions implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
  private static final Duration REVIEW_PAUSE = Duration.ofMillis(100);
  private static final int MAX_PARKED = 1_000;

  /** How long jobs get to stop, and their clients to take the results, when the daemon stops. */
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(15);

  private record Parked(Session session, long sinceMillis) {}

  private final SessionContext context;
  private final SecureRandom random = new SecureRandom();
  private final AtomicLong numbers = new AtomicLong();
  private final Map<String, Session> open = new ConcurrentHashMap<>();
  private final Map<String, Parked> parked = new LinkedHashMap<>();
  private final ClientRequests requests = new ClientRequests(numbers::incrementAndGet);
  private final Object yielding = new Object();
  private final Routine reviewer;
  private volatile boolean closing;
  private volatile boolean evacuated;
  private long yieldable;

  public Sessions(SessionContext context) {
    this.context = context;
    reviewer = Routine.start("sessions", REVIEW_PAUSE, REVIEW_PAUSE, this::review);
    context
        .desk()
        .onOtherEffects(
            effect -> {
              if (effect instanceof Effect.YieldWanted) {
                context.blocking().execute(this::yieldOne);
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
    Session session = find(sessionId);
    if (session == null || session.request().batchJob().isEmpty()) {
      throw gone();
    }
    return session.caller();
  }

  private static Refusal gone() {
    return new Refusal(ErrorCode.SESSION_ENDED, "the server no longer has the session");
  }

  Session open(Lease lease, Peer peer, boolean keepRunning, Duration waited) {
    if (closing) {
      throw Listener.shuttingDown();
    }
    byte[] secret = new byte[16];
    random.nextBytes(secret);
    Session session =
        new Session(
            numbers.incrementAndGet(),
            lease,
            peer,
            keepRunning,
            waited,
            ByteString.copyFrom(secret),
            context);
    open.put(session.id(), session);
    var unused = session.released().thenRun(() -> park(session));
    LOG.info("session {} opened for {} on {}", session.id(), peer.caller(), lease.engine());
    return session;
  }

  private synchronized void park(Session session) {
    open.remove(session.id());
    Job job = session.job();
    if (job != null) {
      job.events().trim(JobEvents.PARKED_BYTES);
    }
    if (session.hasNewsForClient()) {
      parked.put(session.id(), new Parked(session, Session.now()));
    }
  }

  /** Ends a session at its client's wish, so that nothing of it is kept. */
  CompletableFuture<Void> close(Session session) {
    session.end(StopReason.CLIENT);
    return session.released().thenRun(() -> unpark(session));
  }

  private synchronized void unpark(Session session) {
    open.remove(session.id());
    parked.remove(session.id());
    session.forgetJob();
  }

  Session resume(Wire.ResumeSession request, Peer peer) {
    Session session = findOwn(request, peer).orElseThrow(Sessions::gone);
    session.requireResumable();
    session.link(peer);
    return session;
  }

  /** The caller's own among the sessions that it offers to end, by id and in its order. */
  Map<String, Session> lenders(List<Wire.ResumeSession> offered, Peer peer) {
    Map<String, Session> own = new LinkedHashMap<>();
    offered.forEach(each -> findOwn(each, peer).ifPresent(found -> own.put(found.id(), found)));
    return own;
  }

  private Optional<Session> findOwn(Wire.ResumeSession proof, Peer peer) {
    return Optional.ofNullable(find(proof.getSessionId()))
        .filter(session -> peer.caller().isSameUser(session.caller().who()))
        .filter(
            session ->
                MessageDigest.isEqual(
                    session.opened().getResumeSecret().toByteArray(),
                    proof.getResumeSecret().toByteArray()));
  }

  /** The session of a job that this node still has. A job's id is its session's and a number. */
  @Nullable Session findByJob(String jobId) {
    Session session = find(jobId.substring(0, Math.max(0, jobId.lastIndexOf('-'))));
    Job job = session == null ? null : session.job();
    return job != null && job.id().equals(jobId) ? session : null;
  }

  private synchronized @Nullable Session find(String sessionId) {
    Parked ended = parked.get(sessionId);
    return ended != null ? ended.session : open.get(sessionId);
  }

  /** The sessions that hold a token, oldest first. */
  public List<SessionView> views() {
    return open.values().stream()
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
    for (Session session : open.values()) {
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
    for (Session session : open.values()) {
      staying += session.evacuate() ? 0 : 1;
    }
    return staying;
  }

  /** Lets the sessions that are still here solve here again. */
  public void cancelEvacuation() {
    evacuated = false;
    open.values().forEach(Session::cancelEvacuation);
  }

  /** Whether a session that has ended keeps a result for a client that is away. */
  public boolean hasAwaitedResult() {
    return parkedSessions().stream().anyMatch(Session::isAwaited);
  }

  private void review() {
    open.values().forEach(Session::review);
    expireParked();
    long idle = open.values().stream().filter(session -> session.possibleYield().isPresent()).count();
    if (idle != yieldable) {
      context.desk().execute(scheduler -> scheduler.setYieldable((int) idle));
      yieldable = idle;
    }
  }

  private synchronized void expireParked() {
    long keptSince = Session.now() - context.settings().keepResults().toMillis();
    for (Parked ended : List.copyOf(parked.values())) {
      if (parked.size() > MAX_PARKED
          || ended.sinceMillis <= keptSince
          || !ended.session.hasNewsForClient()) {
        unpark(ended.session);
      }
    }
  }

  private synchronized List<Session> parkedSessions() {
    return parked.values().stream().map(Parked::session).toList();
  }

  private void yieldOne() {
    synchronized (yielding) {
      open.values().stream()
          .flatMap(session -> session.possibleYield().map(offer -> Map.entry(offer, session)).stream())
          .min(Map.Entry.comparingByKey())
          .ifPresent(cheapest -> cheapest.getValue().yieldToken());
    }
  }

  /** Stops every job, and gives each client the time to take its best solution. */
  @Override
  public void close() {
    closing = true;
    reviewer.close();
    List<Session> all = List.copyOf(open.values());
    if (evacuated) {
      all.forEach(Session::announceRestart);
      parkedSessions().forEach(Session::announceRestart);
    }
    // Also those that have ended, since their results may still be on the way.
    List<Job> jobs = all.stream().map(Session::job).filter(Objects::nonNull).toList();
    all.forEach(session -> session.end(StopReason.SHUTDOWN));
    long deadline = Session.now() + SHUTDOWN_PATIENCE.toMillis();
    while (Session.now() < deadline
        && jobs.stream().anyMatch(job -> job.isRunning() || job.events().hasReaders())) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
  }
}
