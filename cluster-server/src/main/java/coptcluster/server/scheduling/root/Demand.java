package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The waiting requests that more nodes of one kind would let start. */
final class Demand {
  private Demand() {}

  /**
   * Puts a request in front for each token that new nodes would have to keep free, since outsiders
   * get only the room beyond. A reservation by itself brings no node; its users' requests do.
   */
  static List<Request> withReserved(
      List<Request> servable, Inventory inventory, Coverage coverage, int most) {
    Map<Boolean, List<Request>> byMembership =
        servable.stream()
            .collect(
                Collectors.partitioningBy(
                    request ->
                        coverage.inForce().bookings().stream()
                            .anyMatch(each -> each.isFor(request.who()))));
    List<Request> outsiders = byMembership.getOrDefault(false, List.of());
    if (coverage.isEmpty() || outsiders.isEmpty()) {
      return servable;
    }
    int kept =
        coverage.keptOnPassingNodes(inventory)
            - byMembership.getOrDefault(true, List.of()).stream()
                .mapToInt(request -> request.requirements().tokens())
                .sum();
    Request token = new Request("", outsiders.get(0).who(), 0, Requirements.ANY, Set.of());
    return Stream.concat(
            Collections.nCopies(Math.max(0, Math.min(kept, most)), token).stream(),
            servable.stream())
        .toList();
  }

  /** Leaves out those that a user's limit or a cluster resource would hold back all the same. */
  static List<Request> on(
      Inventory inventory,
      Iterable<PendingRequest> queue,
      Accounts accounts,
      Lenders lenders,
      int most) {
    List<Request> servable = new ArrayList<>();
    Map<String, Integer> tokensByUser = new HashMap<>();
    Amounts borrowed = Amounts.NONE;
    for (Iterator<PendingRequest> all = queue.iterator();
        all.hasNext() && servable.size() < most; ) {
      PendingRequest pending = all.next();
      Requirements requirements = pending.request.requirements();
      int tokens = tokensByUser.getOrDefault(pending.user(), 0) + requirements.tokens();
      if (Obstacle.of(requirements.part(1), inventory, Set.of(), Amounts.NONE, null)
              == Obstacle.NONE
          && lenders.obstacle(inventory.borrowed(requirements), borrowed) == Obstacle.NONE
          && tokens <= accounts.tokensAllowed(pending.user())) {
        servable.add(pending.request);
        tokensByUser.put(pending.user(), tokens);
        borrowed = borrowed.plus(new Amounts(0, 0, 0, inventory.borrowed(requirements)));
      }
    }
    return servable;
  }
}
