package coptcluster.engine;

import coptcluster.model.ParameterInfo;
import coptcluster.model.run.EngineVersion;
import java.util.Optional;

/** Answers questions as another solver does, for a subclass to change how a task is run. */
public abstract class ForwardingSolver implements Solver {
  private final Solver next;

  protected ForwardingSolver(Solver next) {
    this.next = next;
  }

  @Override
  public EngineVersion version() {
    return next.version();
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return next.parameter(name);
  }
}
