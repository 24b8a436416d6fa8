package coptcluster.server.racing;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Outcome;
import coptcluster.protocol.Messages;
import coptcluster.run.BestSolution;
import coptcluster.server.compound.CompoundWire;
import coptcluster.server.compound.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One variant in a race, over all its starts. */
final class Racer implements AutoCloseable {
  /** A racer starts again after a loss, but a node that keeps failing it must not make it spin. */
  private static final int MAX_STARTS = 10;

  private static final int MAX_POINTS = 100;

  enum State {
    WAITING,
    RUNNING,
    ENDED,
    LOST,
    FAILED
  }

  final int number;
  final Variant variant;
  private final List<Progress> points = new ArrayList<>();
  private State state = State.WAITING;
  private @Nullable Place place;
  private int part;
  private int starts;
  private Progress latest = new Progress(0, Double.NaN, Double.NaN);

  /** Its result or, until it has one, its best solution. */
  private @Nullable Outcome finding;

  Racer(int number, Variant variant) {
    this.number = number;
    this.variant = variant;
  }

  State state() {
    return state;
  }

  int part() {
    return part;
  }

  Progress latest() {
    return latest;
  }

  Optional<Outcome> finding() {
    return Optional.ofNullable(finding);
  }

  void start(int newPart, Place where) {
    state = State.RUNNING;
    part = newPart;
    place = where;
    starts++;
  }

  /** Takes its latest figures, in the race's time. */
  void advance(Progress figures) {
    latest = figures;
    if (points.size() == MAX_POINTS) {
      points.remove(leastTelling());
    }
    points.add(figures);
  }

  /** The point whose neighbours are closest in time, so that the rest stay evenly spread. */
  private int leastTelling() {
    return IntStream.range(1, points.size() - 1)
        .boxed()
        .min(
            Comparator.comparingDouble(
                index -> points.get(index + 1).seconds() - points.get(index - 1).seconds()))
        .orElseThrow();
  }

  void improve(Progress figures, String engine, Payload solution) {
    if (solution.size() > 0
        && (finding == null || BestSolution.replaces(figures, finding.summary().figures()))) {
      Summary summary = Summary.of(SolveStatus.UNFINISHED, figures).withEngine(engine);
      hold(new Outcome(summary, solution.retain()));
    }
  }

  /** A result takes the place of all its solutions, since its checks may have rejected those. */
  void end(Outcome result) {
    state = State.ENDED;
    hold(result);
  }

  void lose() {
    state = starts < MAX_STARTS ? State.WAITING : State.LOST;
    latest = new Progress(latest.seconds(), latest.objective(), Double.NaN, latest.direction());
  }

  void fail() {
    lose();
    state = State.FAILED;
  }

  private void hold(@Nullable Outcome next) {
    if (finding != null) {
      finding.close();
    }
    finding = next;
  }

  /** As in {@code racer 2 (highs:1.12.0, RandSeed=1)}. */
  String describe() {
    String details =
        Stream.of(engine(), variant.describe())
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining(", "));
    return "racer " + number + (details.isEmpty() ? "" : " (" + details + ")");
  }

  private String engine() {
    return finding()
        .map(found -> found.summary().engine())
        .filter(name -> !name.isEmpty())
        .orElse(place == null ? variant.engine() : place.engine().toString());
  }

  /** {@code over} says whether the race has ended, and so has stopped it or will not start it. */
  String status(boolean over) {
    return switch (state) {
      case ENDED -> requireNonNull(finding).summary().status().name();
      case RUNNING -> over ? SolveStatus.INTERRUPTED.name() : state.name();
      case WAITING -> !over ? state.name() : starts == 0 ? "UNSTARTED" : State.LOST.name();
      case LOST, FAILED -> state.name();
    };
  }

  CompoundWire.Racer toWire(String status) {
    return CompoundWire.Racer.newBuilder()
        .setNumber(number)
        .setEngine(engine())
        .setVariant(Messages.toWire(variant.changes()))
        .setNode(place == null ? "" : place.node())
        .setStatus(status)
        .addAllPoints(points.stream().map(Messages::toWire).toList())
        .build();
  }

  @Override
  public void close() {
    hold(null);
  }
}
