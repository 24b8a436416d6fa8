package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.QueuePolicy;
import coptcluster.server.scheduling.Request;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What reservations leave to a node that grants a token without its root. It cannot see the other
 * nodes, so it keeps each reservation as if it were the only one.
 */
public final class OwnTokens {
  private final NodeTable nodes = new NodeTable();
  private final NodeView node;
  private final Coverage coverage;
  private final long now;

  public OwnTokens(BookCopy book, NodeStatus status, long now) {
    this.now = now;
    node = nodes.add(status, List.of(), "", now);
    coverage = new Coverage(book, nodes);
    coverage.advance(now);
  }

  /** Why the request may not have a token; empty if it may. */
  public Optional<String> forbid(Request request) {
    return coverage.holdsBack(request, Map.of(node, 1)).map(InForce.Booking::reason);
  }

  /**
   * The same, once the occupants with these numbers have left.
   *
   * @param met whether the root has said that nothing is lacking, which stays so if the exchange
   *     takes nothing more
   */
  public Optional<String> forbidInPlaceOf(List<Long> numbers, Request request, boolean met) {
    List<Integer> before = coverage.lacks();
    try (Supposition supposed = new Supposition(nodes, new Accounts(QueuePolicy.DEFAULTS), now)) {
      Seat.on(nodes.all()).stream()
          .filter(seat -> numbers.contains(seat.occupant().number()))
          .forEach(supposed::leaves);
      Optional<String> reason = forbid(request);
      supposed.starts(request, Map.of(node, 1));
      List<Integer> after = coverage.lacks();
      boolean takesMore =
          IntStream.range(0, after.size()).anyMatch(time -> after.get(time) > before.get(time));
      return met && !takesMore ? Optional.empty() : reason;
    }
  }
}
