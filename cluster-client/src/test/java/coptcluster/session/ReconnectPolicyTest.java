package coptcluster.session;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.fake.RecoveryCases;
import coptcluster.fake.RecoveryCases.Case;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReconnectPolicyTest {
  static List<Case> reconnect() throws IOException {
    return RecoveryCases.table("reconnect");
  }

  @ParameterizedTest
  @MethodSource
  void reconnect(Case row) {
    ReconnectPolicy policy =
        new ReconnectPolicy(
            row.yes("move"),
            Duration.ofSeconds(row.count("ReconnectTime")),
            Duration.ofSeconds(row.count("WaitTime")));
    ReconnectPolicy.Node node = row.constant("node", ReconnectPolicy.Node.class);
    long millis = 1_000L * row.count("seconds");

    assertThat(policy.asksOthers(node, millis)).isEqualTo(row.yes("ask others"));
    assertThat(millis >= policy.patienceMillis(node)).isEqualTo(row.yes("give up"));
  }
}
