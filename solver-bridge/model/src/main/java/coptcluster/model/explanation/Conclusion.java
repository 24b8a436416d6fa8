package coptcluster.model.explanation;

import coptcluster.model.Summary;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the search for an explanation came to. It travels as attributes of the run's summary.
 *
 * @param size how many {@link Culprit}s there are
 * @param minimal whether a conflict is known to have no needless member, or a relaxation to be the
 *     least
 * @param amount the sum of a relaxation's changes; otherwise NaN
 */
public record Conclusion(Kind kind, int size, boolean minimal, double amount) {
  private static final String KIND = "Explanation";
  private static final String SIZE = "ExplanationSize";
  private static final String MINIMAL = "IsMinExplanation";
  private static final String AMOUNT = "ExplanationAmount";

  /** Each by its number in the protocol. */
  private static final List<Kind> KINDS =
      List.of(Kind.UNKNOWN, Kind.FOUND, Kind.FEASIBLE, Kind.IMPOSSIBLE);

  public enum Kind {
    /** The search ended before it could tell. */
    UNKNOWN,
    FOUND,
    FEASIBLE,
    /** No change of bounds makes the model feasible. */
    IMPOSSIBLE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Conclusion without(Kind kind) {
    return new Conclusion(kind, 0, false, Double.NaN);
  }

  /**
   * A run that was cancelled or killed has left no attributes, and so its conclusion is unknown.
   */
  public static Conclusion of(Summary summary) {
    Map<String, Double> attributes = summary.attributes();
    int number = attributes.getOrDefault(KIND, 0.0).intValue();
    return new Conclusion(
        number > 0 && number < KINDS.size() ? KINDS.get(number) : Kind.UNKNOWN,
        attributes.getOrDefault(SIZE, 0.0).intValue(),
        attributes.getOrDefault(MINIMAL, 0.0) != 0,
        attributes.getOrDefault(AMOUNT, Double.NaN));
  }

  public boolean isFound() {
    return kind == Kind.FOUND;
  }

  Map<String, Double> toAttributes() {
    return Map.of(
        KIND,
        (double) KINDS.indexOf(kind),
        SIZE,
        (double) size,
        MINIMAL,
        minimal ? 1.0 : 0.0,
        AMOUNT,
        amount);
  }
}
