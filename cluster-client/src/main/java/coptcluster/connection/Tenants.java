package coptcluster.connection;

import coptcluster.settings.ServerAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The sessions of this process that lend their tokens, so that it never waits on an idle one. */
final class Tenants {
  /** The one that has been idle longest comes first. */
  private static final Set<ClusterSession> SESSIONS = new LinkedHashSet<>();

  private Tenants() {}

  static synchronized void add(ClusterSession session) {
    SESSIONS.add(session);
  }

  static synchronized void remove(ClusterSession session) {
    SESSIONS.remove(session);
  }

  static synchronized void markUsed(ClusterSession session) {
    if (SESSIONS.remove(session)) {
      SESSIONS.add(session);
    }
  }

  /** Has one idle session give its token back, for a request to these servers. False if none. */
  static boolean lendOne(List<ServerAddress> servers) {
    List<ClusterSession> candidates = all();
    // Other addresses may lead to the same cluster, so those sessions are asked too, but last.
    candidates.sort(Comparator.comparing(session -> !session.servers().equals(servers)));
    for (ClusterSession session : candidates) {
      if (session.lend()) {
        return true;
      }
    }
    return false;
  }

  private static synchronized List<ClusterSession> all() {
    return new ArrayList<>(SESSIONS);
  }
}
