package coptcluster.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.fake.RecoveryCases;
import coptcluster.fake.RecoveryCases.Case;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionPolicyTest {
  private static final int FRAMES = 800;

  /**
   * A sender on a fake clock. Like Linux, its system wakes it when a third of the buffer is free.
   */
  private static final class Sender {
    static final long BUFFER_BYTES = 2 << 20;
    static final long COMPRESS_NANOS = 15L * Protocol.CHUNK_BYTES;

    final CompressionPolicy policy = new CompressionPolicy();
    long now;
    long drainedAt;
    int tries;

    /** Returns the time until all has arrived, as a share of what plain frames would take. */
    double send(int megabits, double shrinksTo) {
      double nanosPerByte = 8_000.0 / megabits;
      long began = Math.max(now, drainedAt);
      tries = 0;
      for (int frame = 0; frame < FRAMES; frame++) {
        long bytes = Protocol.CHUNK_BYTES;
        if (policy.triesNext()) {
          tries++;
          now += COMPRESS_NANOS;
          policy.tried(COMPRESS_NANOS, shrinksTo < 1);
          bytes = (long) (bytes * shrinksTo);
        }
        drainedAt = Math.max(drainedAt, now) + (long) (bytes * nanosPerByte);
        double bufferNanos = BUFFER_BYTES * nanosPerByte;
        long waited =
            drainedAt - now > bufferNanos ? drainedAt - now - (long) (bufferNanos * 2 / 3) : 0;
        now += waited;
        policy.sent(bytes, waited);
      }
      return (drainedAt - began) / (nanosPerByte * FRAMES * Protocol.CHUNK_BYTES);
    }
  }

  static List<Case> cases() throws IOException {
    return RecoveryCases.table("compression-cases.txt", "policy");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void answersAsEveryClientMust(Case given) {
    CompressionPolicy policy = new CompressionPolicy();
    List<String> answers = new ArrayList<>();
    for (String step : given.words("steps")) {
      String[] parts = step.split(":", -1);
      switch (parts[0]) {
        case "ask" -> answers.add(policy.triesNext() ? "yes" : "no");
        case "sent" -> policy.sent(1_000 * Long.parseLong(parts[1]), nanos(parts[2]));
        default -> policy.tried(nanos(parts[1]), parts[0].equals("shrank"));
      }
    }
    assertThat(answers).isEqualTo(given.words("answers"));
  }

  private static long nanos(String millis) {
    return MILLISECONDS.toNanos(Long.parseLong(millis));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 50})
  void aSlowLinkGainsNearlyAllThatTheDataAllows(int megabits) {
    assertThat(new Sender().send(megabits, 0.25)).isLessThan(0.3);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 200, 300, 400})
  void aMiddlingLinkGainsSome(int megabits) {
    assertThat(new Sender().send(megabits, 0.25)).isLessThan(0.95);
  }

  @ParameterizedTest
  @ValueSource(ints = {600, 1_000, 10_000})
  void aFastLinkCompressesNothing(int megabits) {
    Sender sender = new Sender();
    sender.send(megabits, 0.25);
    assertThat(sender.tries).isZero();
  }

  @Test
  void dataThatDoesNotShrinkIsSeldomTriedAndIsNoSlower() {
    Sender sender = new Sender();
    assertThat(sender.send(50, 1)).isLessThan(1.001);
    assertThat(sender.tries).isLessThan(FRAMES / 8);
  }

  @Test
  void itFollowsALinkThatChanges() {
    Sender sender = new Sender();
    sender.send(50, 0.25);
    sender.send(10_000, 0.25);
    sender.send(10_000, 0.25);
    assertThat(sender.tries).isZero();
    assertThat(sender.send(50, 0.25)).isLessThan(0.32);
  }
}
