package coptcluster.engine.common;

import coptcluster.model.Problem;
import coptcluster.model.check.Evaluation;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import java.nio.DoubleBuffer;

/** The arrays of a result that follow from its values alone. */
public final class SolutionArrays {
  private SolutionArrays() {}

  /** Adds the values, and the activities that they give the rows. */
  public static Bundle.Builder put(Bundle.Builder arrays, Problem problem, DoubleBuffer values) {
    return arrays
        .put(Section.VALUES, values)
        .put(Section.ROW_ACTIVITIES, DoubleBuffer.wrap(Evaluation.rowActivities(problem, values)))
        .put(
            Section.QUADRATIC_ROW_ACTIVITIES,
            DoubleBuffer.wrap(Evaluation.quadraticRowActivities(problem, values)));
  }
}
