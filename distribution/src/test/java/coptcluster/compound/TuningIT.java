package coptcluster.compound;

import static coptcluster.batch.BatchFixtures.status;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.api.ApiFixtures;
import coptcluster.batch.BatchReport;
import coptcluster.client.DblParam;
import coptcluster.client.Envr;
import coptcluster.client.IntAttr;
import coptcluster.client.IntParam;
import coptcluster.client.Model;
import coptcluster.client.Status;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tuning runs on real nodes. What the tuner chooses is tested on made-up engines. */
@Timeout(300)
class TuningIT extends SmallCluster {
  private int trialsDone(String id) {
    return status(client(), id).getTuning().getTrialsDone();
  }

  private void awaitMoreTrials(String id) {
    int before = trialsDone(id);
    Program.eventually("more trials", () -> trialsDone(id) >= before + 3);
  }

  @Test
  void aRunOutlivesATrialsNodeAndItsHomeAndEndsWithItsTableAndItsFile() {
    Path folder = home().folder();
    ModelFiles.write(folder.resolve("endless.mps"), SampleProblems.endlessMip(), Names.NONE);
    String[] command =
        "tune endless.mps --time 3000 --set TimeLimit=0.3 --par best.par".split(" ", -1);
    try (Program tune = Program.interruptible(Program.launcher(folder, "copt_cmd", command))) {
      String id = tune.awaitOutput("\\w{8}-\\d+-b\\d+").group();
      awaitMoreTrials(id);

      killAndRestart(awaitPart("trial"));
      awaitMoreTrials(id);
      assertThat(status(client(), id).getAttempts()).isEqualTo(1);

      int beforeTheKill = trialsDone(id);
      awaitMoreTrials(id);
      killAndRestart(home().address());
      assertThat(trialsDone(id)).isGreaterThanOrEqualTo(beforeTheKill);
      awaitMoreTrials(id);

      tune.signal("INT");
      Program.Ended ended = tune.awaitEnd();
      Wire.BatchJob job = status(client(), id);
      assertThat(ended.code()).as(ended.all()).isZero();
      assertThat(BatchReport.status(job)).isEqualTo("INTERRUPTED");
      assertThat(job.getTuning().getConclusion()).isNotEmpty();
      assertThat(ended.out()).contains("defaults", job.getTuning().getConclusion());
      assertThat(folder.resolve("best.par")).exists();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"highs", "scip"})
  void aSessionTunesOnItsOwnTokenAndSolvesWithTheResult(String engine) throws Exception {
    Path file = home().folder().resolve("split.mps");
    Path tuned = home().folder().resolve(engine + ".par");
    ModelFiles.write(file, SampleProblems.marketSplit(2, 10), Names.NONE);
    try (ClusterSession rival = home().open();
        Envr env = ApiFixtures.open(home(), engine)) {
      Model model = ApiFixtures.quiet(env);
      model.read(file.toString());
      model.setDblParam(DblParam.TuneTimeLimit, 1.5);
      model.setIntParam(IntParam.TuneTokens, 2);

      model.tune();

      assertThat(model.getIntAttr(IntAttr.TuneResults)).isPositive();
      model.writeTuneParam(0, tuned.toString());
      model.loadTuneParam(0);
      model.write(file.resolveSibling("all.par").toString());
      assertThat(Files.readAllLines(file.resolveSibling("all.par")))
          .containsAll(Files.readAllLines(tuned));
      model.solve();
      assertThat(model.getIntAttr(IntAttr.Status)).isEqualTo(Status.OPTIMAL);
      assertThat(model.getIntAttr(IntAttr.RaceWinner)).isZero();
      RunningSolve.solveSmall(rival);
    }
  }
}
