package coptcluster.engine.scip;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.ParameterInfo;
import coptcluster.model.check.ParameterNames;
import org.junit.jupiter.api.Test;

class ScipOptionsTest {
  /** Lists of parameters are made by asking an engine about the known names. */
  @Test
  void everyParameterHasAKnownName() {
    assertThat(ScipOptions.ALL).extracting(ParameterInfo::name).isSubsetOf(ParameterNames.KNOWN);
  }
}
