package coptcluster.server.console;

import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.command.Commands;
import coptcluster.server.history.History;
import coptcluster.server.session.Sessions;
import coptcluster.server.tree.Tree;
import java.util.concurrent.Executor;

/** This node and all below it, as one cluster. */
public final class Console {
  /** What it needs of its daemon. */
  public record Parts(
      TokenDesk desk,
      Tree tree,
      Sessions sessions,
      BatchJobs jobs,
      History history,
      Executor blocking) {}

  public Console(Parts parts) {}

  /** Call it once all other commands have been registered. */
  public void register(Commands commands) {}
}
