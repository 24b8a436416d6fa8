package coptcluster.server.tuning;

import coptcluster.batch.TuningText;
import coptcluster.model.Parameters;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.protocol.Wire.TuningPhase;
import coptcluster.protocol.Wire.TuningReport;
import coptcluster.protocol.Wire.TuningRow;
import coptcluster.protocol.Wire.TuningVerdict;
import coptcluster.server.tuning.Standings.Standing;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run has found at one moment: its next trial, its verdict, and the report of both. */
final class Findings {
  private static final int MAX_ROWS = 20;
  private static final int MAX_RESULTS = 5;

  private final Ledger ledger;
  private final Standings standings;
  private final Search search;
  private final @Nullable Confirmation confirmation;
  private final Optional<Parameters> nextSetting;
  private final Optional<TuningVerdict> earlyVerdict;
  private final boolean needsTrial;
  private final int favourite;
  private @Nullable Map<Integer, List<Trial>> bySetting;

  Findings(Ledger ledger) {
    this.ledger = ledger;
    standings = new Standings(ledger);
    search = new Search(ledger, standings);
    confirmation = ledger.winner() == Ledger.DEFAULTS ? null : new Confirmation(ledger);
    nextSetting = confirmation == null ? search.next() : Optional.empty();
    earlyVerdict = confirmation == null ? Optional.empty() : confirmation.earlyVerdict();
    needsTrial = confirmation == null ? nextSetting.isPresent() : confirmation.needsTrial();
    favourite = confirmation == null ? search.leader().setting() : ledger.winner();
  }

  boolean needsTrial() {
    return needsTrial;
  }

  /** Only if one is needed. */
  Trial nextTrial(int nodeKind) {
    return confirmation == null
        ? search.trial(nextSetting.orElseThrow(), nodeKind)
        : confirmation.trial(nodeKind, standings);
  }

  /** The winner or, before there is one, the leader. It may be the defaults. */
  int favourite() {
    return favourite;
  }

  /** Whether the confirmation has come to its verdict. */
  boolean isDecided() {
    return earlyVerdict.isPresent();
  }

  /** The report without the run's times. A complete run has had all the trials that it will get. */
  TuningReport.Builder report(boolean complete) {
    TuningVerdict verdict = verdict(complete);
    int chosen = chosen(verdict);
    TuningReport.Builder report =
        TuningReport.newBuilder()
            .setPhase(phase())
            .setTrialsDone(ledger.ended().size())
            .setTrialsRunning(ledger.running().size())
            .setSettingsTried((int) tried().count())
            .setMeasure(standings.measure())
            .setBest(Messages.toWire(ledger.order().result(ledger.changes(chosen))))
            .setVerdict(verdict)
            .setConclusion(conclusion(verdict, complete));
    if (!ledger.ended().isEmpty()) {
      Comparator<Standing> ranking =
          Comparator.<Standing, Boolean>comparing(each -> each.setting() != favourite)
              .thenComparing(each -> !ledger.dropped(each.setting()).isEmpty())
              .thenComparingDouble(Standing::mean);
      // A dropped setting is news, and so must not be the one that a full table leaves out.
      List<Standing> ranked = new ArrayList<>(tried().sorted(ranking).toList());
      for (int last = ranked.size() - 1; ranked.size() >= MAX_ROWS; last--) {
        if (last < MAX_ROWS / 2 || ledger.dropped(ranked.get(last).setting()).isEmpty()) {
          ranked.remove(last < MAX_ROWS / 2 ? ranked.size() - 1 : last);
        }
      }
      ranked.add(0, standings.of(Ledger.DEFAULTS));
      double usual = score(Ledger.DEFAULTS);
      ranked.forEach(
          each -> report.addRows(row(each, usual, verdict).setChosen(each.setting() == chosen)));
    }
    return report;
  }

  /** The chosen setting and, if that is not the defaults, the next best of the search. */
  List<Parameters> results(boolean complete) {
    int chosen = chosen(verdict(complete));
    Stream<Integer> others =
        chosen == Ledger.DEFAULTS ? Stream.empty() : standings.ahead(2).map(Standing::setting);
    return Stream.concat(Stream.of(chosen), others)
        .distinct()
        .limit(MAX_RESULTS)
        .map(setting -> ledger.order().result(ledger.changes(setting)))
        .toList();
  }

  private TuningPhase phase() {
    if (confirmation != null) {
      return TuningPhase.TUNING_PHASE_CONFIRMATION;
    }
    return ledger.isPlanned() ? TuningPhase.TUNING_PHASE_SEARCH : TuningPhase.TUNING_PHASE_BASELINE;
  }

  private TuningVerdict verdict(boolean complete) {
    if (favourite == Ledger.DEFAULTS) {
      return TuningVerdict.TUNING_VERDICT_DEFAULTS;
    } else if (earlyVerdict.isPresent()) {
      return earlyVerdict.get();
    } else if (!complete) {
      return TuningVerdict.TUNING_VERDICT_UNCONFIRMED;
    }
    return confirmation == null ? TuningVerdict.TUNING_VERDICT_NOISE : confirmation.lastVerdict();
  }

  private int chosen(TuningVerdict verdict) {
    return verdict == TuningVerdict.TUNING_VERDICT_NOISE ? Ledger.DEFAULTS : favourite;
  }

  private Stream<Standing> tried() {
    return IntStream.range(1, ledger.settingCount())
        .mapToObj(standings::of)
        .filter(each -> each.trials() > 0 || !ledger.dropped(each.setting()).isEmpty());
  }

  /** A time or a gap is the defaults' times the setting's ratio, so that rows can be compared. */
  private TuningRow.Builder row(Standing standing, double usual, TuningVerdict verdict) {
    int setting = standing.setting();
    TuningMeasure measure = standings.measure();
    double difference = standing.mean();
    double measured = standing.measured();
    String remark = standing.onlyTwins() ? "the same search as a simpler setting" : "";
    if (setting == favourite && confirmation != null && confirmation.pairs() > 0) {
      remark = verdict == TuningVerdict.TUNING_VERDICT_IMPROVED ? "confirmed" : "not confirmed";
      if (!confirmation.isTooShort()) {
        difference = confirmation.mean();
        boolean oneMeasure = ledger.plans().stream().allMatch(plan -> plan.getMeasure() == measure);
        measured = oneMeasure ? difference : measured;
      }
    }
    boolean dropped = !ledger.dropped(setting).isEmpty();
    List<Trial> trials = trialsOf(setting).toList();
    long stopped = trials.stream().filter(each -> ledger.yardstick(each).wasStopped(each)).count();
    double score =
        setting != Ledger.DEFAULTS && Yardstick.isRatio(measure)
            ? usual * Math.exp(measured)
            : score(setting);
    boolean comparable = setting != Ledger.DEFAULTS && !dropped && stopped < trials.size();
    return TuningRow.newBuilder()
        .setChanges(Messages.toWire(ledger.changes(setting)))
        .setScore(dropped ? Double.NaN : score)
        .setGain(comparable ? Yardstick.gain(measure, difference) : Double.NaN)
        .setTrials(trials.size())
        .setStopped((int) stopped)
        .setRemark(dropped ? "dropped: " + ledger.dropped(setting) : remark);
  }

  /**
   * The mean over the files that have the run's measure; for a time or a gap, the geometric one.
   */
  private double score(int setting) {
    boolean ratio = Yardstick.isRatio(standings.measure());
    ToDoubleFunction<Trial> value =
        trial -> ratio ? ledger.yardstick(trial).cost(trial) : ledger.yardstick(trial).value(trial);
    double mean =
        trialsOf(setting)
            .filter(trial -> ledger.yardstick(trial).measure() == standings.measure())
            .filter(trial -> Double.isFinite(value.applyAsDouble(trial)))
            .collect(
                Collectors.groupingBy(
                    trial -> ledger.order().file(trial.getRound()),
                    Collectors.averagingDouble(value)))
            .values()
            .stream()
            .mapToDouble(each -> each)
            .average()
            .orElse(Double.NaN);
    return ratio ? Math.exp(mean) : mean;
  }

  private Stream<Trial> trialsOf(int setting) {
    if (bySetting == null) {
      bySetting =
          ledger.ended().stream()
              .filter(ledger::counts)
              .collect(Collectors.groupingBy(Trial::getSetting));
    }
    return bySetting.getOrDefault(setting, List.of()).stream();
  }

  private String conclusion(TuningVerdict verdict, boolean complete) {
    String name = TuningText.setting(ledger.changes(favourite));
    String moreTime =
        " Give it at least "
            + TuningText.seconds(new Budget(ledger).advisable())
            + ", or more tokens.";
    if (verdict == TuningVerdict.TUNING_VERDICT_DEFAULTS) {
      if (!complete) {
        return "No setting is ahead of the defaults so far.";
      } else if (search.isGoodEnough()) {
        return "The defaults are kept, since they meet the target (TuneTargetTime or"
            + " TuneTargetRelGap) already.";
      } else if (tried().findAny().isEmpty() && needsTrial) {
        return "The run ended before any setting was tried, so the defaults are kept." + moreTime;
      }
      return "No setting beat the defaults by more than the noise, so they are kept."
          + (needsTrial && search.untried().isPresent()
              ? " Some are still untried." + moreTime
              : "")
          + seedNote();
    } else if (verdict == TuningVerdict.TUNING_VERDICT_UNCONFIRMED) {
      return "%s is the best so far, with %s. It is unconfirmed, so that may be luck."
          .formatted(name, gain(standings.of(favourite).mean()));
    } else if (confirmation == null || confirmation.isTooShort()) {
      return "%s had %s in the search, but the time ran out before fresh seeds could tell that from noise, so the defaults are kept.%s"
          .formatted(name, gain(standings.of(favourite).mean()), moreTime);
    }
    String fresh =
        "%s has %s on fresh seeds, where it won %d of %d pairs of trials."
            .formatted(name, gain(confirmation.mean()), confirmation.wins(), confirmation.pairs());
    return fresh
        + (verdict == TuningVerdict.TUNING_VERDICT_IMPROVED
            ? " That is confirmed."
            : " That is within the noise or too little to matter, so the defaults are kept.")
        + seedNote();
  }

  private String gain(double difference) {
    double share = Yardstick.gain(standings.measure(), difference);
    return (difference > 0 ? "a loss" : "a gain")
        + (Double.isNaN(share) ? "" : " of " + TuningText.percent(Math.abs(share)));
  }

  /** Where seeds change nothing, repeated trials say less than they seem to. */
  private String seedNote() {
    Map<Integer, Set<Integer>> paths = new HashMap<>();
    List<Trial> finished = trialsOf(Ledger.DEFAULTS).filter(Yardstick::hasFinished).toList();
    for (Trial trial : finished) {
      paths
          .computeIfAbsent(ledger.order().file(trial.getRound()), unused -> new HashSet<>())
          .add(trial.getPath());
    }
    boolean alike =
        finished.size() >= 3 * ledger.order().files()
            && paths.values().stream().allMatch(each -> each.size() == 1 && !each.contains(0));
    return alike || !ledger.isSeeded()
        ? " The seed does not change the defaults' search here, so try the result on other data."
        : "";
  }
}
