package coptcluster.server.scheduling;

import java.util.Set;

/**
 * A node as it describes itself.
 *
 * @param id new with each start of the daemon
 * @param version grows with each status, so that a late one is known for what it is
 * @param used what leases and open tickets take
 * @param yieldable sessions that have been idle long enough to give their tokens up
 * @param filterRevision changes when the node may admit a client that it refused before
 * @param reportMillis how often the node reports, which tells when it has fallen silent
 * @param bookDigest of its {@link ReservationBook}; 0 if it, or a node above it, is too old for one
 */
public record NodeStatus(
    String id,
    String address,
    long version,
    Inventory inventory,
    Set<Pause> pauses,
    Amounts used,
    Holdings holdings,
    int yieldable,
    long filterRevision,
    long reportMillis,
    LoadSample sample,
    TimeLeft timeLeft,
    long bookDigest) {
  public NodeStatus {
    pauses = Set.copyOf(pauses);
  }

  /** The part of the id that stays the same from one start to the next. */
  String name() {
    return id.split("-", 2)[0];
  }

  /** Whether it knows of reservations and of spare tokens. */
  public boolean canDisplace() {
    return bookDigest != 0;
  }

  /** None if {@code settoken} has left the node with fewer than are in use. */
  public int freeTokens() {
    return Math.max(0, inventory.tokens() - used.tokens());
  }

  /** Whether exactly the same requests would fit. */
  public boolean hasSameRoomAs(NodeStatus other) {
    return used.equals(other.used)
        && inventory.equals(other.inventory)
        && pauses.equals(other.pauses)
        && holdings.shares().equals(other.holdings.shares())
        && holdings.debts().equals(other.holdings.debts())
        && holdings.loans().equals(other.holdings.loans());
  }
}
