package coptcluster.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SimulatedCluster;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StatusCodecTest {
  private static Request request(Requirements requirements) {
    return new Request("n-1-7", SimulatedCluster.SOMEONE, 0, requirements, Set.of());
  }

  private static void assertWireForm(Request request, String id, String allocation, int allocate) {
    TreeWire.RequestMessage sent = StatusCodec.toWire(request);

    assertThat(request.id()).isEqualTo(id);
    assertThat(sent.getAllocation()).isEqualTo(allocation);
    assertThat(sent.getAllocate()).isEqualTo(allocate);
    assertThat(StatusCodec.fromWire(id, sent)).isEqualTo(request);
  }

  @Test
  void eachKindOfRequestKeepsItsReleasedForm() {
    assertWireForm(request(Requirements.ANY), "n-1-7", "", 0);
    for (boolean spare : new boolean[] {false, true}) {
      RequestKind.BatchJob job = new RequestKind.BatchJob("n-1-b5", spare, !spare);
      assertWireForm(request(Requirements.ANY).forBatchJob(job), "n-1-7/n-1-b5", "", 0);
    }
    assertWireForm(request(Requirements.ANY.forAllocation("a", 3)), "n-1-7", "a", 3);
    assertWireForm(request(Requirements.ANY.inAllocation("a")), "n-1-7", "a", 0);
  }
}
