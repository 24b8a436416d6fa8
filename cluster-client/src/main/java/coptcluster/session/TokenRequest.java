package coptcluster.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.link.Dialler;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request for a token: tries the servers in order, queues, and follows a redirect. */
final class TokenRequest {
  private static final String TIMEOUT = "timeout at waiting for server approval";
  private static final long RETRY_MILLIS = 500;

  /** How often a request that waits looks for a session of this process that has become idle. */
  private static final long BORROWING_MILLIS = 300;

  private static final int MAX_AVOIDED_NODES = 8;
  private static final int MAX_LATE_TICKETS = 5;

  /** A try at a node that stays out of reach idles one of its tokens, so tries grow rarer. */
  private static final long FIRST_AVOIDANCE_MILLIS = 5_000;

  private static final long LONGEST_AVOIDANCE_MILLIS = 600_000;

  private final ClientSettings settings;
  private final Dialler dialler;
  private final String engine;
  private final WaitClock clock;
  private final Consumer<Notice> notices;
  private final StopSignal cancel;
  private final Map<ServerAddress, String> faults = new LinkedHashMap<>();
  private final Set<String> avoided = new LinkedHashSet<>();
  private long avoidanceMillis = FIRST_AVOIDANCE_MILLIS;
  private String redirectFault = "";
  private long queuedSinceMillis = -1;
  private long lastQueuedMillis = -1;
  private int lateTickets;

  /** What to do at a server, which fails if it cannot be reached. */
  interface Visit<T> {
    T at(ServerAddress server) throws IOException;
  }

  TokenRequest(
      ClientSettings settings,
      Dialler dialler,
      String engine,
      WaitClock clock,
      Consumer<Notice> notices,
      StopSignal cancel) {
    this.settings = settings;
    this.dialler = dialler;
    this.engine = engine;
    this.clock = clock;
    this.notices = notices;
    this.cancel = cancel;
  }

  /** Goes round the servers until one admits or refuses the session, or the time is up. */
  NodeSession obtain() {
    return obtain(this::enterOrBorrow);
  }

  <T> T obtain(Visit<T> entrance) {
    while (true) {
      Optional<T> admitted = tryEachServer(entrance);
      if (admitted.isPresent()) {
        return admitted.get();
      }
      if (clock.remainingMillis() == 0) {
        String first = settings.waitTime().isZero() ? "" : TIMEOUT + "\n";
        throw new Refusal(
            ErrorCode.UNREACHABLE,
            first
                + faults()
                + "; check that copt_cluster runs there, and Cluster and Port in client.ini");
      }
      clock.pause(RETRY_MILLIS, cancel);
      clock.tick();
    }
  }

  /** Empty if no server could be reached. */
  Optional<NodeSession> tryEachServer() {
    return tryEachServer(this::enterOrBorrow);
  }

  private <T> Optional<T> tryEachServer(Visit<T> entrance) {
    for (ServerAddress server : settings.servers()) {
      requireNotCancelled();
      if (!faults.containsKey(server)) {
        notices.accept(Notice.info("connecting to cluster server " + server));
      }
      try {
        return Optional.of(entrance.at(server));
      } catch (IOException e) {
        faults.put(server, Failures.describe(e));
      } catch (Refusal refusal) {
        if (refusal.code() != ErrorCode.SHUTTING_DOWN
            && refusal.code() != ErrorCode.TOO_MANY_CONNECTIONS) {
          throw explained(refusal);
        }
        faults.put(server, refusal.getMessage());
      }
    }
    return Optional.empty();
  }

  /** Whether a server has had this request in its queue since a time on its clock. */
  boolean hasQueuedSince(long millis) {
    return lastQueuedMillis >= millis;
  }

  /** Which servers could not be reached, and why; empty if there are none. */
  String faults() {
    StringJoiner all = new StringJoiner(", ", "cannot reach cluster server ", "").setEmptyValue("");
    faults.forEach((server, fault) -> all.add(server + " (" + fault + ")"));
    return all.toString();
  }

  private Refusal explained(Refusal refusal) {
    if (refusal.code() == ErrorCode.QUEUE_TIMEOUT) {
      return new Refusal(refusal.code(), TIMEOUT + "\n" + refusal.getMessage());
    } else if (refusal.code() == ErrorCode.NO_TOKEN) {
      String first = refusal.getMessage().lines().findFirst().orElse("");
      notices.accept(
          Notice.warning("server error: \"" + first + "\", code = " + refusal.code().number()));
    }
    return refusal;
  }

  private NodeSession enterOrBorrow(ServerAddress server) throws IOException {
    Borrowing borrowing = new Borrowing(settings.servers(), dialler, this::request);
    NodeSession session = null;
    while (session == null) {
      try {
        session = enterAt(server, borrowing);
      } catch (Refusal refusal) {
        boolean full =
            refusal.code() == ErrorCode.NO_TOKEN || refusal.code() == ErrorCode.QUEUE_TIMEOUT;
        if (!full || !borrowing.offer()) {
          throw refusal;
        }
        session = borrowing.session().orElse(null);
      }
    }
    if (borrowing.session().isPresent()) {
      notices.accept(Notice.info("an idle Envr of this program lends its token"));
    }
    notices.accept(
        Notice.info(
            "session opened on "
                + session.opened().getNode()
                + " with engine "
                + session.engine()));
    return session;
  }

  private NodeSession enterAt(ServerAddress server, Borrowing borrowing) throws IOException {
    ServerLink link = dialler.dial(server, notices);
    boolean kept = false;
    try {
      while (true) {
        Wire.Frame answer = queue(link, request().build(), borrowing);
        if (borrowing.session().isPresent()) {
          NodeSession.leave(link);
          return borrowing.session().get();
        } else if (answer.hasSessionOpened()) {
          kept = true;
          return new NodeSession(server, link, answer.getSessionOpened());
        }
        Optional<NodeSession> session =
            follow(
                answer.getRedirect().getAddress(),
                node ->
                    NodeSession.open(
                        dialler, node, request().setTicket(answer.getRedirect().getTicket())));
        if (session.isPresent()) {
          return session.get();
        }
      }
    } finally {
      if (!kept) {
        link.close();
      }
    }
  }

  /**
   * Returns the server's last answer, which is {@code Queued} if a token was borrowed meanwhile.
   */
  Wire.Frame queue(ServerLink link, Wire.OpenSession request, @Nullable Borrowing borrowing)
      throws IOException {
    // Nodes that failed are left out only for a while: they may mend, and be the only free ones.
    if (avoided.isEmpty() || clock.remainingMillis() <= avoidanceMillis) {
      return awaitAnswer(link, request, borrowing);
    }
    try {
      return awaitAnswer(
          link, request.toBuilder().setWaitMillis(avoidanceMillis).build(), borrowing);
    } catch (Refusal refusal) {
      if (refusal.code() == ErrorCode.FILTERED) {
        // No other node could ever serve it.
        clock.pause(avoidanceMillis, cancel);
        pardon();
        throw new IOException(redirectFault, refusal);
      } else if (refusal.code() != ErrorCode.QUEUE_TIMEOUT) {
        throw refusal;
      }
    }
    pardon();
    return awaitAnswer(link, upToDate(request.toBuilder()).build(), borrowing);
  }

  private void pardon() {
    avoided.clear();
    avoidanceMillis = Math.min(2 * avoidanceMillis, LONGEST_AVOIDANCE_MILLIS);
  }

  private Wire.Frame awaitAnswer(
      ServerLink link, Wire.OpenSession request, @Nullable Borrowing borrowing) throws IOException {
    try (Exchange exchange = link.ask(Messages.frame(0).setOpenSession(request))) {
      cancel.whenRaised(exchange::wake);
      Wire.Frame queued = null;
      while (!cancel.isRaised()) {
        Wire.Frame answer =
            exchange.poll(Math.min(clock.tick(), MILLISECONDS.toNanos(BORROWING_MILLIS)));
        if (answer != null && !answer.hasQueued()) {
          return answer;
        }
        queued = answer != null ? answer : queued;
        if (queued != null && borrowing != null && borrowing.succeeds(answer != null)) {
          return queued;
        } else if (answer != null) {
          announce(answer.getQueued());
        }
      }
    } catch (InterruptedException e) {
      cancel.raise(StopReason.CLIENT);
      Thread.currentThread().interrupt();
    }
    NodeSession.leave(link);
    throw cancelled();
  }

  private void announce(Wire.Queued queued) {
    lastQueuedMillis = clock.elapsedMillis();
    if (queuedSinceMillis < 0) {
      queuedSinceMillis = clock.elapsedMillis();
      notices.accept(Notice.warning("wait in queue of size " + queued.getQueueSize()));
    }
    notices.accept(
        Notice.info("place " + queued.getPlace() + " in the queue: " + queued.getReason()));
  }

  /** Empty if this client cannot use that node, and should ask for another. */
  <T> Optional<T> follow(String address, Visit<T> redemption) throws IOException {
    ServerAddress node =
        ServerAddress.parse(address, Protocol.DEFAULT_PORT)
            .orElseThrow(
                () -> new ProtocolException("sent on to '" + address + "', which is no address"));
    notices.accept(Notice.info("connecting to cluster server " + node));
    String fault;
    try {
      return Optional.of(redemption.at(node));
    } catch (IOException e) {
      fault = Failures.describe(e);
    } catch (Refusal refusal) {
      fault = refusal.getMessage();
      if (refusal.code() == ErrorCode.BAD_TICKET && ++lateTickets <= MAX_LATE_TICKETS) {
        return Optional.empty(); // The node is not to blame.
      }
    }
    notices.accept(Notice.warning("cannot use node " + node + ": " + fault));
    redirectFault = "it sent this client on to " + node + ": " + fault;
    if (!avoided.add(address) || avoided.size() > MAX_AVOIDED_NODES) {
      throw new IOException(redirectFault);
    }
    return Optional.empty();
  }

  Wire.OpenSession.Builder request() {
    return upToDate(
        settings
            .requirements()
            .toWire()
            .setEngine(engine)
            .setNamedNoEngine(settings.requirements().engine().isEmpty())
            .setKeepRunning(settings.recovery().keepRunning()));
  }

  private Wire.OpenSession.Builder upToDate(Wire.OpenSession.Builder request) {
    // A request that may wait never asks for "now or never", which has its own refusal.
    long waitMillis = Math.max(clock.remainingMillis(), settings.waitTime().isZero() ? 0 : 1);
    return request
        .setWaitMillis(waitMillis)
        .setWaitedMillis(queuedSinceMillis < 0 ? 0 : clock.elapsedMillis() - queuedSinceMillis)
        .clearAvoid()
        .addAllAvoid(avoided);
  }

  private void requireNotCancelled() {
    if (cancel.isRaised()) {
      throw cancelled();
    }
  }

  static Refusal cancelled() {
    return new Refusal(ErrorCode.CANCELLED, "cancelled while waiting for the server");
  }
}
