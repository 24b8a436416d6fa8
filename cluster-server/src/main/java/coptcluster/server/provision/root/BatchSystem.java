package coptcluster.server.provision.root;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the root needs of a batch system. Calls block. An {@link IOException} carries the system's
 * own words, and says nothing of what became of any job.
 */
interface BatchSystem {
  /** Where a job is in its life. */
  enum Phase {
    WAITING,
    /** It waits for something that will not come. */
    HOPELESS,
    RUNNING,
    ENDING,
    /** Its script exited with 0. */
    DONE,
    /** It was cancelled, preempted or out of time. */
    STOPPED,
    FAILED
  }

  /** The {@code state} and {@code reason} are the system's own words; the reason may be empty. */
  record Job(
      String name,
      String id,
      Phase phase,
      String state,
      String reason,
      Optional<Duration> timeLeft) {
    boolean isOver() {
      return phase == Phase.DONE || phase == Phase.STOPPED || phase == Phase.FAILED;
    }

    String describe() {
      return reason.isEmpty() ? state : state + " (" + reason + ")";
    }
  }

  /** Submits a script for one node, and returns the job's id. The script is on no command line. */
  String submit(String name, String script, Path output) throws IOException;

  /** This user's jobs with these names. One that ended a while ago may be missing. */
  List<Job> list(Set<String> names) throws IOException;

  /**
   * Cancels a job as it was listed: one that was in the queue is spared if it has started since.
   */
  void cancel(Job job) throws IOException;
}
