package coptcluster.server.provision.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Checked;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.history.EndedJob;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.history.Work;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.metering.TokenTime;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.provision.node.HistoryOutbox;
import coptcluster.server.scheduling.Who;
import java.net.InetAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckInsTest {
  private static final Caller CLAIMED =
      new Caller(Wire.Role.ROLE_NODE, InetAddress.getLoopbackAddress(), "copt-a-b", "n1");

  private final List<EndedJob> kept = new ArrayList<>();
  private final TokenMeter nodeMeter = new TokenMeter(() -> 0);
  private final TokenMeter rootMeter = new TokenMeter(() -> 0);
  private final HistoryOutbox outbox = new HistoryOutbox(nodeMeter);
  private final CheckIns root =
      new CheckIns(
          () -> new ProvisionReport(1, List.of(), "", "", 0), kept::add, rootMeter, () -> 0);

  private static EndedJob entry(int number) {
    HistoryEntry entry =
        new HistoryEntry(
            "b-1-" + number,
            HistoryEntry.INTERACTIVE,
            new Who("127.0.0.1", "ann", "laptop"),
            "a fingerprint",
            "n1:5",
            "highs:1",
            Instant.ofEpochMilli(number),
            0.5,
            2,
            Double.NaN,
            "INTERRUPTED",
            "client",
            1,
            Checked.SOLUTION,
            new Work("diet", Work.SOLVE, number, Double.NaN));
    return new EndedJob(entry, number % 20 == 0 ? "\u4e2d".repeat(128_000) : "");
  }

  private void checkIn(Caller caller) {
    root.answer(caller, outbox.offer());
  }

  @Test
  void eachEntryArrivesOnceThoughAnswersAreLost() {
    List<EndedJob> entries = IntStream.range(0, 250).mapToObj(CheckInsTest::entry).toList();
    entries.forEach(outbox::add);
    List<TokenTime> times =
        IntStream.range(0, 250)
            .mapToObj(user -> new TokenTime(new Owner("u" + user, false, "f"), 0, 1 + user))
            .toList();
    times.forEach(nodeMeter::add);
    outbox.readMeter();

    while (!outbox.isEmpty()) {
      assertThat(outbox.offer().getSerializedSize())
          .as("room for Base64")
          .isLessThan(Protocol.MAX_FRAME_BYTES / 2);
      checkIn(CLAIMED.asProven());
      checkIn(CLAIMED.asProven());
      outbox.taken();
    }

    assertThat(kept).isEqualTo(entries);
    assertThat(rootMeter.take()).isEqualTo(times);
  }

  @Test
  void aChildWithNoKeyWritesNoHistory() {
    outbox.add(entry(1));

    assertThatThrownBy(() -> checkIn(CLAIMED)).hasMessageContaining("only a node that this one");
    assertThat(kept).isEmpty();
  }
}
