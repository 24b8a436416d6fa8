package coptcluster.solving;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.EngineVersion;
import coptcluster.run.JobResult;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModelSourceTest {
  private static final ModelSource MIP =
      new ModelSource.Parsed(SampleProblems.smallMip(), Hints.NONE, Names.NONE);

  private static JobResult checked(Action action, double objective, double... values) {
    JobResult claimed =
        new JobResult(
            "1",
            "node:7878",
            new EngineVersion("highs", "1"),
            Summary.of(SolveStatus.OPTIMAL, new Progress(0, objective, Double.POSITIVE_INFINITY)),
            new Bundle.Builder().put(Section.VALUES, DoubleBuffer.wrap(values)).build(),
            null,
            1);
    return MIP.checked(claimed, MIP.task(action, Parameters.NONE, List.of()), List.of("a guess"));
  }

  @Test
  void aWrongSolutionIsReportedAfterTheReadersWarnings() {
    assertThat(checked(Action.SOLVE, 25, 5, 0).summary().warnings())
        .containsExactly("a guess", "the solution violates row R0000000 by 6.00");
  }

  @Test
  void onlyARelaxationMayBeFractional() {
    assertThat(checked(Action.SOLVE_LP, 21, 3, 1.5).summary().warnings()).hasSize(1);
    assertThat(checked(Action.SOLVE, 21, 3, 1.5).summary().warnings())
        .anyMatch(warning -> warning.contains("integrality"));
  }

  @Test
  void figuresThatJsonCannotHoldAreNullInTheReport() {
    assertThat(JobReport.fields(checked(Action.SOLVE, 20, 4, 0)))
        .containsEntry("objective", 20.0)
        .containsEntry("bound", null)
        .containsEntry("gap", null);
  }
}
