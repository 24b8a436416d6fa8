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
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Notes each interactive job as it ends. A batch job is noted once, by its home, and the time of a
 * job inside a callback is part of the job that waits for it.
 */
public final class HistoryRecorder implements JobRunner {
  /** A shorter job is sooner run again than looked up, and there may be hundreds a second. */
  private static final Duration KEEP_LOG_FROM = Duration.ofSeconds(3);

  /** What differs between a job with a result and one that failed. */
  private record End(
      String engine,
      double peakMegabytes,
      String status,
      String stoppedBy,
      Checked checked,
      Work work) {}

  private final JobRunner runner;
  private final Supplier<String> node;
  private final Consumer<EndedJob> ended;

  /** {@code ended} is called on the solve's thread, so it must not block. */
  public HistoryRecorder(JobRunner runner, Supplier<String> node, Consumer<EndedJob> ended) {
    this.runner = runner;
    this.node = node;
    this.ended = ended;
  }

  @Override
  public Outcome run(Job job, Engine engine, Task task) {
    if (job.lease().request().batchJob().isPresent()
        || job.outer().isPresent()
        || task.action().isConversion()) {
      return runner.run(job, engine, task);
    }
    LogExcerpt log = new LogExcerpt();
    job.copyLogTo(log::add);
    Outcome outcome;
    try {
      outcome = runner.run(job, engine, task);
    } catch (RuntimeException | Error e) {
      note(job, failure(job, task, e), log);
      throw e;
    } finally {
      // The job may wait for its client for days, and should not hold the text meanwhile.
      job.copyLogTo(line -> {});
    }
    note(job, result(job, task, outcome.summary()), log);
    return outcome;
  }

  private static End failure(Job job, Task task, Throwable cause) {
    return new End(
        job.engine().toString(),
        job.memoryUse().peakMegabytes(),
        HistoryEntry.FAILED,
        cause instanceof Refusal refusal ? refusal.getMessage() : "a fault of the server",
        Checked.NOTHING,
        Work.withoutResult(job.modelName(), task.action()));
  }

  private static End result(Job job, Task task, Summary summary) {
    return new End(
        job.engineOf(summary),
        summary
            .attributes()
            .getOrDefault(MemoryUse.PEAK_ATTRIBUTE, job.memoryUse().peakMegabytes()),
        summary.status().name(),
        job.stoppedBy(summary.status()),
        summary.checked(),
        Work.of(job.modelName(), task.action(), summary.figures()));
  }

  private void note(Job job, End end, LogExcerpt log) {
    Duration age = job.age();
    HistoryEntry entry =
        new HistoryEntry(
            job.id(),
            HistoryEntry.INTERACTIVE,
            job.caller().who(),
            job.caller().owner().fingerprint(),
            node.get(),
            end.engine,
            Instant.now(),
            job.waited().toMillis() / 1e3,
            age.toNanos() / 1e9,
            end.peakMegabytes,
            end.status,
            end.stoppedBy,
            1,
            end.checked,
            end.work);
    ended.accept(new EndedJob(entry, age.compareTo(KEEP_LOG_FROM) < 0 ? "" : log.text()));
  }
}
