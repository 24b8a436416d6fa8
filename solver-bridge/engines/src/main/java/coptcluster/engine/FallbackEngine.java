package coptcluster.engine;

import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Refusal;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives each task to the first of several engines that takes it. It goes by the name of the first,
 * while each result names the engine that gave it.
 */
public final class FallbackEngine implements Engine {
  private static final Set<ErrorCode> LACKS =
      Set.of(ErrorCode.UNSUPPORTED, ErrorCode.NONCONVEX, ErrorCode.LIMIT_EXCEEDED);

  private final List<Engine> engines;

  /** There is at least one engine, and the preferred one comes first. */
  public FallbackEngine(List<? extends Engine> engines) {
    this.engines = List.copyOf(engines);
  }

  /** The first description, with a range that is wide enough for all of them. */
  public static Optional<ParameterInfo> union(Stream<Optional<ParameterInfo>> descriptions) {
    return descriptions
        .flatMap(Optional::stream)
        .reduce(
            (first, other) ->
                new ParameterInfo(
                    first.name(),
                    first.integer() && other.integer(),
                    first.defaultValue(),
                    Math.min(first.minimum(), other.minimum()),
                    Math.max(first.maximum(), other.maximum())));
  }

  @Override
  public EngineVersion version() {
    return engines.get(0).version();
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return union(engines.stream().map(engine -> engine.parameter(name)));
  }

  @Override
  public Outcome run(Task task, Monitor monitor, StopSignal stop) {
    long start = System.nanoTime();
    List<Refusal> refusals = new ArrayList<>();
    for (Engine engine : engines) {
      try {
        ParameterCheck.checked(task.parameters(), engine.version(), engine::parameter);
      } catch (Refusal refusal) {
        // What no engine takes is the user's slip, and gets its usual message.
        ParameterCheck.checked(task.parameters(), version(), this::parameter);
        refusals.add(new Refusal(ErrorCode.UNSUPPORTED, refusal.getMessage()));
        continue;
      }
      Task rest = task;
      if (!refusals.isEmpty()) {
        monitor.handedTo(engine.version());
        double spent = (System.nanoTime() - start) / 1e9;
        rest = task.withParameters(task.parameters().afterSpending(spent));
        if (task.parameters().get("Logging").orElse(1) != 0) {
          monitor.log(List.of(reasons(refusals) + ", so the job goes to " + engine.version()));
        }
      }
      try {
        return engine.run(rest, monitor, stop);
      } catch (Refusal refusal) {
        if (!LACKS.contains(refusal.code())) {
          throw refusal;
        }
        refusals.add(refusal);
      }
    }
    throw joined(refusals);
  }

  /** Each engine's reason, and the last one's way out, since the others' have been tried. */
  private static Refusal joined(List<Refusal> refusals) {
    Refusal last = refusals.get(refusals.size() - 1);
    List<Refusal> earlier = refusals.subList(0, refusals.size() - 1);
    return earlier.isEmpty()
        ? last
        : new Refusal(last.code(), reasons(earlier) + ", and " + last.getMessage(), last);
  }

  /** A refusal gives its reason first, and its way out after a semicolon. */
  private static String reasons(List<Refusal> refusals) {
    return refusals.stream()
        .map(refusal -> refusal.getMessage().split("; ", 2)[0])
        .collect(Collectors.joining(", and "));
  }
}
