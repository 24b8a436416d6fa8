package coptcluster.model;

import java.util.Arrays;
import java.util.Optional;

/** What the server has done to back a result, apart from taking the solver's word. */
public enum Checked {
  /** There was nothing to check, or no check could be completed. */
  NOTHING(""),
  /** The solution is feasible, and no more is known. */
  SOLUTION("solution"),
  /** An independent search ran to its end, and found nothing that contradicts the status. */
  SECOND_SEARCH("second search"),
  /** Duals or a ray prove the status, by the server's own arithmetic. */
  CERTIFICATE("certificate");

  private final String label;

  Checked(String label) {
    this.label = label;
  }

  /** What results, logs and JSON call it. JSON has null for {@link #NOTHING}. */
  public Optional<String> label() {
    return label.isEmpty() ? Optional.empty() : Optional.of(label);
  }

  /** The check with this label; one from a later release claims nothing. */
  public static Checked of(String label) {
    return Arrays.stream(values())
        .filter(each -> each.label.equals(label))
        .findFirst()
        .orElse(NOTHING);
  }
}
