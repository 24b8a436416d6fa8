package coptcluster.server.scheduling.node;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.SimulatedCluster;
import coptcluster.server.scheduling.Stock;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LoanBookTest {
  @Test
  void anOwnerLendsUpToItsLimitAndTheRestWait() {
    Inventory owner =
        SimulatedCluster.inventory(1, 1)
            .withResources(Map.of("seat", new Stock(9_999, false, true)));
    List<Loan> asked =
        LongStream.rangeClosed(1, 4_097).mapToObj(at -> new Loan("node", at, "seat", 1)).toList();
    LoanBook book = new LoanBook();

    book.settle(new Holdings.Debts("node", 4_097, asked, List.of()), owner, 0);

    assertThat(book.all()).isEqualTo(asked.subList(0, 4_096));
  }
}
