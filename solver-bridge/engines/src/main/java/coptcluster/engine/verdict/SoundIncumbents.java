package coptcluster.engine.verdict;

import coptcluster.engine.ForwardingMonitor;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;

/**
 * Holds back the incumbents that are plainly no solutions. One that gets out may outlive its solve,
 * and would then take the place of a later attempt's right answer.
 */
final class SoundIncumbents extends ForwardingMonitor {
  private final int columns;
  private final Feasibility feasibility;

  SoundIncumbents(Monitor monitor, Problem problem, Parameters parameters) {
    super(monitor);
    columns = problem.columns().count();
    feasibility = new Feasibility(problem, parameters);
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    if (solution instanceof Bundle arrays
        && arrays.get(Section.VALUES).limit() == columns
        && feasibility.nearlyHolds(arrays.get(Section.VALUES))) {
      super.incumbent(progress, solution);
    }
  }
}
