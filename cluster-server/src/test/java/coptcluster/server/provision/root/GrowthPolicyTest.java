package coptcluster.server.provision.root;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.provision.root.GrowthPolicy.Counts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GrowthPolicyTest {
  private final GrowthPolicy policy = new GrowthPolicy(100, Duration.ofSeconds(60));

  @Test
  void submitsWhatIsWantedBeyondWhatIsComingWithinBothLimits() {
    assertThat(policy.toSubmit(new Counts(5, 2, 10), 0)).isEqualTo(3);
    assertThat(policy.toSubmit(new Counts(1, 2, 10), 0)).isZero();
    assertThat(policy.toSubmit(new Counts(50, 0, 98), 0)).isEqualTo(2);
    assertThat(policy.toSubmit(new Counts(50, 0, 101), 0)).isZero();
    assertThat(policy.toSubmit(new Counts(50, 0, 0), 0)).isEqualTo(20);
  }

  @Test
  void pausesDoubleUpToTenMinutesAndOneRoundCountsOnce() {
    List<Long> seconds = new ArrayList<>();
    for (long now = 0; seconds.size() < 70; now += policy.pauseMillis(now)) {
      policy.failed(now);
      policy.failed(now);
      seconds.add(policy.pauseMillis(now) / 1000);
    }

    assertThat(seconds).startsWith(10L, 20L, 40L, 80L, 160L, 320L, 600L).endsWith(600L);
  }

  @Test
  void afterAFailureOneJobTriesUntilANodeJoins() {
    policy.failed(0);
    assertThat(policy.toSubmit(new Counts(5, 0, 0), 9_999)).isZero();
    assertThat(policy.toSubmit(new Counts(5, 0, 0), 10_000)).isEqualTo(1);
    assertThat(policy.toSubmit(new Counts(5, 1, 1), 10_000)).isZero();

    policy.joined();

    assertThat(policy.toSubmit(new Counts(5, 0, 1), 10_000)).isEqualTo(5);
  }

  @Test
  void onlyASurplusThatLastsIsWithdrawn() {
    assertThat(policy.toWithdraw(new Counts(0, 2, 2), 0)).isZero();
    assertThat(policy.toWithdraw(new Counts(2, 2, 2), 50_000)).isZero();
    assertThat(policy.toWithdraw(new Counts(0, 2, 2), 60_000)).isZero();
    assertThat(policy.toWithdraw(new Counts(0, 2, 2), 120_000)).isEqualTo(2);
    assertThat(policy.toWithdraw(new Counts(9, 9, 104), 121_000)).as("over MaxNodes").isEqualTo(4);
  }
}
