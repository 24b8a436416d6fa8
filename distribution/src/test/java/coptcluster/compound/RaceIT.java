package coptcluster.compound;

import static coptcluster.batch.BatchFixtures.awaitSolving;
import static coptcluster.batch.BatchFixtures.end;
import static coptcluster.batch.BatchFixtures.log;
import static coptcluster.batch.BatchFixtures.objective;
import static coptcluster.batch.BatchFixtures.status;
import static coptcluster.batch.BatchFixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.batch.BatchFixtures;
import coptcluster.batch.BatchReport;
import coptcluster.batch.Submission;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.check.Evaluation;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.DenseProblem;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Races on real nodes, and what is left of them when a worker, a node or the home is killed. */
@Timeout(300)
class RaceIT extends SmallCluster {
  private static final double HIGHS_AND_SCIP = 6;

  private static Task race(Problem problem, int racers) {
    return RunningSolve.task(problem).withParameters(Parameters.NONE.with("Race", racers));
  }

  private String submitEndlessRace(int racers) {
    Task task = race(SampleProblems.endlessMip(), racers);
    return submit(client(), new Submission(UUID.randomUUID().toString(), "endless", "", task));
  }

  private void awaitLog(String id, String regex) {
    Program.eventually(regex, () -> Pattern.compile(regex).matcher(log(client(), id)).find());
  }

  /** Cancels a race, which must then have a solution that is no worse than an earlier one. */
  private Wire.BatchJob cancel(String id, double earlier) {
    client().ask(Wire.JobVerb.JOB_VERB_CANCEL, id);
    Wire.BatchJob ended = end(client(), id);
    assertThat(BatchReport.status(ended)).isEqualTo("INTERRUPTED");
    assertThat(objective(ended)).isLessThanOrEqualTo(earlier + 1e-6);
    assertThat(
            Evaluation.objective(
                SampleProblems.endlessMip(), client().fetch(id).arrays().get(Section.VALUES)))
        .isCloseTo(objective(ended), within(1e-6));
    return ended;
  }

  @Test
  void theFirstProofEndsTheRaceAndNamesItsRacer() throws IOException {
    TestDaemon.write(home().folder().resolve("plan.lp"), BatchFixtures.scenario(5));
    Files.createFile(highsIsHeld);
    JsonNode result;
    try {
      result =
          home()
              .cmd("submit plan.lp --race 2 --race-engines highs,scip --wait --json".split(" ", -1))
              .json();
    } finally {
      Files.delete(highsIsHeld);
    }

    assertThat(result.get("status").asText()).isEqualTo("OPTIMAL");
    assertThat(result.get("objective").asDouble()).isCloseTo(17, within(1e-6));
    assertThat(result.get("raceWinner").asInt()).isEqualTo(2);
    assertThat(result.get("engine").asText()).isEqualTo("scip");
    assertThat(home().cmd("status", result.get("job").asText()).out()).contains("Winner: racer 2");
  }

  @Test
  void aRaceRunsOnOneTokenIfThatIsAllThereIs() {
    TestDaemon.write(home().folder().resolve("plan.lp"), BatchFixtures.scenario(5));
    try (ClusterSession rival = home().open()) {
      Program.Ended raced = home().cmd("solve", "plan.lp", "--race", "4");

      assertThat(raced.out())
          .contains("Status: OPTIMAL  Objective: 17 ", "Winner: racer 1")
          .doesNotContain(rival.node());
      assertThat(home().cmd("solve", "plan.lp", "--json").json().has("raceWinner")).isFalse();
    }
  }

  @Test
  void aRaceGoesOnWithoutAKilledRacerEvenIfThatIsTheFirst() {
    String id = submitEndlessRace(3);
    Wire.BatchJob begun = awaitSolving(client(), id, 1);

    killWorkersAt(awaitPart("racer 2"));
    awaitPart("racer 3");
    killAndRestart(begun.getNode());
    awaitLog(id, "racer 1 has left the race(?s:.*)racer 1 .* starts on");

    // Of its two racers, the one that it was left with no longer gives way.
    try (ClusterSession client = home().open("WaitTime=50")) {
      assertThat(client.node()).isEqualTo(begun.getNode());
      assertThatThrownBy(() -> home().open("WaitTime=0")).hasMessageContaining("token");
    }

    assertThat(cancel(id, objective(begun)).getAttempts()).isEqualTo(1);
  }

  @Test
  void anExtraRacerGivesWayToAClientAndComesBack() {
    String id = submitEndlessRace(2);
    double first = objective(awaitSolving(client(), id, 1));
    String spare = awaitPart("racer 2");

    try (ClusterSession client = home().open("WaitTime=50")) {
      assertThat(RunningSolve.solveSmall(client).node()).isEqualTo(spare);
      awaitLog(id, "racer 2 has left the race");
      assertThat(BatchReport.status(status(client(), id))).isEqualTo("RUNNING");
    }
    awaitPart("racer 2");

    assertThat(cancel(id, first).getAttempts()).isEqualTo(1);
  }

  @Test
  void toInterruptItsFirstRacerIsToStopTheRace() {
    String id = submitEndlessRace(2);
    String first = awaitSolving(client(), id, 1).getNode();
    awaitPart("racer 2");

    nodeAt(first).tool("interrupt", id);

    assertThat(end(client(), id).getSummary().getStoppedBy()).startsWith("administrator");
  }

  @Test
  void aBatchRaceOutlivesItsHome() {
    String id = submitEndlessRace(2);
    double first = objective(awaitSolving(client(), id, 1));
    awaitPart("racer 2");

    killAndRestart(home().address());
    awaitSolving(client(), id, 2);
    awaitPart("racer 2");

    assertThat(Messages.fromWire(cancel(id, first).getSummary()).raceWinner()).isBetween(1, 2);
  }

  @Test
  void atItsTimeLimitARaceHasTheBestSolutionAndTheBestBoundOfAllItsRacers() {
    Problem problem = knapsacks();
    Task task = race(problem, 2);
    Parameters limited = task.parameters().with("RaceEngines", HIGHS_AND_SCIP).with("RelGap", 0);
    try (ClusterSession session = home().open();
        RemoteModel model = new RemoteModel(session)) {
      JobResult result;
      String log;
      // On a slow machine the limit may come before both racers have a bound.
      double seconds = 2;
      do {
        RunningSolve solve =
            RunningSolve.start(model, task.withParameters(limited.with("TimeLimit", seconds)));
        result = solve.result();
        log = String.join("\n", solve.logLines());
        seconds *= 2;
      } while (ofEachRacer("bound", log).getCount() < 2);

      Summary summary = result.summary();
      assertThat(summary.status()).isEqualTo(SolveStatus.TIMEOUT);
      assertThat(summary.figures().objective())
          .isCloseTo(ofEachRacer("objective", log).getMax(), within(1e-6))
          .isCloseTo(
              Evaluation.objective(problem, result.arrays().get(Section.VALUES)), within(1e-6));
      assertThat(summary.figures().bound())
          .isCloseTo(ofEachRacer("bound", log).getMin(), within(1e-6));
      assertThat(log).containsPattern("racer " + summary.raceWinner() + " .* has won");
    }
  }

  /** A figure from the table at the end of a race's log. */
  private static DoubleSummaryStatistics ofEachRacer(String figure, String log) {
    return Pattern.compile("racer \\d \\(.*\\): [A-Z]+.*, " + figure + " ([^,\\s]+)")
        .matcher(log)
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group(1)))
        .summaryStatistics();
  }

  /** No solver proves it within hours, and each gets to a solution and a bound of its own. */
  private static Problem knapsacks() {
    Random random = new Random(1);
    int items = 250;
    DenseProblem problem = DenseProblem.maximize();
    for (int item = 0; item < items; item++) {
      problem.column('B', 500 + random.nextInt(500), 0, 1);
    }
    for (int row = 0; row < 30; row++) {
      double[] weights = random.ints(items, 1, 1000).asDoubleStream().toArray();
      problem.row(-DenseProblem.INFINITY, Arrays.stream(weights).sum() / 4, weights);
    }
    return problem.build();
  }
}
