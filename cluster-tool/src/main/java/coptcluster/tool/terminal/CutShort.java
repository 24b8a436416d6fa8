package coptcluster.tool.terminal;

import coptcluster.batch.BatchReport;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.run.JobResult;
import coptcluster.settings.Notice;
import java.util.Optional;

/**
 * A solve that the cluster ended before its time. It has a result like any other, so only the exit
 * code keeps a script from taking it for a finished one.
 *
 * @param what happened to the solve, as in "was cut short by the memory guard"
 */
public record CutShort(String what) {
  static final int EXIT_CODE = 4;

  /** The footer of each command that waits for a solve. */
  public static final String EXIT_CODES_HELP =
      """

      Exit codes:
      0  The solve ended with a status, or was stopped by your own limit or Ctrl-C.
      1  An unexpected failure, such as an engine that crashed.
      2  Bad usage, configuration or input.
      3  The server was unreachable or refused, or the wait for a token ended.
      4  The cluster cut the solve short, or the batch job was cancelled. The best
         solution so far is still given.""";

  /** Empty if the solve ran to its end, or to the user's own limit or Ctrl-C. */
  public static Optional<CutShort> of(JobResult result) {
    StopReason reason = result.stopReason();
    if (reason == null) {
      // A solver that reaches a memory limit which nobody has set has run out of memory.
      return result.summary().status() == SolveStatus.MEMLIMIT
          ? by("a lack of memory")
          : Optional.empty();
    }
    // Any other stop counts as the cluster's, so that a new kind cannot pass for a finished solve.
    boolean own =
        reason.kind() == StopReason.Kind.CLIENT || reason.kind() == StopReason.Kind.OWN_LIMIT;
    return own ? Optional.empty() : by(reason.text());
  }

  /** For a batch job that this program has not cancelled itself. Any cancellation then counts. */
  public static Optional<CutShort> ofBatchJob(JobResult result) {
    return StopReason.CLIENT.equals(result.stopReason())
        ? Optional.of(new CutShort("was cancelled"))
        : of(result);
  }

  public static Optional<CutShort> ofBatchJob(Wire.BatchJob job) {
    return ofBatchJob(BatchReport.result(job, Bundle.EMPTY));
  }

  private static Optional<CutShort> by(String cause) {
    return Optional.of(new CutShort("was cut short by " + cause));
  }

  /** Says on standard error what happened to the solve, and returns the exit code. */
  public int report() {
    return report("the solve");
  }

  public int report(String subject) {
    System.err.println(Notice.error(subject + " " + what));
    return EXIT_CODE;
  }
}
