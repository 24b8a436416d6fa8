package coptcluster.server.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The abandoned sessions whose nodes have not answered yet, and when to try them again. Policy
 * alone: times are passed in, in milliseconds.
 */
final class AbandonmentOutbox {
  static final int MAX_PENDING = 1_000;
  static final long RETRY_MILLIS = 2_000;

  private record Origin(InetAddress client, long sinceMillis) {}

  private final long keepMillis;

  /** Oldest first. */
  @GuardedBy("this")
  private final Map<Abandonment, Origin> pending = new LinkedHashMap<>();

  @GuardedBy("this")
  private long nextTryMillis = Long.MIN_VALUE;

  /** After {@code keep}, a session's node has stopped its solve by itself. */
  AbandonmentOutbox(Duration keep) {
    keepMillis = keep.toMillis();
  }

  synchronized void add(Abandonment left, InetAddress client, long now) {
    if (pending.putIfAbsent(left, new Origin(client, now)) == null) {
      nextTryMillis = now;
    }
    if (pending.size() > MAX_PENDING) {
      dropOldestOfBusiestClient();
    }
  }

  /** So that one client cannot push out what the others have sent. */
  @GuardedBy("this")
  private void dropOldestOfBusiestClient() {
    Map<InetAddress, Integer> counts = new HashMap<>();
    pending.values().forEach(origin -> counts.merge(origin.client, 1, Integer::sum));
    int most = Collections.max(counts.values());
    for (Iterator<Origin> oldest = pending.values().iterator(); oldest.hasNext(); ) {
      if (counts.getOrDefault(oldest.next().client, 0) == most) {
        oldest.remove();
        return;
      }
    }
  }

  /** What to send now, if anything. Each is sent at least once. */
  synchronized List<Abandonment> takeDue(long now) {
    if (now < nextTryMillis) {
      return List.of();
    }
    nextTryMillis = now + RETRY_MILLIS;
    List<Abandonment> due = List.copyOf(pending.keySet());
    pending.values().removeIf(origin -> now - origin.sinceMillis >= keepMillis);
    return due;
  }

  synchronized void settle(Predicate<Abandonment> answered) {
    pending.keySet().removeIf(answered);
  }
}
