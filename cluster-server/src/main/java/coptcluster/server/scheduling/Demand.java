package coptcluster.server.scheduling;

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
      Iterable<Candidate> queue,
      Accounts accounts,
      Lenders lenders,
      int most) {
    List<Request> servable = new ArrayList<>();
    Map<String, Integer> tokensByUser = new HashMap<>();
    Amounts borrowed = Amounts.NONE;
    for (Iterator<Candidate> all = queue.iterator(); all.hasNext() && servable.size() < most; ) {
      Candidate candidate = all.next();
      Requirements requirements = candidate.request.requirements();
      int tokens = tokensByUser.getOrDefault(candidate.user(), 0) + requirements.tokens();
      if (Obstacle.of(requirements.part(1), inventory, Set.of(), Amounts.NONE, null)
              == Obstacle.NONE
          && lenders.obstacle(inventory.borrowed(requirements), borrowed) == Obstacle.NONE
          && tokens <= accounts.hostLimits(candidate.user())) {
        servable.add(candidate.request);
        tokensByUser.put(candidate.user(), tokens);
        borrowed = borrowed.plus(new Amounts(0, 0, 0, inventory.borrowed(requirements)));
      }
    }
    return servable;
  }
}
