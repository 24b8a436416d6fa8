package coptcluster.engine.verdict;

import coptcluster.model.Checked;
import java.util.Optional;

/**
 * What arithmetic says of an answer.
 *
 * @param fault why the answer cannot stand, in words that follow "but"; empty if it can
 */
record Finding(Checked checked, Optional<String> fault) {
  static Finding of(Checked checked) {
    return new Finding(checked, Optional.empty());
  }

  static Finding fault(String why) {
    return new Finding(Checked.NOTHING, Optional.of(why));
  }

  /** Whether no search could add to it. */
  boolean isFinal() {
    return fault.isPresent() || checked == Checked.CERTIFICATE;
  }
}
