package coptcluster.engine;

import coptcluster.model.Action;
import coptcluster.model.Basis;
import coptcluster.model.Hints;
import coptcluster.model.Names;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.Summary;
import coptcluster.model.check.Mentions;
import coptcluster.model.explanation.Explainer;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;

/** One {@link Action#FIND_CONFLICT} or {@link Action#FIND_RELAXATION}. */
final class ExplainingRun extends ForwardingMonitor {
  private static final String TOLERANCE = "FeasTol";

  private final Engine engine;
  private final Task task;
  private final long startNanos = System.nanoTime();
  private EngineVersion answering;

  ExplainingRun(Engine engine, Task task, Monitor monitor) {
    super(monitor);
    this.engine = engine;
    this.task = task;
    answering = engine.version();
  }

  Outcome run(Problem problem, Names names, StopSignal stop) {
    Explainer explainer = new Explainer(problem, names);
    if (task.action() == Action.FIND_RELAXATION) {
      Hints prices = new Hints(SparseVectors.NONE, Basis.NONE, explainer.evenPrices());
      Outcome relaxed = ask(Action.FEAS_RELAX, problem, prices, names, stop);
      return explainer.relaxation(
          relaxed.summary(),
          (Bundle) relaxed.arrays(),
          tolerance(),
          () -> solve(problem, names, stop));
    }
    try {
      Outcome marked = ask(Action.COMPUTE_IIS, problem, Hints.NONE, names, stop);
      return explainer.conflict(marked.summary(), (Bundle) marked.arrays());
    } catch (Refusal refusal) {
      if (!refusal.getMessage().equals(Solver.feasibleHasNoIis().getMessage())) {
        throw refusal;
      }
      Progress time = new Progress(seconds(), Double.NaN, Double.NaN);
      return Explainer.feasible(
          Summary.of(SolveStatus.UNFINISHED, time).withEngine(answering.toString()));
    }
  }

  /** The objective has no say in feasibility, and might be of a kind that the engine refuses. */
  private Outcome ask(Action action, Problem problem, Hints hints, Names names, StopSignal stop) {
    Task posed =
        Task.of(
            action,
            ProblemPacking.pack(problem.withoutObjective(), hints),
            task.parameters().afterSpending(seconds()));
    return RewordedRun.of(
        Mentions.byName(() -> names), this, listener -> engine.run(posed, listener, stop));
  }

  private Summary solve(Problem problem, Names names, StopSignal stop) {
    try (Outcome solved = ask(Action.SOLVE, problem, Hints.NONE, names, stop)) {
      return solved.summary();
    }
  }

  private double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  private double tolerance() {
    return task.parameters()
        .get(TOLERANCE)
        .orElseGet(() -> engine.parameter(TOLERANCE).orElseThrow().defaultValue());
  }

  @Override
  public void handedTo(EngineVersion other) {
    answering = other;
    super.handedTo(other);
  }

  /** The solver's objective, bound and points are those of a problem of its own making. */
  @Override
  public void progress(Progress progress) {
    super.progress(new Progress(progress.seconds(), Double.NaN, Double.NaN));
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    progress(progress);
  }

  @Override
  public void provisional(Outcome outcome, double seconds) {}
}
