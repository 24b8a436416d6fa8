package coptcluster.server.batch;

import coptcluster.server.command.Commands;
import coptcluster.server.tree.TreeQueries;

/** The batch jobs whose home is this node or one below it. */
public final class ClusterJobs {
  private final BatchJobs here;

  public ClusterJobs(BatchJobs here, BatchContext context, TreeQueries tree) {
    this.here = here;
  }

  /** Call it once the commands have been given {@code --all}. */
  public void register(Commands commands) {}

  /** Those whose home is this node. */
  public BatchJobs here() {
    return here;
  }
}
