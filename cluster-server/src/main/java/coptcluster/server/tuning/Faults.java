package coptcluster.server.tuning;

import coptcluster.model.SolveStatus;
import coptcluster.model.format.text.Numbers;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds the settings that a new result shows to be unsafe, however quick they are. */
final class Faults {
  private static final Set<SolveStatus> BREAKDOWNS =
      EnumSet.of(
          SolveStatus.NUMERICAL,
          SolveStatus.IMPRECISE,
          SolveStatus.MEMLIMIT,
          SolveStatus.UNFINISHED,
          SolveStatus.UNSTARTED);

  /** Solutions that keep to the tolerances differ by less than this share. */
  private static final double TOLERANCE = 1e-5;

  private Faults() {}

  /** The reasons, by setting. The defaults are among them if another trial proves them wrong. */
  static Map<Integer, String> shownBy(Trial trial, Ledger ledger) {
    Order order = ledger.order();
    List<Trial> others =
        ledger.ended().stream()
            .filter(other -> order.file(other.getRound()) == order.file(trial.getRound()))
            .toList();
    Map<Integer, String> faults = new TreeMap<>();
    if (!isDefaults(trial)) {
      List<Trial> defaults = others.stream().filter(Faults::isDefaults).toList();
      if (BREAKDOWNS.contains(status(trial))
          && defaults.stream().noneMatch(other -> status(other) == status(trial))) {
        faults.put(trial.getSetting(), "it ended " + status(trial));
      } else if (!trial.getEngine().equals(ledger.engine())
          && defaults.stream().noneMatch(other -> other.getEngine().equals(trial.getEngine()))) {
        faults.put(trial.getSetting(), trial.getEngine() + " had to answer for it");
      }
    }
    for (Trial other : others) {
      blame(trial, other).ifPresent(wrong -> faults.putIfAbsent(wrong.getSetting(), why(wrong)));
      blame(other, trial).ifPresent(wrong -> faults.putIfAbsent(wrong.getSetting(), why(wrong)));
    }
    return faults;
  }

  /** Which is wrong, if the witness contradicts the claim. In doubt, the defaults are right. */
  private static Optional<Trial> blame(Trial claim, Trial witness) {
    boolean proved = witness.getChecked() || isDefaults(witness);
    if (refutes(witness, claim)) {
      return proved ? Optional.of(claim) : Optional.of(witness).filter(unused -> isDefaults(claim));
    }
    boolean clash =
        switch (status(witness)) {
          case OPTIMAL ->
              status(claim) == SolveStatus.UNBOUNDED || status(claim) == SolveStatus.INF_OR_UNB;
          case INFEASIBLE -> status(claim) == SolveStatus.UNBOUNDED;
          default -> false;
        };
    if (!clash || isDefaults(claim) == isDefaults(witness)) {
      return Optional.empty();
    }
    return Optional.of(isDefaults(claim) ? witness : claim);
  }

  /** Whether the witness has a solution that the claim rules out. */
  private static boolean refutes(Trial witness, Trial claim) {
    double objective = witness.getFigures().getObjective();
    if (Double.isNaN(objective) || BREAKDOWNS.contains(status(witness))) {
      return false;
    }
    double bound =
        switch (status(claim)) {
          case INFEASIBLE, LOCAL_INFEASIBLE ->
              witness.getFigures().getDirection() < 0 ? -Double.MAX_VALUE : Double.MAX_VALUE;
          case LOCAL_OPTIMAL -> claim.getFigures().getObjective();
          case OPTIMAL ->
              Double.isNaN(Yardstick.bound(claim))
                  ? claim.getFigures().getObjective()
                  : Yardstick.bound(claim);
          case TIMEOUT, NODELIMIT, INTERRUPTED -> Yardstick.bound(claim);
          default -> Double.NaN;
        };
    int sign = witness.getFigures().getDirection();
    return sign * (bound - objective) > TOLERANCE * Math.max(1, Math.abs(objective));
  }

  private static String why(Trial wrong) {
    double objective = wrong.getFigures().getObjective();
    return "its answer "
        + status(wrong)
        + (Double.isNaN(objective) ? "" : " with the objective " + Numbers.format(objective))
        + " contradicts another trial";
  }

  private static boolean isDefaults(Trial trial) {
    return trial.getSetting() == Ledger.DEFAULTS;
  }

  private static SolveStatus status(Trial trial) {
    return SolveStatus.of(trial.getStatus());
  }
}
