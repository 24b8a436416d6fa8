package coptcluster.server.scheduling.root;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RequestShapeTest {
  private static RequestShape of(RequestKind kind) {
    return new RequestShape(Requirements.ANY.withKind(kind), Set.of());
  }

  /** Or each plan would look at every job of a sweep. */
  @Test
  void batchJobsShareTheShapeOfASession() {
    assertThat(of(new RequestKind.BatchJob("a", false, true)))
        .isEqualTo(of(RequestKind.SESSION))
        .isNotEqualTo(of(new RequestKind.InAllocation("a")));
  }
}
