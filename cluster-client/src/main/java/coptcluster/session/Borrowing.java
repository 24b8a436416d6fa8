package coptcluster.session;

import coptcluster.link.Dialler;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request's tries to take the place of idle sessions of this process, which skips the queue.
 */
final class Borrowing {
  /** So many fit into a request, beside all else that it may hold. */
  private static final int MAX_LENDERS = 32;

  /** An offer holds all idle sessions, so one that was made beside it would find none. */
  private static final ReentrantLock OFFERING = new ReentrantLock();

  private final List<ServerAddress> servers;
  private final Dialler dialler;
  private final Supplier<Wire.OpenSession.Builder> request;

  /** What each node was last offered in vain. Asking again would only cost it a login. */
  private final Map<ServerAddress, List<Wire.ResumeSession>> declined = new LinkedHashMap<>();

  private @Nullable NodeSession session;

  Borrowing(
      List<ServerAddress> servers, Dialler dialler, Supplier<Wire.OpenSession.Builder> request) {
    this.servers = servers;
    this.dialler = dialler;
    this.request = request;
  }

  /** The session, once an offer has won one. */
  Optional<NodeSession> session() {
    return Optional.ofNullable(session);
  }

  /** For a request in the queue. If that has moved, a node may take what it has declined. */
  boolean succeeds(boolean queueHasMoved) {
    if (queueHasMoved) {
      declined.clear();
    }
    // It will try again, and must not miss its own answer while another's offer is slow.
    return !OFFERING.isLocked() && offer() && session != null;
  }

  /** Offers each node its idle sessions. False if there was nothing new to offer. */
  boolean offer() {
    List<ClusterSession> held = new ArrayList<>();
    OFFERING.lock();
    try {
      Map<ServerAddress, List<Wire.ResumeSession>> byNode = new LinkedHashMap<>();
      for (ClusterSession lender : LendingSessions.servedBy(servers)) {
        Optional<NodeSession> idle = lender.holdIfIdle();
        if (idle.isPresent()) {
          held.add(lender);
          byNode
              .computeIfAbsent(idle.get().address(), node -> new ArrayList<>())
              .add(idle.get().proof());
        }
      }
      byNode.entrySet().removeAll(declined.entrySet());
      byNode.forEach(this::offerAt);
      return !byNode.isEmpty();
    } finally {
      held.forEach(ClusterSession::letGo);
      OFFERING.unlock();
    }
  }

  private void offerAt(ServerAddress node, List<Wire.ResumeSession> lenders) {
    if (session != null) {
      return;
    }
    Wire.OpenSession.Builder offer =
        request.get().setWaitMillis(0).addAllLenders(lenders.stream().limit(MAX_LENDERS).toList());
    try {
      session = NodeSession.open(dialler, node, offer);
    } catch (IOException | Refusal e) {
      declined.put(node, lenders);
    }
  }
}
