package coptcluster.server.racing;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Checked;
import coptcluster.model.Progress;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.Outcome;
import coptcluster.protocol.Messages;
import coptcluster.run.BestSolution;
import coptcluster.server.compound.CompoundWire;
import coptcluster.server.compound.Location;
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
  private static final int MAX_QUICK_LOSSES = 10;

  private static final double QUICK_SECONDS = 5;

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
  private @Nullable Location location;
  private int part;
  private double startSeconds;
  private int quickLosses;
  private Progress latest = new Progress(0, Double.NaN, Double.NaN);

  /** Its result or, until it has one, the best solution of this start. */
  private @Nullable Outcome current;

  /** The best solution of the starts that were lost. */
  private @Nullable Outcome saved;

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

  /** Only once it has ended. */
  Outcome result() {
    return requireNonNull(current);
  }

  /** Its best solution or, without any, its result. */
  Optional<Outcome> finding() {
    return Optional.ofNullable(
        saved != null && (current == null || beats(saved, current)) ? saved : current);
  }

  /** A solution that has been checked beats any that has not, whatever that one claims. */
  static boolean beats(Outcome one, Outcome other) {
    return isChecked(one) != isChecked(other)
        ? isChecked(one)
        : BestSolution.replaces(one.summary().figures(), other.summary().figures());
  }

  static boolean isChecked(Outcome finding) {
    return finding.summary().hasSolution() && finding.summary().checked() != Checked.NOTHING;
  }

  /** Whether its result has a solution that has not passed a check. */
  boolean endedUnchecked() {
    return state == State.ENDED && result().summary().hasSolution() && !isChecked(result());
  }

  void start(int newPart, Location where, double seconds) {
    state = State.RUNNING;
    part = newPart;
    location = where;
    startSeconds = seconds;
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

  /** Takes a solution that is better than all before it in this start, and closes it in the end. */
  void improve(Outcome solution) {
    hold(solution);
  }

  /** Gives up the solution of this start, for the caller to close. */
  Optional<Outcome> takeSolution() {
    Optional<Outcome> taken = Optional.ofNullable(state == State.RUNNING ? current : null);
    current = taken.isPresent() ? null : current;
    return taken;
  }

  /**
   * A result takes the place of this start's solutions, since its checks may have rejected those.
   */
  void end(Outcome result) {
    state = State.ENDED;
    hold(result);
  }

  void lose(double seconds) {
    quickLosses += seconds - startSeconds < QUICK_SECONDS ? 1 : 0;
    state = quickLosses < MAX_QUICK_LOSSES ? State.WAITING : State.LOST;
    latest = new Progress(latest.seconds(), latest.objective(), Double.NaN, latest.direction());
    if (current != null && (saved == null || beats(current, saved))) {
      Outcome worse = saved;
      saved = current;
      current = worse;
    }
    hold(null);
  }

  void fail() {
    lose(Double.POSITIVE_INFINITY);
    state = State.FAILED;
  }

  private void hold(@Nullable Outcome next) {
    if (current != null) {
      current.close();
    }
    current = next;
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
        .orElse(location == null ? variant.engine() : location.engine().toString());
  }

  /** {@code over} says whether the race has ended, and so has stopped it or will not start it. */
  String status(boolean over) {
    return switch (state) {
      case ENDED -> result().summary().status().name();
      case RUNNING -> over ? SolveStatus.INTERRUPTED.name() : state.name();
      case WAITING -> !over ? state.name() : location == null ? "UNSTARTED" : State.LOST.name();
      case LOST, FAILED -> state.name();
    };
  }

  CompoundWire.Racer toWire(String status) {
    return CompoundWire.Racer.newBuilder()
        .setNumber(number)
        .setEngine(engine())
        .setVariant(Messages.toWire(variant.changes()))
        .setNode(location == null ? "" : location.node())
        .setStatus(status)
        .addAllPoints(points.stream().map(Messages::toWire).toList())
        .build();
  }

  @Override
  public void close() {
    hold(saved);
    hold(null);
    saved = null;
  }
}
