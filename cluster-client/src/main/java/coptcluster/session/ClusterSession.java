package coptcluster.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.link.Dismissed;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.link.Traffic;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session, which holds one token until it is closed. It outlives its connection, and if its node
 * goes it opens anew on another with the same engine and version. Safe for many threads.
 */
public final class ClusterSession implements AutoCloseable {
  private final ClientSettings settings;
  private final Consumer<Notice> notices;
  private final EngineVersion engine;
  private final AtomicLong ids = new AtomicLong();
  private final Map<String, Optional<ParameterInfo>> parameters = new ConcurrentHashMap<>();

  /** One token runs one job at a time. */
  private final Semaphore turn = new Semaphore(1, true);

  private final ReentrantLock reseating = new ReentrantLock();
  private volatile NodeSession seat;
  private volatile Traffic earlierTraffic = Traffic.NONE;
  private volatile @Nullable StopSignal reseatingCancel;

  /** Says which administrator has ended the session for good. */
  private volatile @Nullable String revocation;

  private volatile boolean closed;
  private boolean released;

  private ClusterSession(ClientSettings settings, Consumer<Notice> notices, NodeSession seat) {
    this.settings = settings;
    this.notices = notices;
    this.seat = seat;
    this.engine = seat.engine();
  }

  /** Connects and waits for a token, within the settings' waiting time. */
  public static ClusterSession open(
      ClientSettings settings, Consumer<Notice> notices, StopSignal cancel) {
    notices.accept(
        Notice.info("wait for server in 0 / " + settings.waitTime().toSeconds() + " secs"));
    WaitClock clock = new WaitClock(settings.waitTime(), notices);
    NodeSession seat =
        new TokenRequest(settings, settings.requirements().engine(), clock, notices, cancel)
            .obtain();
    if (cancel.isRaised()) {
      seat.leave(); // The signal and the token arrived together.
      throw TokenRequest.cancelled();
    }
    ClusterSession session = new ClusterSession(settings, notices, seat);
    session.watch(seat);
    return session;
  }

  /**
   * From now on this session gives its token up whenever it is idle and another session of this
   * process lacks one. One with counted resources does not, since the program may be using them.
   */
  public void lendWhenIdle() {
    if (settings.requirements().resources().isEmpty()) {
      LendingSessions.add(this);
    }
  }

  /** The seat, if it is live and idle. No job then begins on it until {@link #letGo}. */
  Optional<NodeSession> holdIfIdle() {
    if (!reseating.tryLock()) {
      return Optional.empty();
    } else if (closed || turn.availablePermits() == 0 || seat.link().isLost()) {
      reseating.unlock();
      return Optional.empty();
    }
    return Optional.of(seat); // A job takes its turn, and then this lock.
  }

  void letGo() {
    reseating.unlock();
  }

  List<ServerAddress> servers() {
    return settings.servers();
  }

  public EngineVersion engine() {
    return engine;
  }

  /** The node that holds, or last held, the token. */
  public String node() {
    return seat.opened().getNode();
  }

  /** The engine's parameter with this name, in any letter case. */
  public Optional<ParameterInfo> parameter(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    while (!parameters.containsKey(key)) {
      // While a job runs, only its own thread may decide that the session moves.
      NodeSession current =
          seat(turn.availablePermits() > 0 || seat.hasGivenWay(), new StopSignal());
      Wire.DescribeParameter.Builder request = Wire.DescribeParameter.newBuilder().setName(name);
      try (Exchange exchange =
          current.link().ask(Messages.frame(0).setDescribeParameter(request))) {
        parameters.put(key, Messages.fromWire(exchange.next().getParameterDescription()));
      } catch (IOException e) {
        requireNoFault(e);
      }
    }
    return requireNonNull(parameters.get(key));
  }

  public Traffic traffic() {
    return earlierTraffic.plus(seat.link().traffic());
  }

  /** Stops a running job, and returns once the token is free. Closing again does nothing. */
  @Override
  public void close() {
    closed = true;
    LendingSessions.remove(this);
    StopSignal cancel = reseatingCancel;
    if (cancel != null) {
      cancel.raise(StopReason.CLIENT);
    }
    reseating.lock();
    try {
      if (!released) {
        released = true;
        if (seat.link().isLost() && seat.link().dismissal().isEmpty()) {
          resumeOnce();
        }
        seat.leave();
      }
    } finally {
      reseating.unlock();
    }
  }

  /** A seat with a live link, which may take reconnecting or, if allowed, moving. */
  public NodeSession seat(boolean mayMove, StopSignal stop) {
    requireOpen();
    reseating.lock();
    try {
      if (!seat.link().isLost()) {
        return seat;
      }
      StopSignal cancel = new StopSignal();
      stop.whenRaised(() -> cancel.raise(StopReason.CLIENT));
      reseatingCancel = cancel;
      requireOpen();
      sit(new Reconnection(settings, notices, cancel).replace(seat, mayMove && revocation == null));
      return seat;
    } finally {
      reseatingCancel = null;
      reseating.unlock();
    }
  }

  private void sit(NodeSession next) {
    earlierTraffic = traffic();
    seat = next;
    watch(next);
  }

  private void watch(NodeSession watched) {
    watched.link().whenRevoked(this::onRevoked);
    // An idle session has no caller to notice a cut link, and would soon lose its token.
    watched
        .link()
        .whenLost(
            () -> {
              if (!closed && watched.link().dismissal().isEmpty() && turn.availablePermits() > 0) {
                ServerLink.BACKGROUND.execute(this::resumeWhileIdle);
              }
            });
  }

  private void onRevoked(String message) {
    if (revocation == null) {
      revocation = message;
      LendingSessions.remove(this);
      notices.accept(Notice.warning(message));
    }
  }

  private void resumeWhileIdle() {
    reseating.lock();
    try {
      if (!closed && seat.link().isLost()) {
        resumeOnce();
      }
    } finally {
      reseating.unlock();
    }
  }

  private void resumeOnce() {
    try {
      sit(seat.resume(settings.credentials()));
    } catch (IOException | Refusal e) {
      // The next call that needs the server tries harder, and reports.
    }
  }

  /** A server that dismissed us for breaking the protocol would only do so again. */
  public static void requireNoFault(IOException lost) {
    if (lost instanceof Dismissed dismissed && dismissed.reason().code() == ErrorCode.PROTOCOL) {
      throw dismissed.reason();
    }
  }

  /** Waits until no other job of this session runs. False if it was stopped first. */
  public boolean takeTurn(StopSignal stop) {
    requireOpen();
    String ended = revocation;
    if (ended != null) {
      throw new Refusal(ErrorCode.SESSION_ENDED, ended);
    }
    try {
      while (!turn.tryAcquire(50, MILLISECONDS)) {
        requireOpen();
        if (stop.isRaised()) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException e) {
      stop.raise(StopReason.CLIENT);
      Thread.currentThread().interrupt();
      return false;
    }
  }

  public void endTurn() {
    LendingSessions.markUsed(this);
    turn.release();
  }

  /**
   * Forgets blobs without waiting, so that it is safe while another model solves. Those of a small
   * model can wait for the next request or heartbeat, which saves a packet and a change of thread.
   */
  public void drop(String sessionId, Wire.Drop.Builder drop, long modelBytes) {
    NodeSession current = seat;
    if (closed || !current.sessionId().equals(sessionId)) {
      return;
    } else if (modelBytes > Spool.MAX_IN_MEMORY_BYTES) {
      current.link().post(Messages.frame(0).setDrop(drop));
    } else {
      current.link().defer(Messages.frame(0).setDrop(drop));
    }
  }

  /** A number that is new to the session, for a blob or a retry key. */
  public long nextId() {
    return ids.incrementAndGet();
  }

  public int allowedFailovers() {
    return settings.recovery().failovers();
  }

  public void say(Notice notice) {
    notices.accept(notice);
  }

  private void requireOpen() {
    if (closed) {
      throw new Refusal(ErrorCode.SESSION_ENDED, "the session is closed");
    }
  }
}
