package coptcluster.server.racing;

import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.run.BestSolution;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.CompoundWire.RaceReport;
import coptcluster.server.compound.Crew;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Strategy.Wish;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs variants of one solve until one of them has a proof that stands. The first racer is the
 * solve as it was asked for, on the job's own token, and the others take spare tokens.
 */
public final class Race implements Strategy {
  /** A solve that is over by then would only be slowed by starting others. */
  static final double HEAD_START_SECONDS = 0.2;

  /** How long a proof waits for the last solutions of the racers that it has stopped. */
  static final double LAST_WORD_SECONDS = 1;

  private static final double SHOW_SECONDS = 0.5;
  private static final Progress NOTHING = new Progress(0, Double.NaN, Double.NaN);
  private static final StopReason DECIDED = StopReason.by("the end of its race");

  private final String name;
  private final Task task;
  private final Referee referee;
  private final Crew crew;
  private final RaceLog log;
  private final List<Racer> racers = new ArrayList<>(List.of(new Racer(1, Variant.AS_ASKED)));
  private final List<Racer> ended = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private String ownEngine = "";
  private boolean linedUp;

  /** Whether no more racers start, and whether those that run have been told to stop. */
  private boolean closed;

  private boolean stopping;
  private Optional<SolveStatus> limit = Optional.empty();
  private double provedSeconds = Double.POSITIVE_INFINITY;
  private double shownSeconds = Double.NEGATIVE_INFINITY;
  private Progress bestSolution = NOTHING;

  /** What became of the last racer to stop running, if that was no result. */
  private @Nullable Refusal setback;

  public Race(String name, Task task, Referee referee, Crew crew) {
    this.name = name;
    this.task = task;
    this.referee = referee;
    this.crew = crew;
    log =
        new RaceLog(
            task.parameters().get("Logging").orElse(1) != 0 ? crew.monitor() : Monitor.NONE);
  }

  /** Whether a task asks for a race. */
  public static boolean isAskedFor(Task task) {
    return task.action().resultKind() == Action.SOLVE
        && task.parameters().get(Parameters.RACE.name()).orElse(1) > 1;
  }

  @Override
  public List<Wish> wishes() {
    if (!linedUp && !closed && !ownEngine.isEmpty() && crew.seconds() >= HEAD_START_SECONDS) {
      referee.kind().ifPresent(this::lineUp);
    }
    double seconds = remaining().get(Parameters.TIME_LIMIT).orElse(0);
    return !isOpen() || !linedUp
        ? List.of()
        : in(Racer.State.WAITING)
            .map(racer -> new Wish(racer.variant.engine(), seconds, true))
            .toList();
  }

  private void lineUp(ModelKind known) {
    linedUp = true;
    if (known == ModelKind.SEVERAL_OBJECTIVES) {
      warnings.add("a model with several objectives is solved without a race");
      return;
    }
    // What the first racer has found so far could not be checked then.
    Racer first = racers.get(0);
    first
        .takeSolution()
        .ifPresent(
            found -> {
              if (!hold(first, found)) {
                bestSolution = NOTHING;
              }
            });
    Variant.others(task.parameters(), ownEngine, known)
        .forEach(variant -> racers.add(new Racer(racers.size() + 1, variant)));
    show();
  }

  /** Whether a racer may start. After the first, none is worth it when the time is all but up. */
  private boolean isOpen() {
    double left = remaining().get(Parameters.TIME_LIMIT).orElse(Double.POSITIVE_INFINITY);
    return !closed && (ownEngine.isEmpty() || left > HEAD_START_SECONDS);
  }

  /** A racer that starts late must end with the others. */
  private Parameters remaining() {
    return ownEngine.isEmpty()
        ? task.parameters()
        : task.parameters().afterSpending(crew.seconds());
  }

  @Override
  public Optional<Assignment> assign(int part, Location location) {
    Parameters parameters = remaining();
    String engine = location.engine().name();
    Optional<Racer> waiting = waitingFor(engine).or(() -> waitingFor(""));
    if (!isOpen() || waiting.isEmpty()) {
      return Optional.empty();
    }
    ownEngine = ownEngine.isEmpty() ? engine : ownEngine;
    Racer racer = waiting.get();
    // It need not find again what it had when it was lost.
    Task next = racer.finding().map(found -> task.withStart(found.arrays())).orElse(task);
    racer.start(part, location, crew.seconds());
    log.started(racer, location);
    show();
    return Optional.of(
        new Assignment(
            name + " (racer " + racer.number + ")",
            next.withParameters(racer.variant.appliedTo(parameters))));
  }

  private Optional<Racer> waitingFor(String engine) {
    return in(Racer.State.WAITING)
        .filter(racer -> racer.variant.engine().equals(engine))
        .findFirst();
  }

  private Stream<Racer> in(Racer.State state) {
    return racers.stream().filter(racer -> racer.state() == state);
  }

  private Racer running(int part) {
    return in(Racer.State.RUNNING).filter(racer -> racer.part() == part).findFirst().orElseThrow();
  }

  @Override
  public void log(int part, List<String> lines) {
    log.add(running(part), lines);
  }

  @Override
  public void progress(int part, Progress figures) {
    running(part).advance(figures.withSeconds(crew.seconds()));
    crew.monitor().progress(together());
  }

  /** The one progress line. Until a second racer has begun, it is the first one's own. */
  private Progress together() {
    Standings standings = standings();
    List<Progress> all = new ArrayList<>();
    racers.stream()
        .filter(racer -> standings.overturner(racer).isEmpty())
        .forEach(racer -> all.add(racer.latest()));
    // It brings the direction, which the figures between two solutions may lack.
    all.add(new Progress(0, Double.NaN, Double.NaN, bestSolution.direction()));
    return Standings.together(all).withSeconds(crew.seconds());
  }

  @Override
  public void incumbent(int part, Progress figures, String engine, Payload solution) {
    Racer racer = running(part);
    racer.advance(figures.withSeconds(crew.seconds()));
    Summary summary = Summary.of(SolveStatus.UNFINISHED, figures).withEngine(engine);
    if (solution.size() > 0
        && hold(racer, new Outcome(summary, solution.retain()))
        && BestSolution.replaces(figures, bestSolution)) {
      bestSolution = figures;
      log.improved(racer, figures.objective());
      crew.monitor().handedTo(EngineVersion.parse(engine));
      crew.monitor()
          .incumbent(
              new Progress(
                  crew.seconds(), figures.objective(), together().bound(), figures.direction()),
              solution);
    }
  }

  /** Gives a racer its solution, unless that fails its check. */
  private boolean hold(Racer racer, Outcome solution) {
    Optional<Outcome> kept = ruledOn(solution);
    kept.ifPresentOrElse(racer::improve, solution::close);
    return kept.isPresent();
  }

  /** The same solution, marked as checked if it holds; empty if it does not. */
  private Optional<Outcome> ruledOn(Outcome found) {
    Summary summary = found.summary();
    return switch (referee.check(summary.figures().objective(), found.arrays())) {
      case HOLDS -> Optional.of(new Outcome(summary.withChecked(Checked.SOLUTION), found.arrays()));
      case FAILS -> Optional.empty();
      case UNKNOWN -> Optional.of(found);
    };
  }

  @Override
  public void ended(int part, Outcome outcome) {
    Racer racer = running(part);
    SolveStatus status = outcome.summary().status();
    racer.advance(outcome.summary().figures().withSeconds(crew.seconds()));
    // A solution that was saved from a killed worker has had no check.
    boolean unchecked =
        outcome.summary().hasSolution()
            && !Racer.isChecked(outcome)
            && status == SolveStatus.INTERRUPTED;
    racer.end(unchecked ? ruledOn(outcome).orElse(outcome) : outcome);
    ended.add(racer);
    setback = null;
    // It has shown what a further start would come to, unless a person or the node stopped it.
    closed |= status == SolveStatus.NODELIMIT || status == SolveStatus.ITERLIMIT;
    if (status == SolveStatus.TIMEOUT && limit.isEmpty()) {
      limit = Optional.of(status);
      stopAll();
    }
    log.left(racer, stopping || standings().prover().isPresent() ? "" : "ended " + status);
    standings().overturning(racer).ifPresent(log::overturned);
    show();
  }

  @Override
  public void failed(int part, Refusal cause) {
    Racer racer = running(part);
    if (racer.number == 1 && cause.code() != ErrorCode.ENGINE_CRASHED && !stopping) {
      throw cause;
    }
    racer.fail();
    // Another racer's refusal is of its variant, and says nothing of the job.
    setback =
        cause.code() == ErrorCode.ENGINE_CRASHED
            ? cause
            : new Refusal(
                ErrorCode.ENGINE_CRASHED, "no racer is left: " + cause.getMessage(), cause);
    log.left(racer, "failed: " + cause.getMessage());
    show();
  }

  @Override
  public void lost(int part, String cause) {
    Racer racer = running(part);
    racer.lose(crew.seconds());
    setback = new Refusal(ErrorCode.CONNECTION_LOST, cause);
    log.left(racer, "has left the race: " + cause);
    show();
  }

  @Override
  public void stop(StopReason reason) {
    limit = limit.or(() -> Optional.of(SolveStatus.INTERRUPTED));
    closed = true;
    stopping = true;
  }

  private void stopAll() {
    closed = true;
    stopping = true;
    log.mute();
    in(Racer.State.RUNNING).forEach(racer -> crew.stop(racer.part(), DECIDED));
  }

  private Standings standings() {
    return new Standings(racers, ended, task.parameters());
  }

  @Override
  public Optional<Outcome> outcome() {
    boolean proved = standings().prover().isPresent();
    if (proved && Double.isInfinite(provedSeconds)) {
      provedSeconds = crew.seconds();
      stopAll();
    }
    boolean waitsForRacer =
        in(Racer.State.RUNNING).findAny().isPresent()
            && !(proved && crew.seconds() >= provedSeconds + LAST_WORD_SECONDS);
    if (waitsForRacer || (ownEngine.isEmpty() && !stopping)) {
      if (crew.seconds() >= shownSeconds + SHOW_SECONDS) {
        show();
      }
      return Optional.empty();
    } else if (setback != null && !stopping && !ended.contains(racers.get(0))) {
      if (crew.hasIdleToken() && isOpen() && waitingFor("").isPresent()) {
        return Optional.empty();
      }
      throw setback;
    }
    return Optional.of(conclude());
  }

  private Outcome conclude() {
    Standings standings = standings();
    Optional<Standings.Result> found = standings.verdict(limit);
    if (found.isEmpty()) {
      show(0, true);
      Progress nothing = NOTHING.withSeconds(crew.seconds());
      return new Outcome(Summary.of(SolveStatus.INTERRUPTED, nothing), Bundle.EMPTY);
    }
    Standings.Result result = found.get();
    racers.forEach(racer -> standings.overturning(racer).ifPresent(warnings::add));
    log.table(racers, racer -> status(racer, true), result.winner());
    show(result.winner().number, true);
    Summary summary = result.summary();
    return new Outcome(
        summary
            .withFigures(summary.figures().withSeconds(crew.seconds()))
            .withAttribute(Summary.RACE_WINNER, result.winner().number)
            .withWarnings(warnings),
        result.arrays().retain());
  }

  private String status(Racer racer, boolean over) {
    return standings().overturner(racer).isPresent() ? "OVERTURNED" : racer.status(over);
  }

  private void show() {
    show(0, false);
  }

  private void show(int winner, boolean over) {
    shownSeconds = crew.seconds();
    RaceReport.Builder report = RaceReport.newBuilder().setWinner(winner);
    racers.forEach(racer -> report.addRacers(racer.toWire(status(racer, over))));
    crew.show(CompoundState.newBuilder().setRace(report).build());
  }

  @Override
  public void close() {
    racers.forEach(Racer::close);
  }
}
