package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The waiting requests that more nodes of one kind would let start. */
final class Demand {
  private Demand() {}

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
