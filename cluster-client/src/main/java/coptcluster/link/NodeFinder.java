package coptcluster.link;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Gets requests that need no session to the node that has their job, and sees them through lost
 * links and that node's restart. Each instance serves one request.
 */
public final class NodeFinder {
  private static final long RETRY_MILLIS = 250;
  private static final Set<ErrorCode> PASSING =
      EnumSet.of(ErrorCode.UNREACHABLE, ErrorCode.SHUTTING_DOWN, ErrorCode.TOO_MANY_CONNECTIONS);

  /** What is said on a link. It may be begun again on another, and must then carry on. */
  public interface Dialogue {
    /** Returns a redirect, if that is what the node answered. */
    Optional<Wire.Redirect> on(ServerLink link) throws IOException;

    /** Whether the request has got further since the last call. */
    boolean takeNews();
  }

  /** Where a request tries again, for {@code ReconnectTime}, when its link is lost. */
  public enum Persistence {
    /** Nowhere, because it may have been carried out and is not safe to repeat. */
    NONE,
    /** At each server of the settings. */
    ANY_SERVER,
    /** At that node alone: another would not know what this one has, or has taken. */
    SAME_SERVER
  }

  private final ClientSettings settings;
  private final Dialler dialler;
  private final Clock clock;
  private final Consumer<Notice> notices;
  private final StopSignal stop;
  private final RetryBudget retries = new RetryBudget();
  private List<ServerAddress> servers;
  private long deadlineMillis;
  private boolean connected;

  /** The pause after a link that was lost; empty while the trouble is to get a link at all. */
  private OptionalLong pauseAfterLoss = OptionalLong.empty();

  public NodeFinder(
      ClientSettings settings,
      Dialler dialler,
      Clock clock,
      Consumer<Notice> notices,
      StopSignal stop) {
    this.settings = settings;
    this.dialler = dialler;
    this.clock = clock;
    this.notices = notices;
    this.stop = stop;
    servers = settings.servers();
    deadlineMillis = clock.millis() + settings.waitTime().toMillis();
  }

  /**
   * Waits for a node that is away as after a lost link, for a request that follows an earlier one.
   */
  public void expectRestart() {
    deadlineMillis =
        Math.max(deadlineMillis, clock.millis() + settings.recovery().reconnectTime().toMillis());
  }

  public void carryOut(Persistence persistence, Dialogue dialogue) {
    while (true) {
      StringJoiner faults = new StringJoiner(", ");
      pauseAfterLoss = OptionalLong.empty();
      List<ServerAddress> round = servers;
      for (ServerAddress server : round) {
        try {
          talkAt(server, persistence, dialogue);
          return;
        } catch (IOException e) {
          faults.add("cluster server " + server + " is unreachable (" + Failures.describe(e) + ")");
        } catch (Refusal refusal) {
          if (!PASSING.contains(refusal.code())) {
            throw refusal;
          }
          faults.add(refusal.getMessage());
        }
        if (pauseAfterLoss.isPresent() || !servers.equals(round)) {
          break;
        }
      }
      if (pauseAfterLoss.isEmpty() && (stop.isRaised() || clock.millis() >= deadlineMillis)) {
        throw new Refusal(ErrorCode.UNREACHABLE, faults.toString());
      }
      clock.pause(pauseAfterLoss.orElse(RETRY_MILLIS), stop);
      if (Thread.currentThread().isInterrupted()) {
        throw interrupted();
      }
    }
  }

  public static Refusal interrupted() {
    Thread.currentThread().interrupt();
    return new Refusal(ErrorCode.CANCELLED, "the thread was interrupted; batch jobs go on");
  }

  private void talkAt(ServerAddress server, Persistence persistence, Dialogue dialogue)
      throws IOException {
    Optional<Wire.Redirect> redirect = talkTo(server, persistence, dialogue);
    if (redirect.isEmpty()) {
      return;
    }
    String address = redirect.get().getAddress();
    try {
      ServerAddress node =
          ServerAddress.parse(address, Protocol.DEFAULT_PORT)
              .orElseThrow(() -> new ProtocolException("that is no address"));
      if (talkTo(node, persistence, dialogue).isPresent()) {
        throw new ProtocolException("another node answers there");
      }
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          "the job's home, " + address + ", is unreachable (" + Failures.describe(e) + ")",
          e);
    }
  }

  private Optional<Wire.Redirect> talkTo(
      ServerAddress server, Persistence persistence, Dialogue dialogue) throws IOException {
    try (ServerLink link = connected ? dialler.dial(server) : dialler.dial(server, notices)) {
      connected = true;
      servers = persistence == Persistence.SAME_SERVER ? List.of(server) : servers;
      try {
        return dialogue.on(link);
      } catch (IOException lost) {
        Dismissed.requireNoFault(lost);
        countLoss(server, lost, persistence, dialogue);
        throw lost;
      } catch (Refusal refusal) {
        if (refusal.code() == ErrorCode.SHUTTING_DOWN) {
          countLoss(server, new Dismissed(refusal), persistence, dialogue);
        }
        throw refusal;
      }
    }
  }

  /** Returns if there is to be another try. */
  private void countLoss(
      ServerAddress server, IOException loss, Persistence persistence, Dialogue dialogue) {
    if (persistence == Persistence.NONE) {
      throw new Refusal(
          ErrorCode.CONNECTION_LOST,
          LinkLoss.describe(server, loss)
              + "; see whether the request was carried out before you repeat it");
    }
    pauseAfterLoss = retries.pauseAfterLoss(dialogue.takeNews(), stop.isRaised());
    if (pauseAfterLoss.isEmpty()) {
      throw LinkLoss.tooOften(server, loss);
    }
    notices.accept(Notice.warning(LinkLoss.describe(server, loss) + "; trying again"));
    expectRestart();
  }
}
