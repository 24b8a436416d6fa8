package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AbandonmentOutboxTest {
  private static final InetAddress ANN = NetUtil.createInetAddressFromIpAddressString("127.0.0.1");
  private static final InetAddress BOB = NetUtil.createInetAddressFromIpAddressString("127.0.0.2");

  private final AbandonmentOutbox outbox = new AbandonmentOutbox(Duration.ofSeconds(60));

  private static Abandonment left(String sessionId) {
    return new Abandonment(sessionId, ByteString.EMPTY);
  }

  @Test
  void eachIsSentAtOnceAndThenAtIntervalsUntilItsNodeAnswers() {
    outbox.add(left("one-1-1"), ANN, 0);
    assertThat(outbox.takeDue(0)).hasSize(1);
    outbox.add(left("one-1-1"), ANN, 1);
    assertThat(outbox.takeDue(AbandonmentOutbox.RETRY_MILLIS - 1)).isEmpty();
    assertThat(outbox.takeDue(AbandonmentOutbox.RETRY_MILLIS)).hasSize(1);

    outbox.add(left("onerous-1-1"), ANN, 2_001);
    assertThat(outbox.takeDue(2_001)).hasSize(2);
    outbox.settle(each -> each.isOfNode("one"));

    assertThat(outbox.takeDue(10_000)).containsExactly(left("onerous-1-1"));
  }

  @Test
  void theLastTryIsAtOrphanLimit() {
    outbox.add(left("one-1-1"), ANN, 0);

    assertThat(outbox.takeDue(58_000)).hasSize(1);
    assertThat(outbox.takeDue(60_000)).hasSize(1);
    assertThat(outbox.takeDue(70_000)).isEmpty();
  }

  @Test
  void aClientThatSendsTooManyLosesItsOwnOldest() {
    outbox.add(left("ann-1-1"), ANN, 0);
    for (int number = 1; number <= AbandonmentOutbox.MAX_PENDING; number++) {
      outbox.add(left("bob-1-" + number), BOB, 0);
    }

    assertThat(outbox.takeDue(0))
        .hasSize(AbandonmentOutbox.MAX_PENDING)
        .startsWith(left("ann-1-1"), left("bob-1-2"));
  }
}
