package coptcluster.engine.verdict;

import coptcluster.engine.Declined;
import coptcluster.engine.ForwardingSolver;
import coptcluster.engine.Solver;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.util.List;
import java.util.function.DoubleSupplier;

/** A solver whose every verdict is checked, and replaced if it does not hold. */
public final class CheckedSolver extends ForwardingSolver {
  private final Solver solver;
  private final List<Solver> peers;

  /** The {@code peers} check the solver, and stand in for it where it has failed. */
  public CheckedSolver(Solver solver, List<Solver> peers) {
    super(solver);
    this.solver = solver;
    this.peers = List.copyOf(peers);
  }

  @Override
  public Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    if (task.isSteered() && !peers.stream().allMatch(Solver::asksCallbacks)) {
      return new CheckedSolver(solver, peers.stream().filter(Solver::asksCallbacks).toList())
          .run(task, problem, hints, monitor, stop);
    }
    long start = System.nanoTime();
    DoubleSupplier elapsed = () -> (System.nanoTime() - start) / 1e9;
    Parameters given = task.parameters().without(Parameters.CONFIRM_TIME.name());
    boolean solves = task.action() == Action.SOLVE || task.action() == Action.SOLVE_LP;
    // Otherwise the LPs inside an IIS or a relaxation would be ranged for nothing.
    Way way = new Way(solver, solves ? given : given.without("ReqSensitivity"));
    // A callback has seen each incumbent of a steered search, and the rows that it holds back.
    Monitor heard =
        task.action() == Action.SOLVE && !task.isSteered()
            ? new SoundIncumbents(monitor, problem, given)
            : monitor;
    Answer first;
    try {
      first = run(way, task, problem, hints, heard, stop);
    } catch (Declined declined) {
      Task rest = task.withParameters(task.parameters().afterSpending(elapsed.getAsDouble()));
      return standIn(declined, rest, problem, hints, monitor, stop);
    }
    if (!solves) {
      return first.outcome();
    }
    Problem solved = task.action() == Action.SOLVE ? problem : problem.relaxation();
    TimeBudget time = new TimeBudget(task.parameters(), elapsed);
    Tolerances tolerances = new Tolerances(solved, given);
    Case current =
        new Case(
            solved,
            tolerances,
            new Evidence(solved, tolerances, Math.max(0.1, time.search())),
            new Ways(way, peers, solved),
            time,
            new SideRuns(task, time, stop),
            new Report(first, time, heard));
    Outcome settled =
        new Requests(current, given).addTo(new Inquiry(current, first, stop).settle());
    boolean open = first.status() == SolveStatus.INF_OR_UNB && solver.keepsInfeasibleOrUnbounded();
    return open ? current.report().leftOpen(settled) : settled;
  }

  /** The first peer does the whole job, so it gets every parameter that it knows. */
  private Outcome standIn(
      Declined declined,
      Task task,
      Problem problem,
      Hints hints,
      Monitor monitor,
      StopSignal stop) {
    String cause = version() + " cannot be trusted with " + declined.getMessage();
    if (peers.isEmpty()) {
      throw new Refusal(ErrorCode.UNSUPPORTED, cause + "; use another engine", declined);
    }
    Parameters given = task.parameters();
    String confirm = Parameters.CONFIRM_TIME.name();
    Parameters known = Way.borrowing(peers.get(0), given, given.asMap().keySet()).parameters();
    Outcome outcome =
        new CheckedSolver(peers.get(0), peers.subList(1, peers.size()))
            .run(
                task.withParameters(known.with(confirm, given.get(confirm).orElse(-1))),
                problem,
                hints,
                monitor,
                stop);
    String warning = cause + "; this answer comes from " + outcome.summary().engine();
    return new Outcome(outcome.summary().withWarnings(List.of(warning)), outcome.arrays());
  }

  private static Answer run(
      Way way, Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    Outcome outcome =
        way.solver().run(task.withParameters(way.parameters()), problem, hints, monitor, stop);
    String engine = way.solver().version().toString();
    return new Answer(way, new Outcome(outcome.summary().withEngine(engine), outcome.arrays()));
  }
}
