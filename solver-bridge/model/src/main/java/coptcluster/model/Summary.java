package coptcluster.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How a run ended, without its arrays.
 *
 * @param figures final time, objective and bound; the objective is NaN exactly when there is no
 *     solution
 * @param attributes the engine's other results under COPT's attribute names, which ignore case
 * @param tuned the parameter sets that tuning found, best first
 * @param engine the engine whose answer this is, as in {@code scip:10.0.0}; empty if none gave one
 */
public record Summary(
    SolveStatus status,
    Progress figures,
    Map<String, Double> attributes,
    List<Parameters> tuned,
    List<String> warnings,
    Checked checked,
    String engine) {

  /** The attribute that only the result of a race has. */
  public static final String RACE_WINNER = "RaceWinner";

  public Summary {
    attributes = Attributes.of(attributes);
    tuned = List.copyOf(tuned);
    warnings = List.copyOf(warnings);
  }

  /** A solver's own word, which nothing has checked yet. */
  public Summary(
      SolveStatus status,
      Progress figures,
      Map<String, Double> attributes,
      List<Parameters> tuned,
      List<String> warnings) {
    this(status, figures, attributes, tuned, warnings, Checked.NOTHING, "");
  }

  public static Summary of(SolveStatus status, Progress figures) {
    return new Summary(status, figures, Map.of(), List.of(), List.of());
  }

  public boolean hasSolution() {
    return !Double.isNaN(figures.objective());
  }

  /** The number of the racer whose result this is, from 1; or 0 if there was no race. */
  public int raceWinner() {
    return attributes.getOrDefault(RACE_WINNER, 0.0).intValue();
  }

  /** What backed the old status does not back a new one, but a checked solution stays checked. */
  public Summary withStatus(SolveStatus changed) {
    Checked left = hasSolution() && checked != Checked.NOTHING ? Checked.SOLUTION : Checked.NOTHING;
    return new Summary(
        changed, figures, attributes, tuned, warnings, changed == status ? checked : left, engine);
  }

  public Summary withFigures(Progress changed) {
    return new Summary(status, changed, attributes, tuned, warnings, checked, engine);
  }

  public Summary withChecked(Checked changed) {
    return new Summary(status, figures, attributes, tuned, warnings, changed, engine);
  }

  public Summary withEngine(String changed) {
    return new Summary(status, figures, attributes, tuned, warnings, checked, changed);
  }

  public Summary withAttribute(String name, double value) {
    Map<String, Double> all = Attributes.of(attributes).with(name, value);
    return new Summary(status, figures, all, tuned, warnings, checked, engine);
  }

  public Summary withWarnings(List<String> added) {
    if (added.isEmpty()) {
      return this;
    }
    List<String> all = new ArrayList<>(warnings);
    all.addAll(added);
    return new Summary(status, figures, attributes, tuned, all, checked, engine);
  }
}
