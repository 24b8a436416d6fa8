package coptcluster.server.batch;

import coptcluster.engine.Engine;
import coptcluster.engine.ForwardingMonitor;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.MemoryUse;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Token;
import java.io.IOException;
import java.util.Map;

/**
 * A session's token, as it runs parts of its own job.
 *
 * @param limited the task that was {@code asked}, within this node's limits. Other nodes set theirs
 * @param job hears of the memory that a part takes, since it is the job that the memory guard knows
 */
record LentToken(
    Engine engine, Task asked, Task limited, Location location, Monitor job, Spool spool)
    implements Token {
  @Override
  public boolean isLent() {
    return true;
  }

  @Override
  public End run(Assignment assignment, Monitor monitor, StopSignal stop) {
    try (Outcome outcome = engine.run(withinLimits(assignment.task()), new Relay(monitor), stop)) {
      return new End.Ended(new Outcome(outcome.summary(), lasting(outcome.arrays())));
    } catch (Refusal refusal) {
      return new End.Failed(refusal);
    }
  }

  private Task withinLimits(Task part) {
    Parameters parameters = part.parameters();
    for (Map.Entry<String, Double> limit : limited.parameters().asMap().entrySet()) {
      if (!limit.getValue().equals(asked.parameters().asMap().get(limit.getKey()))) {
        parameters = parameters.with(limit.getKey(), limit.getValue());
      }
    }
    Task task = part.withParameters(parameters);
    return limited.readingMegabytes().isPresent()
        ? task.withReadingLimit(limited.readingMegabytes().getAsDouble())
        : task;
  }

  /** A hold that may last for hours, and so is on disk if it is large and there is room. */
  private Payload lasting(Payload arrays) {
    try {
      return spool.keep(arrays);
    } catch (IOException e) {
      return arrays.retain();
    }
  }

  private final class Relay extends ForwardingMonitor {
    Relay(Monitor part) {
      super(part);
    }

    @Override
    public void incumbent(Progress progress, Payload solution) {
      try (Payload kept = lasting(solution)) {
        super.incumbent(progress, kept);
      }
    }

    @Override
    public void loaded(long nonzeros) {
      job.loaded(nonzeros);
    }

    @Override
    public void memory(MemoryUse use) {
      job.memory(use);
    }
  }
}
