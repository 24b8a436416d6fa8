package coptcluster.server.provision.node;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.provision.node.LeavePolicy.Situation;
import coptcluster.server.provision.node.LeavePolicy.Verdict;
import coptcluster.server.scheduling.TimeLeft;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeavePolicyTest {
  @Test
  void theTimeForSolvingEndsWhenTheNodeStopsItsSolves() {
    LeavePolicy policy = new LeavePolicy(Duration.ofMinutes(5), Duration.ofHours(1));
    assertThat(policy.timeLeft(600_000)).isEqualTo(new TimeLeft(540_000, 3_540_000));
    assertThat(policy.timeLeft(1_000).millis()).isZero();
  }

  /** All times are in seconds. */
  @ParameterizedTest
  @CsvSource({
    // WallTime, IdleSeconds, time left, busy, idle for, root away for
    "3600, 300, 3000, false, 299,   0, SERVE",
    "3600, 300, 3000, false, 300,   0, LEAVE_IDLE",
    "3600, 300,  361, true,    0,   0, SERVE",
    "3600, 300,  360, true,    0,   0, DRAIN_FOR_WALL_TIME",
    "3600, 300,  360, false,   0,   0, LEAVE_AT_WALL_TIME",
    "3600, 300,   60, true,    0,   0, LEAVE_AT_WALL_TIME",
    "  60, 300,   31, true,    0,   0, SERVE",
    "  60, 300,   21, true,    0,   0, DRAIN_FOR_WALL_TIME",
    "  60, 300,   20, true,    0,   0, LEAVE_AT_WALL_TIME",
    "3600, 300, 3000, false,   0, 299, SERVE",
    "3600, 300, 3000, false,   0, 300, LEAVE_WITHOUT_ROOT",
    "3600, 300, 3000, true,    0, 300, DRAIN_FOR_ROOT",
    "3600,   1, 3000, false,   0,  29, SERVE",
  })
  void decides(
      int wall, int idleLimit, long left, boolean busy, long idle, long away, Verdict expected) {
    LeavePolicy policy = new LeavePolicy(Duration.ofSeconds(idleLimit), Duration.ofSeconds(wall));

    assertThat(policy.verdict(new Situation(1000 * left, busy, 1000 * idle, 1000 * away, true)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"3000, 299, SERVE", "3000, 300, LEAVE_UNJOINED", "360, 10, LEAVE_UNJOINED"})
  void aNodeThatNeverJoinedFailsWhateverMakesItLeave(long left, long away, Verdict expected) {
    LeavePolicy policy = new LeavePolicy(Duration.ofMinutes(5), Duration.ofHours(1));

    assertThat(policy.verdict(new Situation(1000 * left, false, 0, 1000 * away, false)))
        .isEqualTo(expected);
  }
}
