package coptcluster.server.tuning;

import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How each setting of the search compares with the defaults, at one moment.
 *
 * <p>A trial is held only against the defaults on the same file and the same kind of node. Any
 * change sends a search down another path, so the defaults' mean is a better mark than their luck
 * with that one seed. But a trial that took the very path of an earlier setting, its twin, shares
 * that one's luck, and is held against it.
 */
final class Standings {
  /** What each changed parameter must gain, so that one which does nothing is left out. */
  private static final double PRICE_OF_A_CHANGE = 0.04;

  /** The noise that is assumed until trials show it. It counts as two trials. */
  private static final double ASSUMED_NOISE = 0.25;

  /**
   * @param differences from the defaults' cost, one for each trial; below 0 is better
   * @param measured the mean difference on the files of the run's measure, without penalties
   * @param onlyTwins whether all its trials took the path of an earlier setting
   */
  record Standing(
      int setting,
      int changes,
      List<Double> differences,
      double mean,
      double measured,
      int stopped,
      boolean onlyTwins) {
    int trials() {
      return differences.size();
    }
  }

  private record Cell(int file, int nodeKind) {}

  private record Route(int round, int nodeKind, int path) {}

  private final Ledger ledger;
  private final TuningMeasure measure;
  private final Map<Cell, Double> usual;
  private final List<Standing> all = new ArrayList<>();
  private final double noise;

  Standings(Ledger ledger) {
    this.ledger = ledger;
    measure =
        ledger.plans().stream()
            .map(Plan::getMeasure)
            .min(Comparator.naturalOrder())
            .orElse(ledger.order().measure().orElse(TuningMeasure.TUNING_MEASURE_TIME));
    Map<Integer, List<Trial>> bySetting =
        ledger.results(0).stream().collect(Collectors.groupingBy(Trial::getSetting));
    usual =
        bySetting.getOrDefault(Ledger.DEFAULTS, List.of()).stream()
            .collect(Collectors.groupingBy(this::cell, Collectors.averagingDouble(this::cost)));
    Map<Route, Trial> firstOnRoute = new HashMap<>();
    for (int setting = 0; setting < ledger.settingCount(); setting++) {
      all.add(standing(setting, bySetting.getOrDefault(setting, List.of()), firstOnRoute));
    }
    noise = pooledNoise();
  }

  /** The best one that any file has, which is the one that reports show. */
  TuningMeasure measure() {
    return measure;
  }

  Standing of(int setting) {
    return all.get(setting);
  }

  /** All but the defaults and the dropped ones. */
  Stream<Standing> contenders() {
    return all.stream().skip(1).filter(each -> ledger.dropped(each.setting()).isEmpty());
  }

  /** The standard deviation of one trial's cost. */
  double noise() {
    return noise;
  }

  /**
   * Its mean, plus the price of its changes. Of the many settings that add an idle change to a good
   * one, some will be lucky, so each further change must also stand out from the noise.
   */
  double priced(Standing standing) {
    return standing.mean()
        + PRICE_OF_A_CHANGE * standing.changes()
        + 0.6 * noise * Math.max(0, standing.changes() - 1);
  }

  /** The defaults' mean cost in trials like this one; empty if they have had none. */
  OptionalDouble usualCost(Trial trial) {
    Double cost = usual.get(cell(trial));
    return cost == null ? OptionalDouble.empty() : OptionalDouble.of(cost);
  }

  /** The best of those with so many trials, or the defaults. Few trials count against a setting. */
  Standing leader(int leastTrials) {
    return ahead(leastTrials).findFirst().orElse(of(Ledger.DEFAULTS));
  }

  /** Those with so many trials that seem to beat the defaults, the best first. */
  Stream<Standing> ahead(int leastTrials) {
    ToDoubleFunction<Standing> cautious = each -> priced(each) + noise / Math.sqrt(each.trials());
    return contenders()
        .filter(each -> each.trials() >= leastTrials && each.mean() <= -Yardstick.LEAST_GAIN)
        .filter(each -> cautious.applyAsDouble(each) < PRICE_OF_A_CHANGE)
        .sorted(Comparator.comparingDouble(cautious));
  }

  private Standing standing(int setting, List<Trial> trials, Map<Route, Trial> firstOnRoute) {
    List<Double> differences = new ArrayList<>();
    DoubleSummaryStatistics measured = new DoubleSummaryStatistics();
    double sum = 0;
    int stopped = 0;
    int twins = 0;
    for (Trial trial : trials) {
      OptionalDouble mark = usualCost(trial);
      if (mark.isEmpty()) {
        continue;
      }
      Yardstick yardstick = ledger.yardstick(trial);
      double difference = cost(trial) - mark.getAsDouble();
      if (trial.getPath() != 0 && Yardstick.hasFinished(trial) && !yardstick.wasStopped(trial)) {
        Route route = new Route(trial.getRound(), trial.getNodeKind(), trial.getPath());
        Trial twin = firstOnRoute.putIfAbsent(route, trial);
        if (twin != null && twin.getSetting() < setting) {
          difference = of(twin.getSetting()).mean() + cost(trial) - cost(twin);
          twins++;
        }
      }
      if (yardstick.measure() == measure) {
        measured.accept(difference);
      }
      if (yardstick.wasStopped(trial) && setting != Ledger.DEFAULTS) {
        // Its limit may have been far below the defaults' time, and yet it has shown no gain.
        difference = Math.max(0, difference + yardstick.penalty(trial));
      }
      stopped += yardstick.wasStopped(trial) ? 1 : 0;
      differences.add(difference);
      sum += difference;
    }
    return new Standing(
        setting,
        ledger.changes(setting).asMap().size(),
        differences,
        sum / Math.max(1, differences.size()),
        measured.getCount() == 0 ? Double.NaN : measured.getAverage(),
        stopped,
        twins > 0 && twins == differences.size());
  }

  private double pooledNoise() {
    double squares = 2 * ASSUMED_NOISE * ASSUMED_NOISE;
    int count = 2;
    for (Standing standing : all) {
      if (standing.trials() > 1 && standing.stopped() == 0 && !standing.onlyTwins()) {
        double mean = standing.mean();
        for (double difference : standing.differences()) {
          squares += (difference - mean) * (difference - mean);
        }
        // The defaults' differences are from their own mean in each cell.
        count += standing.trials() - (standing.setting() == Ledger.DEFAULTS ? usual.size() : 1);
      }
    }
    return Math.sqrt(squares / count);
  }

  private double cost(Trial trial) {
    return ledger.yardstick(trial).cost(trial);
  }

  private Cell cell(Trial trial) {
    return new Cell(ledger.order().file(trial.getRound()), trial.getNodeKind());
  }
}
