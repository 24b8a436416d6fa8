package coptcluster.engine;

import coptcluster.model.ParameterInfo;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.util.Optional;

/** Runs tasks on one version of one solver, in this process or another. Safe for many threads. */
public interface Engine {
  EngineVersion version();

  /** The parameter with this name, in any letter case, if the engine has it. May block briefly. */
  Optional<ParameterInfo> parameter(String name);

  /**
   * Whether the task would get a worker, which obeys {@code MemLimit} even if the solver lacks it.
   */
  default boolean isolates(Task task) {
    return false;
  }

  /**
   * The engine for a session that named none. A free engine then passes what it cannot take on to
   * the other free ones.
   */
  default Engine withFallback() {
    return this;
  }

  /** Makes this the engine of which the node keeps a worker ready. */
  default void keepSpare() {}

  /**
   * Blocks until the task has ended and its memory is free. A run that was stopped is an outcome,
   * with the best solution found.
   *
   * @throws Refusal if the task is invalid, needs what the engine lacks, or crashed the engine
   */
  Outcome run(Task task, Monitor monitor, StopSignal stop);
}
