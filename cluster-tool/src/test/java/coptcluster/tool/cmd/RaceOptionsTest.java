package coptcluster.tool.cmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Parameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class RaceOptionsTest {
  private static Parameters parsed(Parameters given, String... arguments) {
    return CommandLine.populateCommand(new RaceOptions(), arguments).addTo(given);
  }

  @Test
  void aPlainSolveGetsNoParameterThatAnOlderServerWouldRefuse() {
    assertThat(parsed(Parameters.NONE)).isEqualTo(Parameters.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"copt|1", "highs,scip|6", "' SCIP, Copt '|5", "scip;highs;scip|6"})
  void enginesAreReadAsPeopleTypeThem(String engines, double bits) {
    assertThat(parsed(Parameters.NONE.with("race", 8), "--race", "3", "--race-engines", engines))
        .isEqualTo(Parameters.NONE.with("Race", 3).with("RaceEngines", bits));
  }

  @ParameterizedTest
  @CsvSource({
    "--race=0, from 1 to 64",
    "--race=65, from 1 to 64",
    "--race-engines=highs, as in --race 2",
    "--race=2 --race-engines=gurobi, name some of copt",
    "--race=2 --race-engines=copt:8, without versions",
    "--race=2 --race-engines=, name some of copt"
  })
  void aSlipIsRefusedWithItsCause(String arguments, String cause) {
    assertThatThrownBy(() -> parsed(Parameters.NONE, arguments.split(" ")))
        .hasMessageContaining(cause);
  }
}
