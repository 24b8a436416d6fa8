package coptcluster.server.enumeration;

import coptcluster.model.Checked;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts how an engine's answers compare with the exact ones. */
final class Tally {
  /** A failed check's warning tells what the solver had said. */
  private static final Pattern OVERTURNED =
      Pattern.compile("\\S+ ended (\\w+)(?: with the objective ([-\\d.]+))?");

  final List<Long> wrong = new ArrayList<>();
  final List<Long> unanswered = new ArrayList<>();
  private final List<Long> wrongAtFirst = new ArrayList<>();
  private final List<Long> unansweredAtFirst = new ArrayList<>();
  private final Map<Checked, Integer> checked = new EnumMap<>(Checked.class);

  /** {@code minimum} is as {@link Enumeration#minimum} gives it. */
  void add(long seed, double direction, double minimum, Summary answer) {
    SolveStatus status = answer.status();
    double objective = answer.figures().objective();
    note(seed, status, direction * objective, minimum, wrong, unanswered);
    checked.merge(answer.checked(), 1, Integer::sum);
    for (String warning : answer.warnings()) {
      Matcher first = OVERTURNED.matcher(warning);
      if (first.lookingAt()) {
        status = SolveStatus.valueOf(first.group(1));
        objective = first.group(2) == null ? Double.NaN : Double.parseDouble(first.group(2));
      }
    }
    note(seed, status, direction * objective, minimum, wrongAtFirst, unansweredAtFirst);
  }

  private static void note(
      long seed,
      SolveStatus status,
      double value,
      double minimum,
      List<Long> wrong,
      List<Long> unanswered) {
    boolean isWrong =
        switch (status) {
          case OPTIMAL -> !(Math.abs(value - minimum) <= 1e-4 + 1e-6 * Math.abs(value));
          case INFEASIBLE -> minimum != Double.POSITIVE_INFINITY;
          case UNBOUNDED -> minimum != Double.NEGATIVE_INFINITY;
          case INF_OR_UNB -> Double.isFinite(minimum);
          default -> {
            unanswered.add(seed);
            yield false;
          }
        };
    if (isWrong) {
      wrong.add(seed);
    }
  }

  @Override
  public String toString() {
    return "before the checks %d wrong and %d with no verdict; after them %d wrong %s and %d with no verdict %s; %s"
        .formatted(
            wrongAtFirst.size(),
            unansweredAtFirst.size(),
            wrong.size(),
            wrong,
            unanswered.size(),
            unanswered,
            checked);
  }
}
