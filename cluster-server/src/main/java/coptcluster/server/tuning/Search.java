package coptcluster.server.tuning;

import coptcluster.model.Parameters;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.server.tuning.SearchSpace.Change;
import coptcluster.server.tuning.Standings.Standing;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the next trial of the search, at one moment.
 *
 * <p>Each new setting differs from the leader in one parameter, so changes that help add up. It
 * gets one trial, and more only while it may be the best.
 */
final class Search {
  /** The rest is for the confirmation. */
  private static final int MAX_TRIALS = Ledger.MAX_TRIALS * 3 / 4;

  /** How many trials a leader needs before new settings build on it. */
  private static final int FIRM_TRIALS = 3;

  /** A setting is not given up before it has met so many files, unless it was hopeless on one. */
  private static final int FILES_TO_MEET = 4;

  /** How many trials of the defaults may run, for each file, before any has ended. */
  private static final int MAX_FIRST_TRIALS = 8;

  private final Ledger ledger;
  private final Order order;
  private final Standings standings;
  private final List<Trial> taken;

  /** For each setting, the rounds in which it has had or has a trial. */
  private final Map<Integer, Set<Integer>> rounds;

  Search(Ledger ledger, Standings standings) {
    this.ledger = ledger;
    this.standings = standings;
    order = ledger.order();
    taken = ledger.taken(0);
    rounds =
        taken.stream()
            .collect(
                Collectors.groupingBy(
                    Trial::getSetting, Collectors.mapping(Trial::getRound, Collectors.toSet())));
  }

  /** The setting that would be confirmed if the search ended now, or the defaults. */
  Standing leader() {
    return standings.leader(Math.min(order.files(), FILES_TO_MEET));
  }

  /** The setting to try next; empty if none needs a trial now. */
  Optional<Parameters> next() {
    if (!ledger.isPlanned()) {
      return taken.size() < MAX_FIRST_TRIALS * order.files()
          ? Optional.of(Parameters.NONE)
          : Optional.empty();
    } else if (ledger.begun() >= MAX_TRIALS) {
      return Optional.empty();
    } else if (begun(Ledger.DEFAULTS) < Math.min(order.mostRounds(), order.files() + 1)) {
      return Optional.of(Parameters.NONE);
    } else if (isGoodEnough()) {
      return Optional.empty();
    }
    // Last, the defaults get all their rounds: a lucky start of theirs would hide every gain.
    return challenger()
        .or(this::untried)
        .or(this::doubtful)
        .or(() -> Optional.of(Parameters.NONE).filter(unused -> hasRoundsLeft(Ledger.DEFAULTS)));
  }

  /**
   * The setting's next trial on this kind of node, or else the defaults' that it is held against.
   */
  Trial trial(Parameters changes, int nodeKind) {
    int setting = ledger.enter(changes);
    int round = Ledger.firstFreeRound(taken.stream().filter(each -> each.getSetting() == setting));
    if (!ledger.isPlanned()) {
      while (ledger.plan(order.file(round)).isPresent() || roundsOf(setting).contains(round)) {
        round++;
      }
    }
    Trial.Builder trial = Trial.newBuilder().setRound(round).setNodeKind(nodeKind);
    if (setting != Ledger.DEFAULTS && same(trial.build(), Ledger.DEFAULTS).findAny().isPresent()) {
      trial.setSetting(setting);
    }
    return trial.setLimit(limit(trial.build())).build();
  }

  /** A timed trial is hopeless once it has taken a few times as long as the leader usually does. */
  private double limit(Trial trial) {
    Optional<Plan> plan = ledger.plan(order.file(trial.getRound()));
    if (plan.isEmpty()) {
      return new Budget(ledger).firstLimit();
    }
    OptionalDouble usual = standings.usualCost(trial);
    if (plan.get().getMeasure() != TuningMeasure.TUNING_MEASURE_TIME || usual.isEmpty()) {
      return plan.get().getLimit();
    }
    double seconds = 10 * Math.exp(usual.getAsDouble());
    if (trial.getSetting() != Ledger.DEFAULTS) {
      Standing leader = firmLeader();
      double leeway = Math.min(6, Math.max(2, Math.exp(2 * standings.noise())));
      double leaders =
          same(trial, leader.setting())
              .filter(Yardstick::hasFinished)
              .mapToDouble(each -> each.getFigures().getSeconds())
              .max()
              .orElse(0);
      double gain = Double.isNaN(leader.measured()) ? 0 : Math.min(0, leader.measured());
      seconds = Math.max(leeway * Math.exp(usual.getAsDouble() + gain), 1.25 * leaders);
    }
    // The slack covers a hiccup of the machine in a very short solve.
    return Math.min(plan.get().getLimit(), seconds + 0.05);
  }

  /** The leader until it is firm, or a setting that looks better than it. */
  private Optional<Parameters> challenger() {
    Standing leader = leader();
    int enough = Math.max(FIRM_TRIALS + 1, order.files());
    return open()
        .filter(each -> each.trials() > 0 && begun(each.setting()) < 2 * each.trials() + 1)
        .filter(
            each ->
                each.setting() == leader.setting()
                    ? begun(each.setting()) < enough
                    : standings.priced(each) + error(each) / 2 < standings.priced(leader))
        .min(Comparator.comparingDouble(standings::priced))
        .map(each -> ledger.changes(each.setting()));
  }

  /** The leader less one change, then with one more: those first that have helped by themselves. */
  Optional<Parameters> untried() {
    Parameters leader = ledger.changes(firmLeader().setting());
    Stream<Parameters> fewer = leader.asMap().keySet().stream().map(leader::without);
    Stream<Parameters> more =
        SearchSpace.of(ledger.answeringEngine(), order).stream()
            .map(change -> Map.entry(change, promise(change)))
            .sorted(Map.Entry.comparingByValue())
            .map(promised -> leader.with(promised.getKey().name(), promised.getKey().value()));
    return Stream.concat(fewer, more)
        .filter(changes -> begun(ledger.find(changes)) == 0 && !ledger.includesDropped(changes))
        .findFirst();
  }

  /** A setting that would be the best if it has been unlucky so far. */
  private Optional<Parameters> doubtful() {
    Standing leader = leader();
    double toBeat = Math.min(standings.priced(leader), 0);
    ToDoubleFunction<Standing> hope = each -> standings.priced(each) - 2 * error(each);
    return open()
        .filter(each -> each.trials() > 0)
        .filter(
            each ->
                hope.applyAsDouble(each) < toBeat
                    || each.setting() == leader.setting()
                    || (each.stopped() == 0
                        && begun(each.setting()) < Math.min(order.files(), FILES_TO_MEET)))
        .min(Comparator.comparingDouble(hope))
        .map(each -> ledger.changes(each.setting()));
  }

  /** Whether the user's target is met, for all files. */
  boolean isGoodEnough() {
    int leader = firmLeader().setting();
    List<Trial> trials =
        ledger.results(0).stream().filter(each -> each.getSetting() == leader).toList();
    return ledger.isPlanned()
        && trials.size() >= order.files()
        && trials.stream()
            .collect(
                Collectors.groupingBy(
                    trial -> order.file(trial.getRound()),
                    Collectors.averagingDouble(this::overTarget)))
            .values()
            .stream()
            .allMatch(over -> over <= 0);
  }

  private double overTarget(Trial trial) {
    Yardstick yardstick = ledger.yardstick(trial);
    return yardstick.wasStopped(trial)
        ? Double.NaN
        : Math.log(yardstick.value(trial) / order.target(yardstick.measure()));
  }

  private Standing firmLeader() {
    int firm = Math.max(FIRM_TRIALS, Math.min(order.files(), FILES_TO_MEET));
    return standings.leader(Math.min(firm, order.mostRounds()));
  }

  /** The standard error that its mean will have once its running trials have ended. */
  private double error(Standing standing) {
    return standing.onlyTwins() ? 0 : standings.noise() / Math.sqrt(begun(standing.setting()));
  }

  /** What a change has done by itself. One that is untried comes before one that did nothing. */
  private double promise(Change change) {
    int alone = ledger.find(Parameters.NONE.with(change.name(), change.value()));
    return alone < 0 || standings.of(alone).trials() == 0
        ? 0
        : standings.priced(standings.of(alone));
  }

  private Stream<Standing> open() {
    return standings.contenders().filter(each -> hasRoundsLeft(each.setting()));
  }

  private boolean hasRoundsLeft(int setting) {
    return begun(setting) < order.mostRounds();
  }

  private int begun(int setting) {
    return roundsOf(setting).size();
  }

  private Set<Integer> roundsOf(int setting) {
    return rounds.getOrDefault(setting, Set.of());
  }

  /** That setting's trials in this one's round, on its kind of node. */
  private Stream<Trial> same(Trial trial, int setting) {
    return taken.stream()
        .filter(each -> each.getSetting() == setting && each.getRound() == trial.getRound())
        .filter(each -> each.getNodeKind() == trial.getNodeKind());
  }
}
