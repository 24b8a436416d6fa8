package coptcluster.engine.verdict;

import static coptcluster.engine.verdict.Liar.optimal;
import static coptcluster.engine.verdict.Liar.says;
import static coptcluster.model.SolveStatus.INFEASIBLE;
import static coptcluster.model.SolveStatus.INF_OR_UNB;
import static coptcluster.model.SolveStatus.NUMERICAL;
import static coptcluster.model.SolveStatus.OPTIMAL;
import static coptcluster.model.SolveStatus.UNBOUNDED;
import static coptcluster.testing.DenseProblem.INFINITY;
import static coptcluster.testing.DenseProblem.bytes;
import static coptcluster.testing.DenseProblem.doubles;
import static coptcluster.testing.DenseProblem.vectors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.engine.ForwardingSolver;
import coptcluster.engine.Solver;
import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.local.LocalEngine;
import coptcluster.engine.scip.ScipSolver;
import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.SosSets;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LyingSolverTest {
  private static final Solver HIGHS = new HighsSolver(Path.of("target"));
  private static final Solver SCIP = new ScipSolver(Path.of("target"));
  private static final int ALWAYS = Integer.MAX_VALUE;

  /** A busy machine must not cut a second search short. */
  private static final Parameters PATIENT = Parameters.NONE.with("ConfirmTime", 60);

  private final StopSignal stop = new StopSignal();
  private final List<String> log = new ArrayList<>();
  private final List<Summary> provisional = new ArrayList<>();

  /** At most 21 at (3, 1.5), and with integers 20 at (4, 0). */
  private static DenseProblem workshop(char type) {
    return DenseProblem.maximize()
        .column(type, 5, 0, INFINITY)
        .column(type, 4, 0, INFINITY)
        .row(-INFINITY, 24, 6, 4)
        .row(-INFINITY, 6, 1, 2);
  }

  @Test
  void anIncumbentThatIsNoSolutionDoesNotGetOut() {
    Problem plant =
        DenseProblem.minimize()
            .column('C', 1, 5, 10)
            .column('B', 100, 0, 1)
            .row(-INFINITY, 0, 1, -1e9)
            .build();
    double[][] points = {{6, 1}, {5 - 2e-5, 1}, {4, 1}, {5, 1e-8}, {5, 0.5}};
    Solver hasty =
        new ForwardingSolver(HIGHS) {
          @Override
          public Outcome run(
              Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
            for (double[] point : points) {
              monitor.incumbent(
                  new Progress(0, point[0] + 100 * point[1], Double.NaN),
                  new Bundle.Builder().put(Section.VALUES, DenseProblem.doubles(point)).build());
            }
            return HIGHS.run(task, problem, hints, Monitor.NONE, stop);
          }
        };
    List<Double> heard = new ArrayList<>();
    Monitor monitor =
        new Monitor() {
          @Override
          public void incumbent(Progress progress, Payload solution) {
            heard.add(progress.objective());
          }
        };
    Task task = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.NONE.with("ConfirmTime", 0));

    new CheckedSolver(hasty, List.of()).run(task, plant, Hints.NONE, monitor, stop).close();

    assertThat(heard).containsExactly(106.0, 5 - 2e-5 + 100);
  }

  /** Each row can be met, but not both. */
  private static DenseProblem conflict(char type) {
    return DenseProblem.minimize()
        .column(type, 1, 0, INFINITY)
        .column(type, 1, 0, INFINITY)
        .row(3, INFINITY, 1, -1)
        .row(-INFINITY, 1, 1, -1);
  }

  private static DenseProblem endless(char type) {
    return DenseProblem.maximize()
        .column(type, 1, 0, 5)
        .column(type, 1, 0, INFINITY)
        .row(-INFINITY, 4, 1, -1)
        .row(-9, INFINITY, 1, 1);
  }

  static Stream<Arguments> lies() {
    List<Arguments> lies = new ArrayList<>();
    for (char type : new char[] {'C', 'I'}) {
      Problem workshop = workshop(type).build();
      double best = type == 'C' ? 21 : 20;
      for (SolveStatus status : List.of(INFEASIBLE, UNBOUNDED, INF_OR_UNB, NUMERICAL, OPTIMAL)) {
        lies.add(
            Arguments.of(
                type + " " + status + " with no solution", workshop, says(status), OPTIMAL, best));
      }
      lies.add(
          Arguments.of(type + " a worse point", workshop, optimal(19, 19, 3, 1), OPTIMAL, best));
      lies.add(
          Arguments.of(type + " a gap left open", workshop, optimal(19, 21, 3, 1), OPTIMAL, best));
      lies.add(
          Arguments.of(type + " a broken row", workshop, optimal(24, 24, 4, 1), OPTIMAL, best));
      lies.add(
          Arguments.of(
              type + " another objective", workshop, optimal(30, 30, 4, 0), OPTIMAL, best));
      lies.add(
          Arguments.of(
              type + " no number", workshop, optimal(20, 20, 4, Double.NaN), OPTIMAL, best));
      lies.add(Arguments.of(type + " too few values", workshop, optimal(20, 20, 4), OPTIMAL, best));
      for (UnaryOperator<Outcome> lie : List.of(optimal(3, 3, 3, 0), says(UNBOUNDED))) {
        lies.add(
            Arguments.of(
                type + " of an infeasible one",
                conflict(type).build(),
                lie,
                INFEASIBLE,
                Double.NaN));
      }
      for (UnaryOperator<Outcome> lie :
          List.of(optimal(7, 7, 5, 2), optimal(1e29, 1e29, 0, 1e29), says(INFEASIBLE))) {
        lies.add(
            Arguments.of(
                type + " of an unbounded one", endless(type).build(), lie, UNBOUNDED, Double.NaN));
      }
    }
    Problem lp = workshop('C').build();
    lies.add(Arguments.of("wrong duals", lp, Liar.with(Section.ROW_DUALS, 0.5, 0.75), OPTIMAL, 21));
    lies.add(
        Arguments.of(
            "wrong reduced costs", lp, Liar.with(Section.REDUCED_COSTS, 2, 0), OPTIMAL, 21));
    lies.add(
        Arguments.of("a fraction", workshop('I').build(), optimal(21, 21, 3, 1.5), OPTIMAL, 20));
    Problem shifted = workshop('I').constant(1e8).build();
    lies.add(
        Arguments.of(
            "a large constant", shifted, optimal(1e8 + 19, 1e8 + 19, 3, 1), OPTIMAL, 1e8 + 20));
    // 5x - x*x + 4y - 2y*y is greatest at (2.5, 1).
    Problem qp = workshop('C').term(-1, 0, 0).term(-2, 1, 1).build();
    lies.add(Arguments.of("QP a worse point", qp, optimal(8, 8, 2, 1), OPTIMAL, 8.25));
    lies.add(Arguments.of("QP unbounded", qp, says(UNBOUNDED), OPTIMAL, 8.25));
    lies.add(Arguments.of("QP infeasible", qp, says(INFEASIBLE), OPTIMAL, 8.25));
    lies.add(
        Arguments.of(
            "QP of an infeasible one",
            conflict('C').term(1, 0, 0).build(),
            optimal(12, 12, 3, 0),
            INFEASIBLE,
            Double.NaN));
    lies.add(
        Arguments.of(
            "QP of an unbounded one",
            endless('C').term(-1, 0, 0).build(),
            optimal(2, 2, 0, 2),
            UNBOUNDED,
            Double.NaN));
    return lies.stream();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("lies")
  void returnsTheTruthWithAWarning(
      String name,
      Problem problem,
      UnaryOperator<Outcome> lie,
      SolveStatus status,
      double objective) {
    for (int lies : new int[] {1, ALWAYS}) {
      Summary summary =
          solve(new Liar(HIGHS, lies, lie), List.of(SCIP, HIGHS), problem, PATIENT).summary();

      assertThat(summary.status()).as(lies + " lies").isEqualTo(status);
      assertThat(summary.figures().objective()).isCloseTo(objective, within(1e-3));
      assertThat(summary.checked()).isIn(Checked.CERTIFICATE, Checked.SECOND_SEARCH);
      assertThat(summary.warnings()).singleElement().asString().startsWith("liar:1 ended ");
      if (!summary.engine().equals("liar:1")) {
        assertThat(summary.warnings().get(0))
            .endsWith("this answer comes from " + summary.engine());
      }
    }
  }

  @Test
  void raysAndRangesBelongToTheAnswerThatStands() {
    Parameters asking = PATIENT.with("ReqFarkasRay", 1).with("ReqSensitivity", 1);
    List<Solver> peers = List.of(SCIP, HIGHS);

    // The liar's own rays are all ones, and prove nothing.
    for (SolveStatus said : List.of(INFEASIBLE, UNBOUNDED)) {
      Outcome none =
          solve(new Liar(HIGHS, ALWAYS, says(said)), peers, conflict('C').build(), asking);
      DoubleBuffer multipliers = Answers.get(none, Section.DUAL_RAY);
      assertThat(multipliers.get(0)).isPositive().isCloseTo(-multipliers.get(1), within(1e-9));
      assertThat(Answers.get(none, Section.PRIMAL_RAY).limit()).isZero();

      Outcome endless = solve(new Liar(HIGHS, 1, says(said)), peers, endless('C').build(), asking);
      assertThat(Answers.get(endless, Section.PRIMAL_RAY).get(0)).isZero();
      assertThat(Answers.get(endless, Section.PRIMAL_RAY).get(1)).isPositive();

      Outcome best =
          solve(new Liar(HIGHS, ALWAYS, says(said)), peers, workshop('C').build(), asking);
      assertThat(best.summary().engine()).startsWith("scip");
      assertThat(Answers.get(best, Section.DUAL_RAY).limit()).isZero();
      assertThat(Answers.get(best, Section.SA_COST_LOW).get(0)).isCloseTo(2, within(1e-9));
      assertThat(Answers.get(best, Section.SA_COST_UP).get(0)).isCloseTo(6, within(1e-9));
    }
  }

  @Test
  void anHonestAnswerGetsItsLabelAndNoWarning() {
    Map<DenseProblem, Checked> labels =
        Map.of(
            workshop('C'), Checked.CERTIFICATE,
            workshop('I'), Checked.SECOND_SEARCH,
            conflict('C'), Checked.CERTIFICATE,
            DenseProblem.minimize().column('I', 1, 0, 9).row(1, 1, 2), Checked.SECOND_SEARCH,
            endless('C'), Checked.CERTIFICATE,
            endless('I'), Checked.CERTIFICATE);
    labels.forEach(
        (problem, label) -> {
          Outcome outcome = solve(HIGHS, List.of(SCIP), problem.build(), PATIENT);

          assertThat(outcome.summary().checked()).isEqualTo(label);
          assertThat(outcome.summary().warnings()).isEmpty();
          assertThat(Answers.get(outcome, Section.DUAL_RAY).limit()).isZero();
          assertThat(log).endsWith("Checked: " + label.label().orElseThrow());
        });
  }

  @Test
  void aPointNearInfinityIsNeverReturnedAsASolution() {
    // The ray is in one branch of the set, so no LP finds it.
    Problem problem =
        endless('I').with(new SosSets(bytes(1), vectors(new double[] {1, 2}))).build();
    Solver liar = new Liar(SCIP, ALWAYS, optimal(1e29, 1e29, 0, 1e29));

    Outcome outcome = solve(liar, List.of(), problem, PATIENT);

    assertThat(outcome.summary().status()).isIn(NUMERICAL, UNBOUNDED);
    assertThat(outcome.summary().hasSolution()).isFalse();
  }

  @Test
  void whenNoAnswerHoldsTheStatusIsNumericalAndOnlyAFeasiblePointStays() {
    Problem lp = workshop('C').build();
    Summary worse =
        solve(new Liar(HIGHS, ALWAYS, optimal(19, 19, 3, 1)), List.of(), lp, PATIENT).summary();
    Outcome broken = solve(new Liar(HIGHS, ALWAYS, optimal(24, 24, 4, 1)), List.of(), lp, PATIENT);

    assertThat(worse.status()).isEqualTo(NUMERICAL);
    assertThat(worse.figures().objective()).isEqualTo(19);
    assertThat(worse.figures().bound()).isNaN();
    assertThat(worse.checked()).isEqualTo(Checked.SOLUTION);
    assertThat(broken.summary().status()).isEqualTo(NUMERICAL);
    assertThat(broken.summary().checked()).isEqualTo(Checked.NOTHING);
    assertThat(Answers.values(broken).limit()).isZero();
    assertThat(broken.summary().warnings())
        .singleElement()
        .asString()
        .contains("no answer that holds");
  }

  @Test
  void aLyingSecondSearchOverturnsNothing() {
    Problem mip = workshop('I').build();
    for (UnaryOperator<Outcome> lie :
        List.of(
            optimal(24, 24, 4, 1),
            optimal(21, 21, 3, 1.5),
            optimal(99, 99, 4, 0),
            says(UNBOUNDED))) {
      Summary summary =
          solve(new Liar(HIGHS, 0, lie), List.of(new Liar(SCIP, ALWAYS, lie)), mip, PATIENT)
              .summary();

      assertThat(summary.status()).isEqualTo(OPTIMAL);
      assertThat(summary.figures().objective()).isCloseTo(20, within(1e-9));
      assertThat(summary.warnings()).isEmpty();
    }
  }

  @Test
  void aPointThatLeansOnTheIntegerToleranceIsNoContradiction() {
    // Opening costs more than the flow earns, unless a millionth of an opening counts as closed.
    Problem fee =
        DenseProblem.maximize()
            .column('C', 1, 0, 10)
            .column('B', -50, 0, 1)
            .row(-INFINITY, 0, 1, -1e7)
            .build();
    Solver peer = new Liar(SCIP, ALWAYS, optimal(10, 10, 10, 1e-6));

    Summary summary =
        solve(new Liar(HIGHS, 1, optimal(0, 0, 0, 0)), List.of(peer), fee, PATIENT).summary();

    assertThat(summary.figures().objective()).isZero();
    assertThat(summary.warnings()).isEmpty();
  }

  @Test
  void aSolutionThatIsSlightlyOffIsMendedWithoutANewSearch() {
    Problem mip =
        DenseProblem.maximize()
            .column('I', 5, 0, 9)
            .column('C', 4, 0, 9)
            .row(-INFINITY, 24, 6, 4)
            .row(-INFINITY, 6, 1, 2)
            .build();
    Liar liar = new Liar(HIGHS, 1, optimal(21.04, 21, 3, 1.51));

    Outcome outcome =
        solve(liar, List.of(), mip, Parameters.NONE.with("ConfirmTime", 0).with("NodeLimit", 7));

    assertThat(outcome.summary().status()).isEqualTo(OPTIMAL);
    assertThat(Answers.values(outcome)).isEqualTo(doubles(3, 1.5));
    assertThat(liar.asked).filteredOn(asked -> asked.get("NodeLimit").isPresent()).hasSize(1);
  }

  @Test
  void costsBelowTheSolversToleranceStillCount() {
    Problem tiny =
        DenseProblem.maximize()
            .column('C', 5e-8, 0, INFINITY)
            .column('C', 4e-8, 0, INFINITY)
            .column('C', 3e-8, 0, INFINITY)
            .row(-INFINITY, 1e10, 1, 2, 3)
            .row(-INFINITY, 1e10, 3, 1, 1)
            .row(-INFINITY, 5e9, 1, -1, 2)
            .build();
    Problem endless =
        DenseProblem.maximize()
            .column('C', 5e-8, 0, INFINITY)
            .column('C', 4e-8, 0, INFINITY)
            .column('C', 1e-8, 0, INFINITY)
            .row(-INFINITY, 1, 1, -1, 1)
            .row(-5, INFINITY, 2, -1, -1)
            .row(3, INFINITY, 1, 1, 3)
            .build();

    Summary solved = solve(HIGHS, List.of(SCIP), tiny, PATIENT).summary();

    assertThat(solved.figures().objective()).isCloseTo(260, within(1e-6));
    assertThat(solved.checked()).isEqualTo(Checked.CERTIFICATE);
    assertThat(solve(HIGHS, List.of(SCIP), endless, PATIENT).summary().status())
        .isEqualTo(UNBOUNDED);
  }

  @Test
  void aPeersCertificateBacksOnlyTheSameObjective() {
    UnaryOperator<Outcome> withoutDuals =
        honest -> Liar.with(Section.ROW_DUALS).apply(optimal(9, 9, 1, 1).apply(honest));
    // Too far outside its second row to be a witness, but not to be certified.
    Solver peer = new Liar(SCIP, ALWAYS, optimal(21.000004, 21.000004, 3, 1.500001));

    Summary summary =
        solve(new Liar(HIGHS, 1, withoutDuals), List.of(peer), workshop('C').build(), PATIENT)
            .summary();

    assertThat(summary.figures().objective()).isCloseTo(21, within(1e-4));
    assertThat(summary.warnings()).singleElement().asString().contains("with the objective 9");
  }

  @Test
  void aSearchThatDidNotEndIsNeverClaimed() {
    Problem mip = workshop('I').build();
    Liar first = new Liar(HIGHS, 0, outcome -> outcome);
    UnaryOperator<Outcome> late = says(SolveStatus.TIMEOUT);
    int[] runs = {0};
    Liar slow = new Liar(HIGHS, ALWAYS, outcome -> runs[0]++ == 0 ? outcome : late.apply(outcome));

    assertThat(solve(slow, List.of(new Liar(SCIP, ALWAYS, late)), mip, PATIENT).summary().checked())
        .isEqualTo(Checked.SOLUTION);
    assertThat(solve(first, List.of(SCIP), mip, PATIENT.with("ConfirmTime", 0)).summary().checked())
        .isEqualTo(Checked.SOLUTION);
    assertThat(first.asked).hasSize(1);
  }

  @Test
  void anInterruptEndsTheSecondSearchAndKeepsTheVerdict() {
    Solver endless =
        new ForwardingSolver(SCIP) {
          @Override
          public Outcome run(
              Task task, Problem problem, Hints hints, Monitor monitor, StopSignal signal) {
            stop.raise(StopReason.by("the user"));
            assertThat(signal.isRaised()).isTrue();
            return SCIP.run(task, SampleProblems.endlessMip(), hints, monitor, signal);
          }
        };
    Solver alone =
        new ForwardingSolver(HIGHS) {
          @Override
          public List<Parameters> otherWays(Problem problem) {
            return List.of();
          }

          @Override
          public Outcome run(
              Task task, Problem problem, Hints hints, Monitor monitor, StopSignal signal) {
            return HIGHS.run(task, problem, hints, monitor, signal);
          }
        };

    Summary summary = solve(alone, List.of(endless), workshop('I').build(), PATIENT).summary();

    assertThat(stop.isRaised()).isTrue();
    assertThat(summary.status()).isEqualTo(OPTIMAL);
    assertThat(summary.checked()).isEqualTo(Checked.SOLUTION);
  }

  @Test
  void theSecondSearchHasTheBoundAsItsCutoffAndStaysInsideTheTimeLimit() {
    Liar peer = new Liar(SCIP, 0, outcome -> outcome);

    solve(
        new Liar(HIGHS, 0, outcome -> outcome),
        List.of(peer),
        workshop('I').build(),
        PATIENT.with("TimeLimit", 30));

    assertThat(peer.asked.get(0).get(Parameters.CUTOFF).orElseThrow())
        .isStrictlyBetween(20.0, 20.001);
    assertThat(peer.asked.get(0).get("TimeLimit").orElseThrow()).isLessThan(30);
  }

  @Test
  void whatStandsIfTheProcessDiesIsNeverAnAnswerKnownToBeFalse() {
    solve(new Liar(HIGHS, 1, optimal(19, 19, 3, 1)), List.of(SCIP), workshop('I').build(), PATIENT);

    assertThat(provisional)
        .extracting(
            summary ->
                summary.status()
                    + " "
                    + Math.round(summary.figures().objective())
                    + " "
                    + summary.checked())
        .containsSubsequence("OPTIMAL 19 SOLUTION", "NUMERICAL 20 SOLUTION", "OPTIMAL 20 SOLUTION");
  }

  private Outcome solve(Solver solver, List<Solver> peers, Problem problem, Parameters parameters) {
    Monitor monitor =
        new Monitor() {
          @Override
          public void log(List<String> lines) {
            log.addAll(lines);
          }

          @Override
          public void provisional(Outcome outcome, double seconds) {
            provisional.add(outcome.summary());
          }
        };
    Task task = Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), parameters);
    return new LocalEngine(solver, peers).run(task, monitor, stop);
  }
}
