package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.batch.BatchReport;
import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.network.Caller;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class JobRecordsTest {
  private static StoredJob secondAttempt(double objective, double bound) {
    Wire.Submit submit =
        Wire.Submit.newBuilder()
            .setOrder(
                Wire.JobOrder.newBuilder()
                    .setParameters(Messages.toWire(Parameters.NONE.with("TimeLimit", 100))))
            .build();
    Caller owner =
        new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "ann", "desk");
    StoredJob job =
        JobRecords.started(
            JobRecords.submitted("id", owner, submit, 1),
            Wire.SessionOpened.getDefaultInstance(),
            2);
    job =
        JobRecords.withBest(
            job,
            JobRecords.interim(
                Messages.toWire(new Progress(20, objective, bound, Direction.MINIMIZE)), "scip:1"));
    return JobRecords.started(
        JobRecords.lost(job, 30, true, "a crash", 3), Wire.SessionOpened.getDefaultInstance(), 4);
  }

  private static Wire.Figures end(StoredJob job, SolveStatus status, double objective) {
    Wire.JobSummary result =
        Messages.toWire(Summary.of(status, new Progress(70, objective, Double.NaN))).build();
    return JobRecords.ended(job, result, 5).getStatus().getSummary().getFigures();
  }

  @Test
  void aLaterAttemptGetsTheTimeThatIsLeft() {
    StoredJob job = secondAttempt(10, 0);
    assertThat(Messages.fromWire(JobRecords.nextOrder(job).getParameters()).get("TimeLimit"))
        .hasValue(70);
    assertThat(end(job, SolveStatus.TIMEOUT, 9).getSeconds()).isEqualTo(100);
  }

  @Test
  void aSolutionOfTheFirstReleaseHasNoDirectionButItsBoundTells() {
    StoredJob job =
        JobRecords.withBest(
            secondAttempt(10, 0), JobRecords.interim(Messages.toWire(new Progress(20, 10, 5)), ""));

    assertThat(JobRecords.isBetter(job, Messages.toWire(new Progress(1, 50, 5)))).isFalse();
    assertThat(JobRecords.isBetter(job, Messages.toWire(new Progress(1, 9, 5)))).isTrue();
  }

  private static StoredJob checkedByScip(double objective) {
    Summary result =
        Summary.of(SolveStatus.TIMEOUT, new Progress(70, objective, 0))
            .withChecked(Checked.SOLUTION)
            .withEngine("scip:2");
    StoredJob job = secondAttempt(10, 0);
    Wire.JobSummary own = Messages.toWire(result).build();
    return JobRecords.ended(job, JobRecords.bestInsteadOf(job, own).orElse(own), 5);
  }

  @Test
  void anEndedJobNamesTheEngineThatAnsweredAndWhatWasChecked() {
    StoredJob ended = checkedByScip(9);

    assertThat(BatchReport.fields(ended.getStatus()))
        .containsEntry("engine", "scip")
        .containsEntry("engineVersion", "2")
        .containsEntry("checked", "solution");
    assertThat(JobRecords.historyEntry(ended).engine()).isEqualTo("scip:2");
    assertThat(JobRecords.historyEntry(ended).checked().label()).contains("solution");
  }

  @Test
  void aCheckIsNotClaimedForAnEarlierAttemptsSolutionOrAfterARerun() {
    assertThat(BatchReport.fields(checkedByScip(12).getStatus())).containsEntry("checked", null);
    assertThat(BatchReport.fields(JobRecords.rerun(checkedByScip(9), 6).getStatus()))
        .containsEntry("checked", null);
  }

  @Test
  void aCancelledJobDoesNotComeBackAfterACrash() {
    StoredJob lost =
        JobRecords.lost(
            secondAttempt(10, 0).toBuilder().setCancelledBy("client").build(),
            1,
            true,
            "a crash",
            5);
    assertThat(BatchReport.status(lost.getStatus())).isEqualTo("INTERRUPTED");
    assertThat(BatchReport.engine(lost.getStatus())).hasValue("scip:1");
    assertThat(lost.getStatus().getSummary().getFigures().getObjective()).isEqualTo(10);
  }
}
