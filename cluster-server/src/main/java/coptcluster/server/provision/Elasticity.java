package coptcluster.server.provision;

import coptcluster.server.access.AccessControl;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Reply;
import coptcluster.server.config.MainSettings;
import coptcluster.server.history.History;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.memory.MemorySettings;
import coptcluster.server.session.Sessions;
import coptcluster.server.tree.Tree;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A daemon's part in an elastic cluster: none, that of the root, or that of a submitted node. */
public interface Elasticity {
  Elasticity NONE = daemon -> () -> {};

  /** The rest of the daemon. It listens on {@code bound}. */
  record Parts(
      MainSettings main,
      MemorySettings memory,
      InetAddress bound,
      TokenDesk desk,
      AccessControl access,
      Tree tree,
      Sessions sessions,
      BatchJobs batchJobs,
      History history,
      Commands commands,
      Executor blocking) {}

  static Elasticity ofRoot(ProvisionSettings settings) {
    return new ElasticRoot(settings);
  }

  /** Call it before the daemon serves anyone, and close the result before the tree. */
  AutoCloseable start(Parts daemon);

  /** Where the history of interactive jobs goes. It never blocks. */
  default Consumer<HistoryEntry> historyKeeper(History own) {
    return own::add;
  }

  /** Adds its lines and facts to {@code getnodes}. */
  default void addInfo(Reply reply) {}

  /** Completes with an exit code when the daemon should stop of its own accord. */
  default CompletableFuture<Integer> departure() {
    return new CompletableFuture<>();
  }

  /** Clears up after the daemon has stopped. */
  default void close() {}
}
