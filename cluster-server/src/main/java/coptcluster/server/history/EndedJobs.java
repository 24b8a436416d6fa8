package coptcluster.server.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Jobs that wait to be stored or handed on. While that fails, it drops logs first, then jobs. */
public final class EndedJobs {
  private static final int MAX_JOBS = 100_000;
  static final int MAX_LOG_CHARS = 8 << 20;

  @GuardedBy("this")
  private final Queue<EndedJob> waiting = new ArrayDeque<>();

  @GuardedBy("this")
  private long logChars;

  public synchronized void add(EndedJob job) {
    if (waiting.size() < MAX_JOBS) {
      EndedJob kept =
          logChars + job.log().length() > MAX_LOG_CHARS ? new EndedJob(job.entry(), "") : job;
      waiting.add(kept);
      logChars += kept.log().length();
    }
  }

  /** The oldest jobs, until there are so many of them or of those with a log. */
  public synchronized List<EndedJob> take(int maxJobs, int maxLogs) {
    List<EndedJob> taken = new ArrayList<>();
    int logs = 0;
    while (!waiting.isEmpty() && taken.size() < maxJobs && logs < maxLogs) {
      EndedJob job = waiting.remove();
      taken.add(job);
      logChars -= job.log().length();
      logs += job.log().isEmpty() ? 0 : 1;
    }
    return taken;
  }

  public synchronized boolean isEmpty() {
    return waiting.isEmpty();
  }
}
