package coptcluster.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.settings.ServerAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The sessions of this process that lend their tokens, so that it never waits on an idle one. */
final class LendingSessions {
  /** The one that has been idle longest comes first. */
  @GuardedBy("LendingSessions.class")
  private static final Set<ClusterSession> SESSIONS = new LinkedHashSet<>();

  private LendingSessions() {}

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

  /** Those that are surely in the cluster of these servers, the longest idle first. */
  static synchronized List<ClusterSession> servedBy(List<ServerAddress> servers) {
    return SESSIONS.stream().filter(session -> servers.containsAll(session.servers())).toList();
  }
}
