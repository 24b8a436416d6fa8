package coptcluster.engine.highs;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.check.ParameterNames;
import org.junit.jupiter.api.Test;

class HighsParameterTest {
  /** Lists of parameters are made by asking an engine about the known names. */
  @Test
  void everyParameterHasAKnownName() {
    assertThat(HighsParameter.values())
        .extracting(parameter -> parameter.info().name())
        .isSubsetOf(ParameterNames.KNOWN);
  }
}
