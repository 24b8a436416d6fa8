package coptcluster.server.tuning;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import coptcluster.batch.Submission;
import coptcluster.model.Checked;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire.TuningPhase;
import coptcluster.protocol.Wire.TuningReport;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.Crew;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.ModelKind;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Strategy.Wish;
import coptcluster.server.compound.Subject;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import coptcluster.server.tuning.TuningWire.Trials;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tuning run. It measures the defaults, lets a {@link Search} find a winner, and has a {@link
 * Confirmation} decide whether that is better than the defaults.
 */
public final class Tuning implements Strategy {
  /** A setting whose trials are lost so often may be what kills their nodes. */
  private static final int MAX_LOSSES_OF_A_SETTING = 5;

  /** The run ends when each of its tokens has lost so many trials, with no result in between. */
  private static final int MAX_LOSSES_IN_A_ROW = 10;

  private static final int MAX_FORGIVEN_FAILURES = 3;
  private static final double STEP_SECONDS = 1;
  private static final double SHOW_SECONDS = 1;
  private static final double KEEP_SECONDS = 2;
  private static final int MAX_REASON_CHARS = 160;
  private static final StopReason TOO_LONG = StopReason.by("the tuner");
  private static final List<String> COUNTS = List.of("NodeCnt", "SimplexIter", "BarrierIter");

  private final Order order;
  private final Crew crew;
  private final Ledger ledger;
  private final Budget budget;
  private final TuningLog log;
  private final double spentBefore;

  /** When each trial that was begun without a plan first showed life, by its part; or infinity. */
  private final Map<Integer, Double> unplanned = new HashMap<>();

  private final Set<Integer> stoppedByUs = new HashSet<>();
  private final Map<Integer, Integer> losses = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Findings findings;
  private @Nullable Refusal failure;
  private boolean begun;
  private boolean stopped;
  private int lossesInARow;
  private int forgiven;
  private String wantedEngine = "";
  private double shownAt = Double.NEGATIVE_INFINITY;
  private double keptAt = Double.NEGATIVE_INFINITY;
  private int keptTrials = -1;
  private double busyAt;
  private double waited;

  /** Goes on from the earlier state's trials. A run that came to its end has left none. */
  public Tuning(List<Subject> subjects, CompoundState earlier, Crew crew) {
    Submission.requireFewEnough(subjects.size());
    if (subjects.stream().anyMatch(subject -> subject.kind() == ModelKind.SEVERAL_OBJECTIVES)) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a model with several objectives cannot be tuned; tune it with one of them");
    }
    this.crew = crew;
    order = new Order(List.copyOf(subjects));
    Trials trials = trialsOf(earlier);
    spentBefore = trials.getSeconds();
    ledger = new Ledger(order, trials);
    budget = new Budget(ledger);
    log = new TuningLog(crew.monitor(), ledger);
  }

  private static Trials trialsOf(CompoundState earlier) {
    try {
      return Trials.parseFrom(earlier.getTrials());
    } catch (InvalidProtocolBufferException e) {
      // To start again costs only time, whereas a failure would cost the job.
      return Trials.getDefaultInstance();
    }
  }

  /** The requests grow with the trials that run, so a busy cluster's queue holds few of them. */
  @Override
  public List<Wish> wishes() {
    int running = ledger.running().size();
    int count = canStart() ? Math.min(order.tokens() - running, 1 + running / 2) : 0;
    double seconds = Math.min(budget.longestLimit(), budget.allowed() - spent());
    return Collections.nCopies(count, new Wish(wantedEngine, seconds, false));
  }

  @Override
  public Optional<Assignment> assign(int part, Location location) {
    String engine = location.engine().name();
    if (ledger.engine().isEmpty()) {
      ledger.setEngine(engine);
    } else if (!engine.equals(ledger.engine()) && !engine.equals(ledger.answeringEngine())) {
      // The job names no engine, and this node's first choice is another than the one being tuned.
      wantedEngine = ledger.answeringEngine();
      return Optional.empty();
    }
    if (!canStart()) {
      return Optional.empty();
    } else if (!begun) {
      begun = true;
      log.begin(location, spentBefore);
    }
    Trial trial = findings().nextTrial(ledger.nodeKind(location));
    waited += waiting();
    ledger.start(part, trial);
    findings = null;
    if (!ledger.isPlanned()) {
      unplanned.put(part, Double.POSITIVE_INFINITY);
    }
    return Optional.of(
        new Assignment(
            order.subject(trial).name() + " (trial " + ledger.begun() + ")",
            order.task(trial, ledger.changes(trial.getSetting()), ledger.isSeeded())));
  }

  @Override
  public void log(int part, List<String> lines) {
    heardFrom(part);
  }

  @Override
  public void progress(int part, Progress figures) {
    heardFrom(part);
  }

  /** The time that a worker takes to start says nothing about the model. */
  private void heardFrom(int part) {
    unplanned.computeIfPresent(part, (unused, since) -> Math.min(since, spent()));
  }

  @Override
  public void ended(int part, Outcome outcome) {
    Summary summary;
    try (outcome) {
      summary = outcome.summary();
    }
    boolean interrupted = summary.status() == SolveStatus.INTERRUPTED;
    if (interrupted && !stoppedByUs.contains(part)) {
      lost(part, "it was stopped");
      return;
    }
    release(part).ifPresent(trial -> record(result(trial, summary)));
  }

  @Override
  public void failed(int part, Refusal cause) {
    Optional<Trial> trial = release(part);
    if (trial.isEmpty()) {
      return;
    } else if (order.isAboutOurSeed(cause) && lossesInARow++ < mostLossesInARow()) {
      ledger.giveUpSeeds();
    } else if (trial.get().getSetting() != Ledger.DEFAULTS) {
      drop(trial.get().getSetting(), cause.getMessage());
    } else if (failure == null && !forgives(trial.get(), cause)) {
      String name = order.subject(trial.get()).name();
      boolean clear = order.files() == 1 || cause.getMessage().contains(name);
      failure = clear ? cause : new Refusal(cause.code(), name + ": " + cause.getMessage(), cause);
    }
  }

  /** Once the defaults have solved a file, a crash on it may be the node's fault. */
  private boolean forgives(Trial defaults, Refusal cause) {
    return ledger.plan(order.file(defaults.getRound())).isPresent()
        && !cause.code().blamesInput()
        && ++forgiven <= MAX_FORGIVEN_FAILURES;
  }

  @Override
  public void lost(int part, String cause) {
    Optional<Trial> trial = release(part);
    if (trial.isEmpty() || stopped) {
      return;
    }
    int setting = trial.get().getSetting();
    // Trials that a node loses together count once, so only one at a time can be held to blame.
    boolean alone = ledger.running().values().stream().noneMatch(t -> t.getSetting() == setting);
    if (setting != Ledger.DEFAULTS
        && alone
        && losses.merge(setting, 1, Integer::sum) >= MAX_LOSSES_OF_A_SETTING) {
      drop(setting, "its trials were lost again and again");
    }
    if (++lossesInARow >= mostLossesInARow() && failure == null) {
      failure =
          new Refusal(
              ErrorCode.ENGINE_CRASHED,
              lossesInARow + " trials in a row were lost, the last one because: " + cause);
    }
  }

  @Override
  public void stop(StopReason reason) {
    stopped = true;
  }

  @Override
  public Optional<Outcome> outcome() {
    if (failure != null) {
      crew.keep(state(report(false, true)));
      throw failure;
    } else if (stopped) {
      return Optional.of(end(false));
    }
    stopOverdueTrials();
    if (ledger.winner() == Ledger.DEFAULTS
        && findings().favourite() != Ledger.DEFAULTS
        && (isIdle() || budget.allowed() - spent() <= budget.reserve(spent()))) {
      ledger.setWinner(findings().favourite());
      findings = null;
      log.confirming();
    }
    if (spent() >= budget.allowed() || findings().isDecided() || isIdle()) {
      return Optional.of(end(true));
    }
    publish();
    return Optional.empty();
  }

  private boolean canStart() {
    return !stopped
        && failure == null
        && ledger.running().size() < order.tokens()
        && spent() < budget.allowed()
        && budget.hasRoom(spent())
        && findings().needsTrial();
  }

  private boolean isIdle() {
    return ledger.running().isEmpty() && !canStart();
  }

  /** Stops the first trials once it is clear that the defaults take too long to be timed. */
  private void stopOverdueTrials() {
    unplanned.forEach(
        (part, began) -> {
          Trial trial = requireNonNull(ledger.running().get(part));
          boolean planned = ledger.plan(order.file(trial.getRound())).isPresent();
          boolean overdue = planned ? !ledger.counts(trial) : spent() - began >= budget.patience();
          if (overdue && stoppedByUs.add(part)) {
            crew.stop(part, TOO_LONG);
          }
        });
  }

  private Optional<Trial> release(int part) {
    findings = null;
    busyAt = ledger.running().isEmpty() ? busyAt : crew.seconds();
    unplanned.remove(part);
    stoppedByUs.remove(part);
    return ledger.release(part);
  }

  private Trial result(Trial trial, Summary summary) {
    Progress figures = summary.figures();
    figures = figures.seconds() >= 0 ? figures : figures.withSeconds(trial.getLimit());
    List<Double> counts =
        COUNTS.stream().map(name -> summary.attributes().getOrDefault(name, 0.0)).toList();
    String engine = EngineVersion.parse(summary.engine()).name();
    return trial.toBuilder()
        .setStatus(summary.status().code())
        .setFigures(Messages.toWire(figures))
        .setChecked(summary.checked() != Checked.NOTHING)
        .setEngine(engine.isEmpty() ? ledger.engine() : engine)
        .setPath(counts.stream().anyMatch(count -> count > 0) ? counts.hashCode() : 0)
        .build();
  }

  private void record(Trial trial) {
    lossesInARow = 0;
    losses.remove(trial.getSetting());
    log.ended(trial);
    Faults.shownBy(trial, ledger)
        .forEach(
            (setting, why) -> {
              if (setting != Ledger.DEFAULTS) {
                drop(setting, why);
              } else {
                warnings.add(
                    order.subject(trial).name()
                        + ": an answer of the defaults contradicts another trial, so the model"
                        + " may be numerically unsafe");
              }
            });
    ledger.add(trial);
    int file = order.file(trial.getRound());
    if (ledger.plan(file).isEmpty()) {
      Plan plan = budget.plan(trial);
      ledger.setPlan(file, plan);
      log.planned(trial, plan);
    }
  }

  private void drop(int setting, String why) {
    if (ledger.dropped(setting).isEmpty()) {
      String line = why.strip().lines().findFirst().orElse("it failed").split("; ", 2)[0];
      ledger.drop(setting, line.substring(0, Math.min(line.length(), MAX_REASON_CHARS)));
      log.dropped(setting);
    }
  }

  private void publish() {
    double now = crew.seconds();
    if (now - shownAt < SHOW_SECONDS) {
      return;
    }
    shownAt = now;
    TuningReport report = report(false, false);
    log.progress(report, now);
    crew.monitor().progress(new Progress(spent(), Double.NaN, Double.NaN));
    // With no new trial there is only the time to store.
    if (now - keptAt >= (keptTrials == ledger.ended().size() ? 15 : 1) * KEEP_SECONDS) {
      keptAt = now;
      keptTrials = ledger.ended().size();
      crew.keep(state(report));
    } else {
      crew.show(state(report));
    }
  }

  private Outcome end(boolean complete) {
    TuningReport report = report(complete, true);
    log.end(report);
    if (complete) {
      // Stored only with the job's end, or a restart in between would begin the run anew.
      crew.show(CompoundState.newBuilder().setTuning(report).build());
    } else {
      crew.keep(state(report));
    }
    List<Parameters> tuned = findings().results(complete);
    Summary summary =
        new Summary(
            complete ? SolveStatus.OPTIMAL : SolveStatus.INTERRUPTED,
            new Progress(spent(), Double.NaN, Double.NaN),
            Map.of("TuneResults", (double) tuned.size()),
            tuned,
            List.copyOf(warnings));
    return new Outcome(summary, Bundle.EMPTY);
  }

  private TuningReport report(boolean complete, boolean over) {
    TuningReport.Builder report =
        findings().report(complete).setSeconds(spent()).setAllowedSeconds(budget.allowed());
    return (over ? report.setPhase(TuningPhase.TUNING_PHASE_DONE).setTrialsRunning(0) : report)
        .build();
  }

  private CompoundState state(TuningReport report) {
    Trials trials = ledger.toWire(spent());
    return CompoundState.newBuilder().setTuning(report).setTrials(trials.toByteString()).build();
  }

  private int mostLossesInARow() {
    return MAX_LOSSES_IN_A_ROW * ledger.widest();
  }

  private Findings findings() {
    if (findings == null) {
      findings = new Findings(ledger);
    }
    return findings;
  }

  private double spent() {
    return spentBefore + crew.seconds() - waited - waiting();
  }

  /** The run's clock stands while it has no token, but for the step from one trial to the next. */
  private double waiting() {
    return ledger.running().isEmpty() ? Math.max(0, crew.seconds() - busyAt - STEP_SECONDS) : 0;
  }
}
