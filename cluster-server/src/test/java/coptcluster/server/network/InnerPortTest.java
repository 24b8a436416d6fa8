package coptcluster.server.network;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class InnerPortTest {
  private static final int ANSWERS = 5_000;
  private static final int MAX_UNREAD = 16;

  private final CompletableFuture<Integer> sentBeforePause = new CompletableFuture<>();

  /** Sends one answer in each turn of the event loop, as a result is sent from its file. */
  private final class Flood implements Conversation {
    private final Peer peer;
    private int sent;

    Flood(Peer peer) {
      this.peer = peer;
    }

    @Override
    public void onFrame(Wire.Frame frame) {
      onWritable();
    }

    @Override
    public void onWritable() {
      if (sent == ANSWERS || !peer.isWritable()) {
        sentBeforePause.complete(sent);
      } else {
        peer.send(Messages.frame(1).setQueued(Wire.Queued.newBuilder().setPlace(sent++)).build());
        peer.execute(this::onWritable);
      }
    }

    @Override
    public void onClosed(Disconnect how) {}
  }

  @Test
  void aSenderWaitsForAReaderThatIsBusy() throws Exception {
    try (InnerPort port = new InnerPort(Wire.Role.ROLE_HOME, Flood::new, Runnable::run);
        ServerLink link = port.connect()) {
      link.limitUnread(MAX_UNREAD);
      Exchange answers = link.ask(Messages.done(0).toBuilder());
      assertThat(sentBeforePause.get(60, SECONDS)).isLessThan(2 * MAX_UNREAD);
      for (int place = 0; place < ANSWERS; place++) {
        assertThat(answers.next().getQueued().getPlace()).isEqualTo(place);
      }
    }
  }
}
