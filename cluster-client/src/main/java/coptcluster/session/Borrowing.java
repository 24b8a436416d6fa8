package coptcluster.session;

import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request's tries to take the place of idle sessions of this process, which skips the queue.
 */
final class Borrowing {
  /** So many fit into a request, beside all else that it may hold. */
  private static final int MAX_LENDERS = 32;

  private final ClientSettings settings;
  private final Supplier<Wire.OpenSession.Builder> request;

  /** What each node was last offered in vain. Asking again would only cost it a login. */
  private final Map<ServerAddress, List<Wire.ResumeSession>> declined = new LinkedHashMap<>();

  private @Nullable NodeSession seat;

  Borrowing(ClientSettings settings, Supplier<Wire.OpenSession.Builder> request) {
    this.settings = settings;
    this.request = request;
  }

  /** The seat, once an offer has won one. */
  Optional<NodeSession> seat() {
    return Optional.ofNullable(seat);
  }

  /** For a request in the queue. If that has moved, a node may take what it has declined. */
  boolean succeeds(boolean queueHasMoved) {
    if (queueHasMoved) {
      declined.clear();
    }
    return offer() && seat != null;
  }

  /** Offers each node its idle sessions. False if there was nothing new to offer. */
  boolean offer() {
    List<ClusterSession> held = new ArrayList<>();
    try {
      Map<ServerAddress, List<Wire.ResumeSession>> byNode = new LinkedHashMap<>();
      for (ClusterSession session : LendingSessions.servedBy(settings.servers())) {
        Optional<NodeSession> idle = session.holdIfIdle();
        if (idle.isPresent()) {
          held.add(session);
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
    }
  }

  private void offerAt(ServerAddress node, List<Wire.ResumeSession> lenders) {
    if (seat != null) {
      return;
    }
    Wire.OpenSession.Builder wish =
        request.get().setWaitMillis(0).addAllLenders(lenders.stream().limit(MAX_LENDERS).toList());
    try {
      seat = NodeSession.take(node, settings.credentials(), Messages.frame(0).setOpenSession(wish));
    } catch (IOException | Refusal e) {
      declined.put(node, lenders);
    }
  }
}
