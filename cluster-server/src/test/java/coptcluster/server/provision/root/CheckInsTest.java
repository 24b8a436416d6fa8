package coptcluster.server.provision.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Checked;
import coptcluster.protocol.Wire;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.history.Work;
import coptcluster.server.network.Caller;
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

  private final List<HistoryEntry> kept = new ArrayList<>();
  private final HistoryOutbox outbox = new HistoryOutbox();
  private final CheckIns root =
      new CheckIns(() -> new ProvisionReport(1, List.of(), "", "", 0), kept::add, () -> 0);

  private static HistoryEntry entry(int number) {
    return new HistoryEntry(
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
        new Work("", Work.SOLVE, Double.NaN, Double.NaN));
  }

  private void checkIn(Caller caller) {
    root.answer(caller, outbox.offer());
  }

  @Test
  void eachEntryArrivesOnceThoughAnswersAreLost() {
    List<HistoryEntry> entries = IntStream.range(0, 250).mapToObj(CheckInsTest::entry).toList();
    entries.forEach(outbox::add);

    while (!outbox.isEmpty()) {
      checkIn(CLAIMED.asProven());
      checkIn(CLAIMED.asProven());
      outbox.taken();
    }

    assertThat(kept).isEqualTo(entries);
  }

  @Test
  void aChildWithNoKeyWritesNoHistory() {
    outbox.add(entry(1));

    assertThatThrownBy(() -> checkIn(CLAIMED)).hasMessageContaining("only a node that this one");
    assertThat(kept).isEmpty();
  }
}
