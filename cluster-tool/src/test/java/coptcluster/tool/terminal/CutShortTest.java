package coptcluster.tool.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.batch.BatchReport;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.tool.cmd.BatchOutput;
import coptcluster.tool.shell.ScriptParser;
import coptcluster.tool.shell.WindDown;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CutShortTest {
  private static Wire.BatchJob ended(SolveStatus status, String stoppedBy) {
    return Wire.BatchJob.newBuilder()
        .setState(Wire.BatchState.BATCH_STATE_ENDED)
        .setSummary(
            Messages.toWire(Summary.of(status, new Progress(1, 5, 4))).setStoppedBy(stoppedBy))
        .build();
  }

  /** All but the last row are in the words of release 0.1.0, whose stored jobs keep them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          OPTIMAL     | ""                                           | false | 0
          TIMEOUT     | ""                                           | false | 0
          MEMLIMIT    | MemLimit of 20.5 MB                          | false | 0
          MEMLIMIT    | the session's memory reservation of 30 MB    | false | 0
          INTERRUPTED | client                                       | false | 4
          MEMLIMIT    | ""                                           | true  | 4
          MEMLIMIT    | the server's memory cap of 30 MB             | true  | 4
          INTERRUPTED | the memory guard (91% was in use)            | true  | 4
          INTERRUPTED | administrator client@host                    | true  | 4
          INTERRUPTED | server shutdown                              | true  | 4
          INTERRUPTED | OrphanLimit                                  | true  | 4
          INTERRUPTED | loss of the client's connection              | true  | 4
          UNFINISHED  | loss of the server                           | true  | 4
          INTERRUPTED | something that a later release has thought of | true  | 4
          """)
  void onlyTheUsersOwnStopsCountAsFinished(
      SolveStatus status, String stoppedBy, boolean solveIsCutShort, int codeOfWait) {
    Wire.BatchJob job = ended(status, stoppedBy);

    assertThat(CutShort.of(BatchReport.result(job, Bundle.EMPTY)).isPresent())
        .isEqualTo(solveIsCutShort);
    assertThat(BatchOutput.exitCode(List.of(ended(SolveStatus.OPTIMAL, ""), job)))
        .isEqualTo(codeOfWait);
  }

  @Test
  void aFailedJobDecidesTheCodeOfWaitBeforeACancelledOne() {
    Wire.BatchJob failed =
        Wire.BatchJob.newBuilder()
            .setState(Wire.BatchState.BATCH_STATE_FAILED)
            .setFailure(Messages.toWire(new Refusal(ErrorCode.INVALID, "no model")))
            .build();

    assertThat(BatchOutput.exitCode(List.of(ended(SolveStatus.INTERRUPTED, "client"), failed)))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "SOLVE, write a.sol, false",
    "SOLVE, read a.par, false",
    "SOLVE, optimize, false",
    "SOLVE, read b.lp, true",
    "SOLVE_LP, write a.sol, false",
    "SOLVE_LP, optimize, true",
    "TUNE, optimize, true"
  })
  void aScriptEndsWhereItsFilesWouldMeanAnotherSolve(Action cut, String next, boolean ends) {
    WindDown windDown = new WindDown(new CutShort("was cut short"), cut);

    assertThat(windDown.endsBefore(ScriptParser.parse(next, "").get(0))).isEqualTo(ends);
  }
}
