package coptcluster.server.tuning;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire.TuningReport;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.Crew;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Subject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A crew with a clock of its own. It runs a tuning run's trials on a function, in no real time. */
final class FakeCluster implements Crew {
  /** One token. Its trials take {@code slowness} times as long as the engine says. */
  record Node(String hardware, String engine, double slowness) {
    static final Node PLAIN = new Node("plain", "scip", 1);
  }

  private record Part(int number, int node, double began, double end, Consumer<Strategy> news) {}

  final List<String> log = new ArrayList<>();
  final List<Task> tasks = new ArrayList<>();
  final List<Double> keptAt = new ArrayList<>();
  final List<Strategy.Wish> wishes = new ArrayList<>();
  CompoundState kept = CompoundState.getDefaultInstance();
  CompoundState shown = kept;
  Predicate<Task> loses = task -> false;
  int widest;

  /** No token is to be had. */
  boolean reserved;

  /** What a trial loses in the queue and in starting its worker. */
  double startSeconds = 0.02;

  private final Function<Task, Summary> engine;
  private final List<Node> nodes;
  private final List<Part> running = new ArrayList<>();
  private final Map<Integer, Summary> answers = new HashMap<>();
  private double now;

  FakeCluster(Function<Task, Summary> engine, List<Node> nodes) {
    this.engine = engine;
    this.nodes = nodes;
  }

  FakeCluster(Function<Task, Summary> engine, int tokens) {
    this(engine, Collections.nCopies(tokens, Node.PLAIN));
  }

  /** MIPs with these names, all with these parameters. */
  static List<Subject> subjects(Map<String, Double> parameters, String... names) {
    Task solve = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.of(parameters));
    return Stream.of(names)
        .map(name -> new Subject(name, solve.withFile("mps", name), ModelKind.MIP))
        .toList();
  }

  Summary tune(double seconds) {
    return tune(subjects(Map.of("TuneTimeLimit", seconds), "a.mps"));
  }

  Summary tune(List<Subject> subjects) {
    return finish(new Tuning(subjects, CompoundState.getDefaultInstance(), this));
  }

  Summary finish(Strategy strategy) {
    return runUntil(strategy, () -> false).orElseThrow();
  }

  /** Empty if the condition came true before the run's end. */
  Optional<Summary> runUntil(Strategy strategy, Supplier<Boolean> condition) {
    while (!condition.get()) {
      Optional<Outcome> outcome = strategy.outcome();
      if (outcome.isPresent()) {
        return Optional.of(outcome.get().summary());
      }
      for (int node = 0; node < nodes.size(); node++) {
        offer(strategy, node);
      }
      running.stream()
          .filter(part -> now > part.began() + startSeconds)
          .forEach(part -> strategy.log(part.number(), List.of("solving")));
      widest = Math.max(widest, running.size());
      Optional<Part> next = running.stream().min(Comparator.comparingDouble(Part::end));
      // The ticks get longer with time, so that an hour costs little.
      now = Math.min(now + Math.max(0.1, now / 50), next.map(Part::end).orElse(Double.MAX_VALUE));
      if (next.isPresent() && next.get().end() <= now) {
        running.remove(next.get());
        next.get().news().accept(strategy);
      }
    }
    return Optional.empty();
  }

  TuningReport report() {
    return shown.getTuning();
  }

  private void offer(Strategy strategy, int index) {
    Node node = nodes.get(index);
    if (reserved || running.stream().anyMatch(part -> part.node() == index)) {
      return;
    }
    List<Strategy.Wish> wanted = strategy.wishes();
    if (wanted.isEmpty() || !node.engine().startsWith(wanted.get(0).engine())) {
      return;
    }
    int number = tasks.size();
    Location location =
        new Location("node" + index, new EngineVersion(node.engine(), "1"), node.hardware());
    strategy
        .assign(number, location)
        .ifPresent(
            assignment -> {
              tasks.add(assignment.task());
              wishes.add(wanted.get(0));
              running.add(start(number, index, assignment.task()));
            });
  }

  private Part start(int number, int node, Task task) {
    double soon = now + startSeconds;
    if (loses.test(task)) {
      return new Part(number, node, now, soon, strategy -> strategy.lost(number, "node gone"));
    }
    try {
      answers.put(number, engine.apply(task));
    } catch (Refusal refusal) {
      return new Part(number, node, now, soon, strategy -> strategy.failed(number, refusal));
    }
    Summary answer = requireNonNull(answers.get(number));
    double seconds = answer.figures().seconds() * nodes.get(node).slowness();
    double limit = task.parameters().get(Parameters.TIME_LIMIT).orElseThrow();
    Summary result =
        seconds <= limit
            ? answer.withFigures(answer.figures().withSeconds(seconds))
            : cut(answer, SolveStatus.TIMEOUT, limit);
    return ending(number, node, soon + result.figures().seconds(), result);
  }

  private Part ending(int number, int node, double end, Summary result) {
    Outcome outcome = new Outcome(result, Bundle.EMPTY);
    return new Part(number, node, now, end, strategy -> strategy.ended(number, outcome));
  }

  /** A search that would have finished is left with a gap that shrinks as it nears its end. */
  private static Summary cut(Summary answer, SolveStatus status, double seconds) {
    Progress full = answer.figures();
    double open = answer.status() == SolveStatus.OPTIMAL ? full.seconds() / (seconds + 1e-3) : 0;
    return Summary.of(
        status, new Progress(seconds, full.objective(), full.bound() - open, full.direction()));
  }

  @Override
  public double seconds() {
    return now;
  }

  @Override
  public Monitor monitor() {
    return new Monitor() {
      @Override
      public void log(List<String> lines) {
        log.addAll(lines);
      }
    };
  }

  @Override
  public void stop(int number, StopReason reason) {
    running.replaceAll(
        part ->
            part.number() != number || !answers.containsKey(number)
                ? part
                : ending(
                    number,
                    part.node(),
                    now,
                    cut(
                        answers.get(number),
                        SolveStatus.INTERRUPTED,
                        Math.max(0, now - part.began() - startSeconds))));
  }

  @Override
  public void show(CompoundState state) {
    shown = state;
  }

  @Override
  public void keep(CompoundState state) {
    shown = state;
    kept = state;
    keptAt.add(now);
  }
}
