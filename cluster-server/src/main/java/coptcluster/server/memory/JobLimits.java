package coptcluster.server.memory;

import coptcluster.engine.Engine;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.Task;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.Who;
import coptcluster.server.session.Job;
import coptcluster.server.session.JobRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Runs each job within its share of the node's memory and cores. */
public final class JobLimits implements JobRunner {
  /** What an engine can be held to. */
  private record Controls(Optional<ParameterInfo> threads, boolean memory) {}

  private final MemoryBudget budget;
  private final TokenDesk desk;
  private final Predicate<Who> exempt;

  /** Kept, since an engine may have to ask a worker or its library. */
  private final Map<EngineVersion, Controls> controls = new ConcurrentHashMap<>();

  private final AtomicBoolean automatic;

  public JobLimits(MemoryBudget budget, boolean automatic, TokenDesk desk, Predicate<Who> exempt) {
    this.budget = budget;
    this.automatic = new AtomicBoolean(automatic);
    this.desk = desk;
    this.exempt = exempt;
  }

  @Override
  public Outcome run(Job job, Engine engine, Task task) {
    Controls available = controls(engine);
    Requirements requirements = job.lease().request().requirements();
    List<String> warnings = new ArrayList<>();
    Parameters parameters = task.parameters();
    if (available.threads.isPresent()) {
      parameters =
          ThreadBudget.of(requirements, desk.inventory())
              .apply(parameters, available.threads.get().maximum(), warnings::add);
    }
    Optional<MemoryCap> cap =
        MemoryCap.choose(
            parameters.get(Parameters.MEM_LIMIT),
            requirements.memoryMegabytes(),
            exempt.test(job.caller().who()) ? OptionalLong.empty() : automaticCap(sessions()));
    Task limited = cap.map(limit -> task.withReadingLimit(limit.megabytes())).orElse(task);
    if (cap.isPresent() && (available.memory || engine.isolates(task))) {
      parameters = parameters.with(Parameters.MEM_LIMIT, cap.get().megabytes());
      job.setMemoryLimit(cap.get().megabytes());
    } else if (requirements.memoryMegabytes() > 0) {
      warnings.add(
          engine.version()
              + " has no MemLimit, so the job was not held to the memory that its session reserved");
    }

    Outcome outcome = engine.run(limited.withParameters(parameters), job, job.stop());
    Summary summary = outcome.summary();
    if (summary.status() == SolveStatus.MEMLIMIT && cap.isPresent()) {
      job.stop().raise(cap.get().stopReason());
      warnings.add(cap.get().explanation(summary.attributes().get(MemoryUse.PEAK_ATTRIBUTE)));
    }
    return warnings.isEmpty()
        ? outcome
        : new Outcome(summary.withWarnings(warnings), outcome.arrays());
  }

  private Controls controls(Engine engine) {
    Controls known = controls.get(engine.version());
    if (known == null) {
      known =
          new Controls(
              engine.parameter(Parameters.THREADS),
              engine.parameter(Parameters.MEM_LIMIT).isPresent());
      controls.put(engine.version(), known);
    }
    return known;
  }

  /** The sessions that a solve would count if it began now: its own is always one of them. */
  int sessions() {
    return Math.max(1, desk.leaseCount());
  }

  OptionalLong automaticCap(int sessions) {
    return automatic.get() && desk.inventory().tokens() > 0
        ? OptionalLong.of(budget.capMegabytes(sessions))
        : OptionalLong.empty();
  }

  boolean isAutomatic() {
    return automatic.get();
  }

  boolean setAutomatic(boolean changed) {
    return automatic.getAndSet(changed);
  }

  MemoryBudget budget() {
    return budget;
  }

  Inventory inventory() {
    return desk.inventory();
  }
}
