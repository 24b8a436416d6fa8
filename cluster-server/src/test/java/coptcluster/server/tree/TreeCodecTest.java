package coptcluster.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Bookings;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.TreeMessage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TreeCodecTest {
  private static final Instant START = Instant.parse("2027-01-04T12:00:00Z");
  private static final Reservation NIGHT =
      Bookings.repeat(
          Bookings.of("night", 4, START, 60, "Ann", "bob"),
          Reservation.Repeat.WEEKLY,
          "Europe/Berlin");
  private static final ReservationBook BOOK =
      new ReservationBook(
          List.of(new ReservationBook.Entry(-1, 5, NIGHT.needingKeysOf(Set.of("ann")))),
          List.of(new ReservationBook.Deletion(Long.MIN_VALUE, 7)));

  @Test
  void whatARootSaysOfReservationsAndSpareTokensArrivesWhole() {
    for (TreeMessage.ToNode body :
        List.of(
            new TreeMessage.Acknowledged("m", "highs", BOOK.digest(), -3, BOOK),
            new TreeMessage.Displace(9, "night"),
            new TreeMessage.Enqueued("m", "r", 1, 2, "why", true))) {
      TreeMessage.Down sent = new TreeMessage.Down(List.of("n-1"), body);
      assertThat(TreeCodec.down(TreeCodec.toFrame(sent).getRouted())).contains(sent);
    }
  }

  @Test
  void soDoesWhatANodeSays() {
    NodeStatus status = Statuses.of("n-1", 0, 2);
    TreeWire.Routed report =
        TreeCodec.toFrame(new TreeMessage.Up(List.of(), new TreeMessage.Report(status, BOOK)))
            .getRouted();
    TreeMessage.Report heard = (TreeMessage.Report) TreeCodec.up(report).orElseThrow().body();
    assertThat(heard.book()).isEqualTo(BOOK);
    assertThat(heard.status().bookDigest()).isEqualTo(status.bookDigest());

    Amounts cost = new Amounts(1, 2, 3, Map.of("gpu", 1));
    Holdings holdings =
        new Holdings(
            Map.of(),
            Map.of(),
            List.of(),
            status.holdings().debts(),
            List.of(),
            List.of(
                new Occupant(1, "ann", true, cost, 4, 5, false, true, false),
                new Occupant(2, "bob", false, cost, 0, 0, true, false, true)));
    assertThat(HoldingsCodec.fromWire(HoldingsCodec.toWire(holdings))).isEqualTo(holdings);
  }
}
