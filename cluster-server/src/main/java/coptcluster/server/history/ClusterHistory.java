package coptcluster.server.history;

import coptcluster.server.command.Commands;
import coptcluster.server.tree.TreeQueries;
import java.util.List;

/** The history and usage of this node and of all below it. */
public final class ClusterHistory {
  private final History history;

  public ClusterHistory(History history, TreeQueries tree) {
    this.history = history;
  }

  /** Call it once the commands have been given {@code --all}. */
  public void register(Commands commands) {}

  public List<HistoryEntry> find(HistoryFilter filter, int limit) {
    return history.find(filter, limit);
  }
}
