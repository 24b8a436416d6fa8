package coptcluster.server.engines;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.check.ParameterNames;
import org.junit.jupiter.api.Test;

class ParameterMeaningsTest {
  @Test
  void everyKnownNameHasAMeaningAndTheCommonOnesComeFirst() {
    assertThat(ParameterMeanings.names())
        .containsExactlyInAnyOrderElementsOf(ParameterNames.KNOWN)
        .startsWith("TimeLimit", "RelGap");
  }

  @Test
  void aMeaningIsTrueOfTheEngine() {
    assertThat(ParameterMeanings.of("Threads", "scip")).startsWith("No effect on SCIP");
    assertThat(ParameterMeanings.of("Threads", "copt")).startsWith("How many threads");
    assertThat(ParameterMeanings.of("CutLevel", "scip")).endsWith("2 normal, 3 much");
  }
}
