package coptcluster.server.provision.root;

import coptcluster.server.provision.root.BatchSystem.Phase;
import org.jspecify.annotations.Nullable;

/**
 * A node for which the root has submitted a job, or may have, as the {@link Provisioner} knows it.
 */
final class SubmittedNode {
  /** Of its job, and of the key that it joins with. */
  final String name;

  /**
   * Null if an earlier start submitted it, or the submission seemed to fail, until it is listed.
   */
  BatchSystem.@Nullable Job job;

  /** Since when it has had no job. */
  long doubtedMillis;

  long listedMillis;
  long runningSinceMillis = Long.MAX_VALUE;

  /** Empty while it is not in the tree. */
  String address = "";

  boolean hasJoined;

  /** The root has cancelled it, so its end is no news. */
  boolean withdrawn;

  SubmittedNode(String name, long now) {
    this.name = name;
    this.doubtedMillis = now;
  }

  boolean is(Phase phase) {
    return job != null && job.phase() == phase;
  }

  boolean isComing() {
    return job != null && !hasJoined && !is(Phase.ENDING);
  }

  /** Whether nothing is expected to change soon. */
  boolean isSteady() {
    return is(Phase.RUNNING) && !address.isEmpty();
  }
}
