package coptcluster.server.tuning;

import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.protocol.Wire.TuningVerdict;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the winner with the defaults, at one moment. The search has picked the winner partly for
 * its luck, so this uses none of its seeds.
 *
 * <p>Each round is a pair of trials on one kind of node, with one limit. They run one just after
 * the other and take turns at going first, so that a machine whose speed drifts favours neither.
 */
final class Confirmation {
  /** After so many pairs the test is made, and a clear result ends the run. */
  private static final List<Integer> LOOKS = List.of(8, 16, 32, 48);

  /** The three early looks and the last one together pass a setting that gains nothing in 5%. */
  private static final double EARLY_CHANCE = 0.005;

  private static final double LAST_CHANCE = 0.035;

  /** With fewer pairs, even a win in all of them is within that chance. */
  private static final int LEAST_PAIRS = 5;

  private record Pair(int file, double difference) {}

  private final Ledger ledger;
  private final int winner;
  private final List<Integer> looks;
  private final List<Trial> taken;

  /** In the order in which they were completed. */
  private final List<Pair> pairs = new ArrayList<>();

  Confirmation(Ledger ledger) {
    this.ledger = ledger;
    winner = ledger.winner();
    int files = ledger.order().files();
    looks = LOOKS.stream().map(look -> (look + files - 1) / files * files).distinct().toList();
    taken = ledger.taken(winner);
    Map<Integer, Trial> halves = new HashMap<>();
    for (Trial trial : ledger.results(winner)) {
      Trial other = halves.putIfAbsent(trial.getRound(), trial);
      if (other != null) {
        pairs.add(trial.getSetting() == winner ? pair(trial, other) : pair(other, trial));
      }
    }
  }

  int pairs() {
    return pairs.size();
  }

  int wins() {
    return (int) pairs.stream().filter(pair -> pair.difference() < 0).count();
  }

  /** The mean difference in cost; below 0 the winner is better. */
  double mean() {
    return mean(pairs);
  }

  /** Whether there are too few pairs for any gain to show. */
  boolean isTooShort() {
    return pairs.size() < LEAST_PAIRS || !coversAllFiles(pairs);
  }

  /** The verdict, if no further pair is needed for it. */
  Optional<TuningVerdict> earlyVerdict() {
    for (int look : looks.subList(0, looks.size() - 1)) {
      List<Pair> seen = pairs.subList(0, Math.min(look, pairs.size()));
      if (seen.size() == look && passes(seen, EARLY_CHANCE)) {
        return Optional.of(TuningVerdict.TUNING_VERDICT_IMPROVED);
      } else if (seen.size() == look && look > looks.get(0) && mean(seen) >= 0) {
        return Optional.of(TuningVerdict.TUNING_VERDICT_NOISE);
      }
    }
    return pairs.size() >= lastLook() && coversAllFiles(pairs)
        ? Optional.of(lastVerdict())
        : Optional.empty();
  }

  /** The verdict on the pairs that there are, for a run that gets no more. */
  TuningVerdict lastVerdict() {
    return passes(pairs, LAST_CHANCE)
        ? TuningVerdict.TUNING_VERDICT_IMPROVED
        : TuningVerdict.TUNING_VERDICT_NOISE;
  }

  boolean needsTrial() {
    return unmatched().findAny().isPresent() || Ledger.firstFreeRound(taken.stream()) < lastLook();
  }

  /** The second half of a pair on this kind of node, or else the first of a new pair. */
  Trial trial(int nodeKind, Standings standings) {
    Trial.Builder next = Trial.newBuilder().setConfirms(winner).setNodeKind(nodeKind);
    Optional<Trial> half = unmatched().filter(each -> each.getNodeKind() == nodeKind).findFirst();
    if (half.isPresent()) {
      return next.setRound(half.get().getRound())
          .setSetting(half.get().getSetting() == winner ? Ledger.DEFAULTS : winner)
          .setLimit(half.get().getLimit())
          .build();
    }
    int round = Ledger.firstFreeRound(taken.stream());
    int seed = round / ledger.order().files();
    boolean winnerFirst = (seed + ledger.order().file(round)) % 2 == 0;
    Trial trial = next.setRound(round).setSetting(winnerFirst ? winner : Ledger.DEFAULTS).build();
    Plan plan = ledger.yardstick(trial).plan();
    OptionalDouble usual = standings.usualCost(trial);
    return next.setLimit(
            plan.getMeasure() == TuningMeasure.TUNING_MEASURE_TIME && usual.isPresent()
                ? Math.min(plan.getLimit(), 10 * Math.exp(usual.getAsDouble()) + 0.05)
                : plan.getLimit())
        .build();
  }

  /** Where one was stopped and the other was not, the doubt goes against the winner. */
  private Pair pair(Trial winners, Trial defaults) {
    Yardstick yardstick = ledger.yardstick(winners);
    double difference = yardstick.cost(winners) - yardstick.cost(defaults);
    if (yardstick.wasStopped(winners)) {
      difference = yardstick.wasStopped(defaults) ? 0 : difference + yardstick.penalty(winners);
    }
    return new Pair(ledger.order().file(winners.getRound()), difference);
  }

  private boolean passes(List<Pair> seen, double chance) {
    return coversAllFiles(seen)
        && mean(seen) <= -Yardstick.LEAST_GAIN
        && SignFlipTest.chance(seen.stream().map(Pair::difference).toList()) <= chance;
  }

  private Stream<Trial> unmatched() {
    Map<Integer, Long> counts =
        taken.stream().collect(Collectors.groupingBy(Trial::getRound, Collectors.counting()));
    return taken.stream().filter(trial -> counts.getOrDefault(trial.getRound(), 0L) == 1);
  }

  private boolean coversAllFiles(List<Pair> seen) {
    return seen.stream().map(Pair::file).distinct().count() == ledger.order().files();
  }

  private int lastLook() {
    return looks.get(looks.size() - 1);
  }

  private static double mean(List<Pair> seen) {
    return seen.stream().mapToDouble(Pair::difference).average().orElse(0);
  }
}
