package coptcluster.server.scheduling;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A node's account of what its tokens are taken for. The root's policies rest on these alone, so
 * that a new root knows as much as the last.
 *
 * @param tokensByUser an allocation's tokens count for the user who holds it
 * @param shares this node's part of each allocation, by the allocation's name
 * @param endings the soonest of those that are known, in order
 * @param loans what it has lent of its own cluster resources, and written down
 * @param occupants all of them if the tree has reservations, and else the spare ones
 */
public record Holdings(
    Map<String, Integer> tokensByUser,
    Map<String, Share> shares,
    List<Ending> endings,
    Debts debts,
    List<Loan> loans,
    List<Occupant> occupants) {
  public static final int MAX_ENDINGS = 256;

  public Holdings {
    tokensByUser = Map.copyOf(tokensByUser);
    shares = Map.copyOf(shares);
    endings = List.copyOf(endings);
    loans = List.copyOf(loans);
    occupants = List.copyOf(occupants);
  }

  /**
   * Tokens that are held for an allocation, with the threads and memory that it asked for each.
   *
   * @param taken how many of them its sessions have
   * @param engine what its nodes were chosen for, and so the default of its sessions
   */
  public record Share(int tokens, int taken, int threads, long memoryMegabytes, String engine) {
    public Share take(int more) {
      return new Share(tokens, taken + more, threads, memoryMegabytes, engine);
    }
  }

  /** What is expected back, so long after the status was written; at once, if that is 0. */
  public record Ending(long inMillis, Amounts cost) {}

  /**
   * All that a node has of cluster resources. It stays true however late it arrives: a token up to
   * {@code lastNumber} that is not listed is over for good.
   *
   * @param asked for tickets, which no client gets before the lender has agreed
   * @param held by sessions
   */
  public record Debts(String borrower, long lastNumber, List<Loan> asked, List<Loan> held) {
    public Debts {
      asked = List.copyOf(asked);
      held = List.copyOf(held);
    }

    public boolean isEmpty() {
      return asked.isEmpty() && held.isEmpty();
    }

    public Set<Loan> all() {
      Set<Loan> all = new HashSet<>(held);
      all.addAll(asked);
      return all;
    }
  }
}
