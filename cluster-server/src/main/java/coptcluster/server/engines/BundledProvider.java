package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.engine.SolverRecipe;
import coptcluster.server.command.Reply;
import coptcluster.server.worker.WorkerPool;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A free solver of which the node has one version, in its own jars. */
final class BundledProvider implements EngineProvider {
  private final String title;
  private final Engine engine;
  private final Findings findings;

  /** The {@code title} is the solver's name as its makers write it. */
  BundledProvider(String title, Function<Path, SolverRecipe> unpackingTo, WorkerPool workers) {
    this.title = title;
    SolverRecipe recipe = unpackingTo.apply(workers.libraryFolder());
    engine = workers.freeEngine(recipe);
    findings =
        new Findings(
            List.of(new Version(engine, List.of())), List.of(), false, Optional.of(recipe));
  }

  @Override
  public Findings scan() {
    return findings;
  }

  @Override
  public void addInfo(Reply reply) {
    reply.line("  Bundled engine: " + title + " v" + engine.version().version());
  }
}
