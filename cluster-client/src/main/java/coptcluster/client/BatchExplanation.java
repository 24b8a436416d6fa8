package coptcluster.client;

import coptcluster.model.explanation.Conclusion;
import coptcluster.model.explanation.Culprit;
import java.util.List;

/**
 * Why a batch job's model is infeasible.
 *
 * @param outcome {@code found}; {@code feasible}; {@code impossible} if no change of bounds makes
 *     the model feasible; or {@code unknown} if the search ended too early
 * @param minimal whether the conflict is known to have no needless item, or the relaxation to be
 *     the least
 * @param amount the sum of a relaxation's changes; otherwise NaN
 */
public record BatchExplanation(String outcome, boolean minimal, double amount, List<Item> items) {
  /**
   * A constraint or a bound.
   *
   * @param kind {@code row}, {@code bound}, {@code sos} or {@code indicator}
   * @param name for a bound, that of its variable
   * @param side {@code lower}, {@code upper} or {@code both}; empty for a set or an indicator
   * @param lower the model's, which is infinite if it has none
   * @param change what a relaxation adds to that side; NaN in a conflict
   */
  public record Item(
      String kind, String name, String side, double lower, double upper, double change) {}

  static BatchExplanation of(Conclusion conclusion, List<Culprit> culprits) {
    return new BatchExplanation(
        conclusion.kind().label(),
        conclusion.minimal(),
        conclusion.amount(),
        culprits.stream().map(BatchExplanation::item).toList());
  }

  private static Item item(Culprit culprit) {
    return new Item(
        culprit.kind().label(),
        culprit.name(),
        culprit.side().label().orElse(""),
        culprit.lower(),
        culprit.upper(),
        culprit.change());
  }
}
