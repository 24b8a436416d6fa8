package coptcluster.server.history;

import coptcluster.engine.Engine;
import coptcluster.model.Checked;
import coptcluster.model.Refusal;
import coptcluster.model.Summary;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.Task;
import coptcluster.server.session.Job;
import coptcluster.server.session.JobRunner;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Notes each interactive job as it ends. A batch job is noted once, by its home, and the time of a
 * job inside a callback is part of the job that waits for it.
 */
public final class HistoryRecorder implements JobRunner {
  private final JobRunner runner;
  private final Supplier<String> node;
  private final Consumer<HistoryEntry> entries;

  /** {@code entries} is called on the solve's thread, so it must not block. */
  public HistoryRecorder(JobRunner runner, Supplier<String> node, Consumer<HistoryEntry> entries) {
    this.runner = runner;
    this.node = node;
    this.entries = entries;
  }

  @Override
  public Outcome run(Job job, Engine engine, Task task) {
    if (job.lease().request().batchJob().isPresent()
        || job.outer().isPresent()
        || task.action().isConversion()) {
      return runner.run(job, engine, task);
    }
    Outcome outcome;
    try {
      outcome = runner.run(job, engine, task);
    } catch (RuntimeException | Error e) {
      String cause = e instanceof Refusal refusal ? refusal.getMessage() : "a fault of the server";
      note(
          job,
          job.engine().toString(),
          job.memoryUse().peakMegabytes(),
          HistoryEntry.FAILED,
          cause,
          Checked.NOTHING,
          Work.withoutResult(job.modelName(), task.action()));
      throw e;
    }
    Summary summary = outcome.summary();
    note(
        job,
        job.engineOf(summary),
        summary
            .attributes()
            .getOrDefault(MemoryUse.PEAK_ATTRIBUTE, job.memoryUse().peakMegabytes()),
        summary.status().name(),
        job.stoppedBy(summary.status()),
        summary.checked(),
        Work.of(job.modelName(), task.action(), summary.figures()));
    return outcome;
  }

  private void note(
      Job job,
      String engine,
      double peakMegabytes,
      String status,
      String stoppedBy,
      Checked checked,
      Work work) {
    entries.accept(
        new HistoryEntry(
            job.id(),
            HistoryEntry.INTERACTIVE,
            job.caller().who(),
            job.caller().owner().fingerprint(),
            node.get(),
            engine,
            Instant.now(),
            job.waited().toMillis() / 1e3,
            job.age().toNanos() / 1e9,
            peakMegabytes,
            status,
            stoppedBy,
            1,
            checked,
            work));
  }
}
