package coptcluster.server.tuning;

import static java.util.Objects.requireNonNull;

import coptcluster.batch.TuningText;
import coptcluster.model.Parameters;
import coptcluster.model.SolveStatus;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.server.compound.Location;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Setting;
import coptcluster.server.tuning.TuningWire.Trial;
import coptcluster.server.tuning.TuningWire.Trials;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The settings and trials of a run: all that it stores, and the trials that are running. */
final class Ledger {
  static final int DEFAULTS = 0;

  /** A trial takes about 70 bytes of what is stored. */
  static final int MAX_TRIALS = 2_000;

  private final Order order;
  private final Trials.Builder stored;
  private final List<Trial> ended;
  private final List<Parameters> settings = new ArrayList<>();
  private final Map<Map<String, Double>, Integer> numbers = new HashMap<>();
  private final Map<Integer, String> dropped = new HashMap<>();
  private final Map<Integer, Yardstick> yardsticks = new TreeMap<>();
  private final Map<Integer, Trial> running = new LinkedHashMap<>();

  Ledger(Order order, Trials earlier) {
    this.order = order;
    ended = new ArrayList<>(earlier.getTrialsList());
    stored = earlier.toBuilder().clearTrials().clearSettings().clearPlans();
    var unused = enter(Parameters.NONE);
    for (Setting setting : earlier.getSettingsList()) {
      int number = enter(Messages.fromWire(setting.getChanges()));
      if (!setting.getDropped().isEmpty()) {
        dropped.put(number, setting.getDropped());
      }
    }
    earlier.getPlansMap().forEach(this::setPlan);
  }

  Order order() {
    return order;
  }

  Trials toWire(double seconds) {
    Trials.Builder all = stored.clone().addAllTrials(ended).setSeconds(seconds);
    for (int setting = 0; setting < settings.size(); setting++) {
      all.addSettings(
          Setting.newBuilder()
              .setChanges(Messages.toWire(changes(setting)))
              .setDropped(dropped(setting)));
    }
    yardsticks.forEach((file, yardstick) -> all.putPlans(file, yardstick.plan()));
    return all.build();
  }

  String engine() {
    return stored.getEngine();
  }

  void setEngine(String name) {
    stored.setEngine(name);
  }

  /** The engine whose parameters matter: the one that has answered for all files, if one has. */
  String answeringEngine() {
    List<String> names =
        ended.stream()
            .filter(trial -> trial.getSetting() == DEFAULTS)
            .map(Trial::getEngine)
            .distinct()
            .toList();
    return names.size() == 1 ? names.get(0) : engine();
  }

  boolean isSeeded() {
    return !stored.getUnseeded();
  }

  void giveUpSeeds() {
    stored.setUnseeded(true);
  }

  /** The number of the place's kind of node. */
  int nodeKind(Location location) {
    String words = location.hardware() + ", " + location.engine();
    if (!stored.getNodeKindsList().contains(words)) {
      stored.addNodeKinds(words);
    }
    return stored.getNodeKindsList().indexOf(words);
  }

  int settingCount() {
    return settings.size();
  }

  Parameters changes(int setting) {
    return settings.get(setting);
  }

  /** The setting's number, or -1 if it has not been entered. */
  int find(Parameters changes) {
    return numbers.getOrDefault(changes.asMap(), -1);
  }

  /** The setting's number, which may be a new one. */
  int enter(Parameters changes) {
    if (find(changes) < 0) {
      numbers.put(changes.asMap(), settings.size());
      settings.add(changes);
    }
    return find(changes);
  }

  /** Why the setting was dropped; empty if it was not. */
  String dropped(int setting) {
    return dropped.getOrDefault(setting, "");
  }

  /** Also drops each setting that includes it. A winner among them makes way for the next best. */
  void drop(int setting, String why) {
    dropped.put(setting, why);
    for (int other = 0; other < settings.size(); other++) {
      if (includes(changes(other), setting)) {
        dropped.putIfAbsent(other, "it includes " + TuningText.setting(changes(setting)));
      }
    }
    if (dropped.containsKey(winner())) {
      setWinner(DEFAULTS);
    }
  }

  boolean includesDropped(Parameters changes) {
    return dropped.keySet().stream().anyMatch(setting -> includes(changes, setting));
  }

  private boolean includes(Parameters changes, int setting) {
    return changes.asMap().entrySet().containsAll(changes(setting).asMap().entrySet());
  }

  int winner() {
    return stored.getWinner();
  }

  void setWinner(int setting) {
    stored.setWinner(setting);
  }

  Optional<Plan> plan(int file) {
    return Optional.ofNullable(yardsticks.get(file)).map(Yardstick::plan);
  }

  List<Plan> plans() {
    return yardsticks.values().stream().map(Yardstick::plan).toList();
  }

  void setPlan(int file, Plan plan) {
    yardsticks.put(file, new Yardstick(plan, order));
  }

  boolean isPlanned() {
    return yardsticks.size() == order.files();
  }

  /** Only for a trial whose file has its plan. */
  Yardstick yardstick(Trial trial) {
    return requireNonNull(yardsticks.get(order.file(trial.getRound())));
  }

  void start(int part, Trial trial) {
    running.put(part, trial);
    stored.setWidest(Math.max(stored.getWidest(), running.size()));
  }

  /** The trial that the part was running, which runs no more. */
  Optional<Trial> release(int part) {
    return Optional.ofNullable(running.remove(part));
  }

  void add(Trial trial) {
    ended.add(trial);
  }

  /** By their parts. */
  Map<Integer, Trial> running() {
    return Collections.unmodifiableMap(running);
  }

  List<Trial> ended() {
    return Collections.unmodifiableList(ended);
  }

  int begun() {
    return ended.size() + running.size();
  }

  /** The most trials that have run at once, and at least 1. */
  int widest() {
    return Math.max(1, stored.getWidest());
  }

  /** False for a first trial that we gave up on, or whose file's plan has fixed another limit. */
  boolean counts(Trial trial) {
    if (trial.getStatus() == SolveStatus.INTERRUPTED.code()) {
      return false;
    }
    Yardstick yardstick = yardsticks.get(order.file(trial.getRound()));
    return yardstick == null
        || yardstick.measure() == TuningMeasure.TUNING_MEASURE_TIME
        || yardstick.plan().getLimit() == trial.getLimit();
  }

  /** The ended trials that count, of the search (0) or of this winner's confirmation. */
  List<Trial> results(int confirms) {
    return ended.stream()
        .filter(trial -> trial.getConfirms() == confirms && counts(trial))
        .toList();
  }

  /** The same, with those that are running. */
  List<Trial> taken(int confirms) {
    return Stream.concat(ended.stream(), running.values().stream())
        .filter(trial -> trial.getConfirms() == confirms && counts(trial))
        .toList();
  }

  /** The lowest round in which none of these trials is. */
  static int firstFreeRound(Stream<Trial> trials) {
    BitSet rounds = new BitSet();
    trials.forEach(trial -> rounds.set(trial.getRound()));
    return rounds.nextClearBit(0);
  }
}
