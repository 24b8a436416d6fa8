package coptcluster.server.worker;

import coptcluster.engine.Engine;
import coptcluster.engine.FallbackEngine;
import coptcluster.engine.FileEngine;
import coptcluster.engine.Solver;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.local.LocalEngine;
import coptcluster.engine.local.TinyProblem;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Inside a worker: its own solver, the peers that check it, and the engines made of them. */
final class WorkerSolvers {
  /** How often a worker looks for a pause in which to warm its peers up. */
  private static final Duration PAUSE_POLL = Duration.ofMillis(200);

  private final Solver solver;
  private final List<Solver> all;
  private final Engine alone;
  private final Engine withFallback;
  private final AtomicInteger runs = new AtomicInteger();

  /** Loads no peer's library. */
  WorkerSolvers(WorkerWire.Load load) {
    solver = recipe(load).load();
    List<Solver> peers = load.getPeersList().stream().map(peer -> recipe(peer).load()).toList();
    all = Stream.concat(Stream.of(solver), peers.stream()).toList();
    List<LocalEngine> engines =
        all.stream().map(each -> new LocalEngine(each, allBut(each))).toList();
    alone = new FileEngine(engines.get(0));
    withFallback = new FileEngine(new FallbackEngine(engines));
    if (load.getFree()) {
      TinyProblem.warmUp(solver, TinyProblem.lp());
      if (!solver.isBestCheckedByItself()) {
        Thread warmer = new Thread(null, () -> warmUp(peers), "peers", WorkerMain.STACK_BYTES);
        warmer.setDaemon(true);
        warmer.start();
      }
    }
  }

  static SolverRecipe recipe(WorkerWire.Load load) {
    return new SolverRecipe(load.getLoader(), load.getSettingsMap());
  }

  private List<Solver> allBut(Solver one) {
    return all.stream().filter(other -> !other.equals(one)).toList();
  }

  /** Every MIP will need a peer, but a job that is running must not share its core for that. */
  private void warmUp(List<Solver> peers) {
    try {
      do {
        Thread.sleep(PAUSE_POLL.toMillis());
      } while (runs.get() > 0);
      peers.forEach(peer -> TinyProblem.warmUp(peer, TinyProblem.mip()));
    } catch (InterruptedException | Refusal e) {
      // A job that needs the peer meets the same fault, and reports it.
      System.err.println("no peer was warmed up: " + e);
    }
  }

  Solver own() {
    return solver;
  }

  Optional<ParameterInfo> parameter(String name) {
    return alone.parameter(name);
  }

  /** With {@code fallsBack}, a peer takes the task if the worker's own solver cannot. */
  Outcome run(Task task, boolean fallsBack, Monitor monitor, StopSignal stop) {
    List<Solver> takers = fallsBack ? all : List.of(solver);
    // A conversion has no licence with which to ask the solver.
    if (task.parameters().get(Parameters.MEM_LIMIT).isPresent()
        && (task.action().isConversion()
            || takers.stream().anyMatch(each -> each.parameter(Parameters.MEM_LIMIT).isEmpty()))) {
      // The daemon holds this process to it.
      task = task.withParameters(task.parameters().without(Parameters.MEM_LIMIT));
    }
    runs.incrementAndGet();
    try {
      return (fallsBack ? withFallback : alone).run(task, monitor, stop);
    } finally {
      runs.decrementAndGet();
    }
  }

  /** False once a library has failed in a way that its input does not explain. */
  boolean areSound() {
    return all.stream().allMatch(Solver::isSound);
  }
}
