package coptcluster.server.provision;

import coptcluster.server.command.Reply;
import coptcluster.server.history.EndedJob;
import coptcluster.server.history.History;
import coptcluster.server.metering.TokenMeter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A daemon's part in an elastic cluster: none, that of the root, or that of a submitted node. */
public interface Elasticity {
  Elasticity NONE = new Elasticity() {};

  /** Where the history of interactive jobs goes. It never blocks. */
  default Consumer<EndedJob> historyKeeper(History own) {
    return own::add;
  }

  /** What measures the token time of sessions and allocations. */
  default TokenMeter tokenMeter(History own) {
    return own.meter();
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
