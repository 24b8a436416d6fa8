package coptcluster.client;

import coptcluster.batch.BatchReport;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.protocol.Wire;
import java.util.List;
import java.util.Optional;

/** A batch job at the moment when it was asked for. */
public final class BatchStatus {
  private final Wire.BatchJob job;
  private final Summary summary;

  BatchStatus(Wire.BatchJob job) {
    this.job = job;
    this.summary = BatchReport.result(job, Bundle.EMPTY).summary();
  }

  /**
   * {@code QUEUED}, {@code RUNNING}, {@code FAILED}, or the name of a {@link Status}. A job that
   * was to explain a feasible model ends as {@code FEASIBLE}.
   */
  public String getStatus() {
    return BatchReport.status(job);
  }

  /** Whether the job has ended or failed. */
  public boolean isDone() {
    return BatchReport.isOver(job);
  }

  public boolean hasSolution() {
    return summary.hasSolution();
  }

  /** The best solution's objective value; NaN without one. */
  public double getObjVal() {
    return summary.figures().objective();
  }

  /** The best bound; NaN if none is known. */
  public double getBestBnd() {
    return summary.figures().bound();
  }

  /** What backs the status, as in {@link Model#getChecked}. Empty until the job has ended. */
  public Optional<String> getChecked() {
    return summary.checked().label();
  }

  /** The engine that gave the result or, until then, that of the latest attempt, if any. */
  public Optional<String> getEngine() {
    return BatchReport.engine(job);
  }

  /** The racer that won, from 1; or 0 if the job is no race or has not ended. */
  public int getRaceWinner() {
    return summary.raceWinner();
  }

  /** Why the job waits, why it failed or who stopped it; otherwise empty. */
  public String getRemark() {
    return BatchReport.remark(job);
  }

  /** Those of the reader, of the engine and of the solution's check. */
  public List<String> getWarnings() {
    return summary.warnings();
  }
}
