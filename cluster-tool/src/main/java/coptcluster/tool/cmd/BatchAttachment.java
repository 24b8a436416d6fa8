package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.JobResult;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.tool.Programs;
import coptcluster.tool.terminal.SolveDisplay;
import java.util.List;
import java.util.function.Consumer;

/** Follows a batch job as if it were this program's own solve. */
final class BatchAttachment {
  private BatchAttachment() {}

  /**
   * Waits for the job's result. Raising {@code stop} cancels the job or, if it is someone else's,
   * ends the program.
   */
  static BatchClient.Fetched follow(
      ClientSettings settings,
      String jobId,
      Consumer<Notice> notices,
      Consumer<List<String>> log,
      StopSignal stop) {
    BatchClient client = new BatchClient(settings, notices);
    Wire.BatchJob before = client.ask(Wire.JobVerb.JOB_VERB_STATUS, jobId);
    if (before.hasQueued()) {
      notices.accept(Notice.info("job " + jobId + " waits, " + BatchReport.remark(before)));
    }
    stop.whenRaised(
        () -> {
          try {
            client.ask(Wire.JobVerb.JOB_VERB_CANCEL, jobId);
          } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.FORBIDDEN) {
              // Whoever only has the job's id can do no more than stop watching.
              notices.accept(Notice.info("job " + jobId + " goes on"));
              System.exit(Programs.report(refusal));
            }
            notices.accept(Notice.warning("the job was not cancelled: " + refusal.getMessage()));
          }
        });
    client.log(jobId, true, log);
    return client.fetch(jobId);
  }

  /** The same for a solve, whose failure is thrown. */
  static JobResult follow(
      ClientSettings settings, String jobId, SolveDisplay display, StopSignal stop) {
    BatchClient.Fetched fetched = follow(settings, jobId, display::notice, display::log, stop);
    if (fetched.job().hasFailure()) {
      throw Messages.fromWire(fetched.job().getFailure());
    }
    return BatchReport.result(fetched.job(), fetched.arrays());
  }
}
