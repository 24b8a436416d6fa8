package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.catalogue.Listing;
import coptcluster.server.command.Reply;
import coptcluster.settings.Notice;
import java.util.List;
import java.util.Optional;

/** Supplies the versions of one solver. {@link Providers} lists those that a node has. */
interface EngineProvider extends AutoCloseable {
  /**
   * What a provider has at one moment.
   *
   * @param versions newest first
   * @param faults the installed folders that do not start
   * @param claimsDefault whether this solver is to be the node's default, unless one is configured
   * @param peer what makes its default version in other solvers' workers, if it needs no licence
   */
  record Findings(
      List<Version> versions,
      List<Listing.Fault> faults,
      boolean claimsDefault,
      Optional<SolverRecipe> peer) {
    static final Findings NONE = new Findings(List.of(), List.of(), false, Optional.empty());
  }

  /** An engine, and what the log says when it becomes available. */
  record Version(Engine engine, List<Notice> notices) {}

  /** Starts what is new or changed, which may take long. One thread at a time. */
  Findings scan() throws InterruptedException;

  /**
   * Called after the first scan, for what the administrator should know of the solver's settings.
   *
   * @throws Refusal if the node must not start with them
   */
  default List<Notice> checkSettings() {
    return List.of();
  }

  /** Adds lines and facts on the latest scan to {@code getinfo}. It never blocks. */
  void addInfo(Reply reply);

  @Override
  default void close() {}
}
