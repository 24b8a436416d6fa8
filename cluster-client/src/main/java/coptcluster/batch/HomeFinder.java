package coptcluster.batch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.link.Connector;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Credentials;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Gets a request to the right node, and sees it through that node's restart. */
final class HomeFinder {
  private static final long RETRY_MILLIS = 250;
  private static final int MAX_QUICK_LOSSES = 50;
  private static final Set<ErrorCode> PASSING =
      EnumSet.of(ErrorCode.UNREACHABLE, ErrorCode.SHUTTING_DOWN, ErrorCode.TOO_MANY_CONNECTIONS);

  /** What is said on a connection. It may be begun again on another, and must then carry on. */
  @FunctionalInterface
  interface Talk {
    /** Returns a redirect, if that is what the node answered. */
    Optional<Wire.Redirect> on(ServerLink link) throws IOException;
  }

  /** What a request does once a server has been reached. */
  enum Persistence {
    /** It fails with the connection. */
    NONE,
    /** It tries for {@code ReconnectTime}, at any server. */
    ANY_SERVER,
    /** The same, at that server alone: another would not know what this one has taken. */
    SAME_SERVER
  }

  private final ClientSettings settings;
  private final Credentials credentials;
  private final Consumer<Notice> notices;
  private final Persistence persistence;
  private List<ServerAddress> servers;
  private long deadlineNanos;
  private long connectedNanos;
  private int losses;

  HomeFinder(
      ClientSettings settings,
      Credentials credentials,
      Consumer<Notice> notices,
      Persistence persistence) {
    this.credentials = credentials;
    this.settings = settings;
    this.notices = notices;
    this.persistence = persistence;
    servers = settings.servers();
    deadlineNanos = System.nanoTime() + settings.waitTime().toNanos();
  }

  void carryOut(Talk talk) {
    while (true) {
      StringJoiner faults = new StringJoiner(", ");
      List<ServerAddress> round = servers;
      for (ServerAddress server : round) {
        try {
          talkAt(server, talk);
          return;
        } catch (IOException e) {
          faults.add("cluster server " + server + " is unreachable (" + Failures.describe(e) + ")");
        } catch (Refusal refusal) {
          if (!PASSING.contains(refusal.code())) {
            throw refusal;
          }
          faults.add(refusal.getMessage());
        }
        if (!servers.equals(round)) {
          break;
        }
      }
      if (System.nanoTime() - deadlineNanos >= 0) {
        throw new Refusal(ErrorCode.UNREACHABLE, faults.toString());
      }
      try {
        Thread.sleep(RETRY_MILLIS);
      } catch (InterruptedException e) {
        throw interrupted();
      }
    }
  }

  static Refusal interrupted() {
    Thread.currentThread().interrupt();
    return new Refusal(ErrorCode.CANCELLED, "the thread was interrupted; batch jobs go on");
  }

  private void talkAt(ServerAddress server, Talk talk) throws IOException {
    Optional<Wire.Redirect> redirect = talkTo(server, talk);
    if (redirect.isEmpty()) {
      return;
    }
    String address = redirect.get().getAddress();
    try {
      ServerAddress home =
          ServerAddress.parse(address, Protocol.DEFAULT_PORT)
              .orElseThrow(() -> new ProtocolException("that is no address"));
      if (talkTo(home, talk).isPresent()) {
        throw new ProtocolException("another node answers there");
      }
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          "the job's home, " + address + ", is unreachable (" + Failures.describe(e) + ")",
          e);
    }
  }

  private Optional<Wire.Redirect> talkTo(ServerAddress server, Talk talk) throws IOException {
    try (ServerLink link =
        Connector.connect(
            server,
            Wire.Role.ROLE_CLIENT,
            credentials,
            connectedNanos == 0 ? notices : unused -> {})) {
      connectedNanos = System.nanoTime();
      servers = persistence == Persistence.SAME_SERVER ? List.of(server) : servers;
      try {
        return talk.on(link);
      } catch (IOException lost) {
        if (persistence != Persistence.NONE) {
          notices.accept(
              Notice.warning(
                  "lost the connection to "
                      + server
                      + " ("
                      + Failures.describe(lost)
                      + "); trying again"));
          renewPatience();
        }
        throw lost;
      }
    }
  }

  /** Connections that die young get no new patience for ever, so that a bad path cannot loop. */
  private void renewPatience() {
    long now = System.nanoTime();
    losses = NANOSECONDS.toMinutes(now - connectedNanos) > 0 ? 0 : losses + 1;
    if (losses <= MAX_QUICK_LOSSES) {
      deadlineNanos = now + settings.recovery().reconnectTime().toNanos();
    }
  }
}
