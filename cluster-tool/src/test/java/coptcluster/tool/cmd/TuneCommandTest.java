package coptcluster.tool.cmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.ParameterFiles;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

final class TuneCommandTest {
  @TempDir Path folder;

  private static Parameters parameters(String options) {
    String[] words = ("a.lp --par a.par " + options).split(" ");
    return CommandLine.populateCommand(new TuneCommand(), words).parameters();
  }

  @Test
  void theOptionsBecomeTheJobsParameters() {
    assertThat(parameters("--time 1.5e2 --tokens 3 --set tunetokens=9 --set RelGap=0").asMap())
        .containsOnlyKeys("RelGap", "TuneTimeLimit", "tunetokens")
        .containsEntry("TuneTimeLimit", 150.0)
        .containsEntry("TuneTokens", 3.0);
  }

  @Test
  void aTimeOrACountThatMakesNoSenseIsRefusedByName() {
    for (String options : List.of("--time 0", "--time -5", "--time 1d", "--tokens 0")) {
      assertThatThrownBy(() -> parameters(options)).hasMessageStartingWith(options + ": give a");
    }
  }

  @Test
  void aFileThatCannotBeWrittenOrIsAModelIsRefusedBeforeTheRun() throws IOException {
    Path model = Files.writeString(folder.resolve("model"), "min x");
    Map<Path, String> refusals =
        Map.of(
            folder.resolve("none/best.par"), "best.par",
            folder.resolve("other.MPS"), "has the name of a model",
            folder.resolve("./model"), "is a model's own file");
    refusals.forEach(
        (file, message) ->
            assertThatThrownBy(() -> new TuningOutput(file, List.of(model), false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message));
  }

  @Test
  void aJobThatNeverBeganStillLeavesWhatTheUserFixed() {
    Path file = folder.resolve("best.par");
    Parameters given = parameters("--time 60 --set timelimit=5 --set RandSeed=1 --set Presolve=0");
    new TuningOutput(file, List.of(), false)
        .write(Wire.BatchJob.newBuilder().setParameters(Messages.toWire(given)).build(), n -> {});
    assertThat(ParameterFiles.read(file)).isEqualTo(Parameters.NONE.with("Presolve", 0));
  }

  @Test
  void aSolveReadsTheFileEvenIfItIsEmptyAndSetWins() {
    Path file = folder.resolve("best.par");
    String[] words = {"--set", "presolve=1", "--par", file.toString()};
    for (Parameters written :
        List.of(Parameters.NONE, Parameters.of(Map.of("Presolve", 0.0, "CutLevel", 3.0)))) {
      ParameterFiles.write(file, written);
      assertThat(CommandLine.populateCommand(new ParameterOptions(), words).parameters())
          .isEqualTo(written.with("Presolve", 1));
    }
  }
}
