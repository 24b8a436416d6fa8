package coptcluster.server.batch;

import coptcluster.engine.Engine;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.compound.CompoundRun;
import coptcluster.server.compound.Token;
import coptcluster.server.racing.Race;
import coptcluster.server.session.Job;
import coptcluster.server.session.JobRunner;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs a session's job as a race or a tuning run, if it asks for one. This node is the home of its
 * parts, and the session lends them its own token.
 */
public final class CompoundRunner implements JobRunner {
  private final JobRunner runner;
  private final Supplier<BatchJobs> home;

  public CompoundRunner(JobRunner runner, Supplier<BatchJobs> home) {
    this.runner = runner;
    this.home = home;
  }

  @Override
  public Outcome run(Job job, Engine engine, Task task) {
    boolean tunes = task.action() == Action.TUNE && !engine.version().name().equals("copt");
    if (job.lease().request().batchJob().isPresent() || !(tunes || Race.isAskedFor(task))) {
      return runner.run(job, engine, task);
    } else if (!task.isSteered() && job.outer().isEmpty()) {
      return runner.run(job, new Compound(job, engine, task), task);
    } else if (tunes) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED, "a model cannot be tuned with a callback, or inside one");
    }
    Outcome alone = runner.run(job, engine, task);
    String warning = "a solve with a callback, or inside one, runs without a race";
    return new Outcome(alone.summary().withWarnings(List.of(warning)), alone.arrays());
  }

  /** Stands in for the session's engine, so that hooks, limits and the history see one job. */
  private final class Compound implements Engine {
    private final Job job;
    private final Engine engine;
    private final Task asked;

    Compound(Job job, Engine engine, Task asked) {
      this.job = job;
      this.engine = engine;
      this.asked = asked;
    }

    @Override
    public EngineVersion version() {
      return engine.version();
    }

    @Override
    public Optional<ParameterInfo> parameter(String name) {
      return engine.parameter(name);
    }

    @Override
    public boolean isolates(Task task) {
      return engine.isolates(task);
    }

    @Override
    public Outcome run(Task limited, Monitor monitor, StopSignal stop) {
      CompoundJobs compounds = home.get().compounds();
      Token own =
          new LentToken(
              engine, asked, limited, compounds.location(job.lease()), monitor, compounds.spool());
      try {
        return compounds.run(
            PartRecords.ofSession(job),
            asked,
            own,
            monitor,
            CompoundRun.StateKeeper.NONE,
            unused -> {},
            stop);
      } catch (Refusal refusal) {
        // The client's own connection is well. It solves on after a crash, which this is to it.
        throw refusal.code() == ErrorCode.CONNECTION_LOST
            ? new Refusal(
                ErrorCode.ENGINE_CRASHED, "no racer is left: " + refusal.getMessage(), refusal)
            : refusal;
      }
    }
  }
}
