package coptcluster.link;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.protocol.Messages;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ExchangeTest {
  private final Exchange exchange = new Exchange(() -> {});

  private FutureTask<Boolean> heldBackReader() {
    exchange.deliver(Messages.done(1));
    FutureTask<Boolean> room =
        new FutureTask<>(
            () -> {
              exchange.awaitRoom();
              return true;
            });
    Thread reader = new Thread(room);
    reader.start();
    while (reader.isAlive() && reader.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    assertThat(room.isDone()).isFalse();
    return room;
  }

  @Test
  void aLinkReadsOnOnlyWhenAnAnswerIsTakenOrNoneIsWanted() throws Exception {
    exchange.limitUnread(1);
    FutureTask<Boolean> room = heldBackReader();
    exchange.next();
    assertThat(room.get()).isTrue();
    room = heldBackReader();
    exchange.close();
    assertThat(room.get()).isTrue();
  }
}
