package coptcluster.run;

import coptcluster.fake.CutLinkContract;
import coptcluster.fake.FakeClock;
import coptcluster.fake.FakeNode;
import java.util.Map;

class ClientCutLinkTest extends CutLinkContract {
  @Override
  protected Followed follow(FakeNode node, FakeClock clock) {
    // Some cuts meet the opening of the session, which only WaitTime tries again.
    try (FakeClient client = new FakeClient(clock, Map.of("WaitTime", "60"), node)) {
      JobResult result = client.solve();
      return new Followed(
          result.summary().status(),
          result.summary().figures().objective(),
          result.arrays(),
          client.log);
    }
  }
}
