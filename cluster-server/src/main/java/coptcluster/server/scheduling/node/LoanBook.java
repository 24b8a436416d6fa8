package coptcluster.server.scheduling.node;

import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Stock;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What this node has lent of the cluster resources that it declares. Nothing else lends them. A
 * loan is confirmed only once it is on disk, and ends only on the borrower's own word, or when the
 * borrower has not been heard of for very long.
 */
final class LoanBook {
  private final Set<Loan> loans = new LinkedHashSet<>();
  private final Map<String, Long> heardMillis = new HashMap<>();
  private List<Loan> saved = List.of();
  private long reclaimMillis = Long.MAX_VALUE;

  void open(List<Loan> earlier, long reclaimAfterMillis, long now) {
    reclaimMillis = reclaimAfterMillis;
    saved = List.copyOf(earlier);
    loans.addAll(earlier);
    earlier.forEach(loan -> heardMillis.put(loan.borrower(), now));
  }

  /** Whether the book has changed. */
  boolean settle(Holdings.Debts debts, Inventory inventory, long now) {
    heardMillis.put(debts.borrower(), now);
    Set<Loan> open = debts.all();
    boolean changed =
        loans.removeIf(
            loan ->
                loan.borrower().equals(debts.borrower())
                    && loan.number() <= debts.lastNumber()
                    && !open.contains(loan));
    // What a session has is out whether it fits or not, as after a loan was given up too early.
    for (Loan loan : debts.held()) {
      changed |= inventory.lent(loan.resource()) != null && loans.add(loan);
    }
    for (Loan loan : debts.asked()) {
      changed |= !loans.contains(loan) && fits(loan, inventory) && loans.add(loan);
    }
    return changed;
  }

  private boolean fits(Loan asked, Inventory inventory) {
    Stock stock = inventory.lent(asked.resource());
    long out =
        loans.stream()
            .filter(loan -> loan.resource().equals(asked.resource()))
            .mapToLong(Loan::count)
            .sum();
    return stock != null
        && out + asked.count() <= stock.count()
        && loans.size() < Loan.MAX_PER_LENDER;
  }

  /** Gives up the loans of nodes that stay away. Whether there were any. */
  boolean reclaim(long now) {
    return heardMillis.values().removeIf(heard -> now - heard >= reclaimMillis)
        && loans.removeIf(loan -> !heardMillis.containsKey(loan.borrower()));
  }

  List<Loan> reclaimFrom(String borrower) {
    List<Loan> ended = loans.stream().filter(loan -> loan.borrower().equals(borrower)).toList();
    ended.forEach(loans::remove);
    return ended;
  }

  List<Loan> all() {
    return List.copyOf(loans);
  }

  void markSaved(List<Loan> written) {
    saved = written;
  }

  List<Loan> confirmed() {
    return saved.stream().filter(loans::contains).toList();
  }
}
