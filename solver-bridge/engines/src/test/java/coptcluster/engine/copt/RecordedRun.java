package coptcluster.engine.copt;

import coptcluster.engine.Solver;
import coptcluster.engine.local.LocalEngine;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A finished run, with all that its monitor heard. */
final class RecordedRun implements Monitor {
  final List<String> log = new ArrayList<>();
  final List<Progress> figures = new ArrayList<>();
  final List<double[]> incumbents = new ArrayList<>();
  final Summary summary;
  final Bundle arrays;

  RecordedRun(Solver solver, Task task) {
    Outcome outcome = new LocalEngine(solver).run(task, this, new StopSignal());
    summary = outcome.summary();
    arrays = (Bundle) outcome.arrays();
  }

  RecordedRun(Solver solver, Problem problem) {
    this(solver, task(Action.SOLVE, problem, Map.of()));
  }

  static Task task(Action action, Problem problem, Map<String, Double> parameters) {
    return Task.of(action, ProblemPacking.pack(problem, Hints.NONE), Parameters.of(parameters));
  }

  double objective() {
    return summary.figures().objective();
  }

  double[] doubles(Section<DoubleBuffer> section) {
    return copy(arrays.get(section));
  }

  private static double[] copy(DoubleBuffer array) {
    return IntStream.range(0, array.limit()).mapToDouble(array::get).toArray();
  }

  @Override
  public void log(List<String> lines) {
    log.addAll(lines);
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    figures.add(progress);
    incumbents.add(copy(((Bundle) solution).get(Section.VALUES)));
  }
}
