package coptcluster.engine.verdict;

import coptcluster.engine.ForwardingSolver;
import coptcluster.engine.Solver;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.testing.DenseProblem;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A real solver whose answers are changed on their way out. */
final class Liar extends ForwardingSolver {
  final List<Parameters> asked = new ArrayList<>();
  private final Solver honest;
  private final UnaryOperator<Outcome> lie;
  private int liesLeft;

  /** It lies in its first {@code lies} runs. */
  Liar(Solver honest, int lies, UnaryOperator<Outcome> lie) {
    super(honest);
    this.honest = honest;
    this.lie = lie;
    liesLeft = lies;
  }

  @Override
  public EngineVersion version() {
    return new EngineVersion("liar", "1");
  }

  @Override
  public List<Parameters> otherWays(Problem problem) {
    return honest.otherWays(problem);
  }

  @Override
  public Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    asked.add(task.parameters());
    Outcome outcome = honest.run(task, problem, hints, Monitor.NONE, stop);
    return liesLeft-- > 0 ? lie.apply(outcome) : outcome;
  }

  /** A status with no solution, and with rays that prove nothing. */
  static UnaryOperator<Outcome> says(SolveStatus status) {
    DoubleBuffer ones = DenseProblem.doubles(1, 1);
    Bundle rays =
        new Bundle.Builder().put(Section.DUAL_RAY, ones).put(Section.PRIMAL_RAY, ones).build();
    return honest -> new Outcome(Summary.of(status, new Progress(0, Double.NaN, Double.NaN)), rays);
  }

  /** Calls this point optimal, with the duals of the real answer if it has any. */
  static UnaryOperator<Outcome> optimal(double objective, double bound, double... values) {
    return honest ->
        new Outcome(
            Summary.of(SolveStatus.OPTIMAL, new Progress(0, objective, bound)),
            ((Bundle) honest.arrays())
                .toBuilder().put(Section.VALUES, DoubleBuffer.wrap(values)).build());
  }

  /** The real answer, with one array replaced. */
  static UnaryOperator<Outcome> with(Section<DoubleBuffer> section, double... values) {
    return honest ->
        new Outcome(
            honest.summary(),
            ((Bundle) honest.arrays()).toBuilder().put(section, DoubleBuffer.wrap(values)).build());
  }
}
