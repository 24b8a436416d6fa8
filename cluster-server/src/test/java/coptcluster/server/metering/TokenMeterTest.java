package coptcluster.server.metering;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.network.Owner;
import coptcluster.server.scheduling.Requirements;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TokenMeterTest {
  private static final Owner ANN = new Owner("ann", false, "hers");
  private static final Owner BOB = new Owner("bob", true, "");
  private static final long MIDNIGHT = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
  private static final long QUARTER = TokenTime.QUARTER_MILLIS;

  private long now = MIDNIGHT;
  private final TokenMeter meter = new TokenMeter(() -> now);

  @Test
  void aHoldOverMidnightIsSplit() {
    now -= 60_000;
    TokenMeter.Hold hold = meter.hold(ANN, Requirements.ANY);
    now = MIDNIGHT + QUARTER + 5;
    hold.close();

    assertThat(meter.take())
        .containsExactly(
            new TokenTime(ANN, MIDNIGHT - QUARTER, 60_000),
            new TokenTime(ANN, MIDNIGHT, QUARTER),
            new TokenTime(ANN, MIDNIGHT + QUARTER, 5));
  }

  @Test
  void anOpenHoldCountsUpToNowAndNoTimeCountsTwice() {
    TokenMeter.Hold hold = meter.hold(ANN, Requirements.ANY);
    now += 7;
    assertThat(meter.take()).containsExactly(new TokenTime(ANN, MIDNIGHT, 7));
    now += 2;
    hold.close();
    now += 100;
    hold.close();

    assertThat(meter.take()).containsExactly(new TokenTime(ANN, MIDNIGHT, 2));
    assertThat(meter.take()).isEmpty();
  }

  @Test
  void aSessionCountsOnlyOnceItHasOutlastedItsAllocation() {
    TokenMeter.Hold allocation = meter.hold(ANN, Requirements.ANY.forAllocation("a", 3));
    TokenMeter.Hold brief = meter.hold(BOB, Requirements.ANY.inAllocation("a"));
    meter.hold(BOB, Requirements.ANY.inAllocation("a"));
    now += 4;
    brief.close();
    now += 6;
    allocation.close();
    now += 5;

    assertThat(meter.take())
        .containsExactly(new TokenTime(ANN, MIDNIGHT, 30), new TokenTime(BOB, MIDNIGHT, 5));
  }

  @Test
  void aClockThatIsSetBackTakesNothingAway() {
    meter.hold(ANN, Requirements.ANY);
    now -= 1_000;

    assertThat(meter.take()).isEmpty();
  }
}
