package coptcluster.server.worker;

import coptcluster.engine.Solver;
import coptcluster.engine.SolverRecipe;

/**
 * A solver that needs no licence, as the daemon knows it.
 *
 * @param load what makes it in a worker
 * @param describer the same solver in the daemon, which is never run
 */
record FreeSolver(WorkerWire.Load load, Solver describer) {
  static FreeSolver of(SolverRecipe recipe) {
    Solver describer = recipe.load();
    return new FreeSolver(
        WorkerPool.load(describer.version(), recipe).setFree(true).build(), describer);
  }
}
