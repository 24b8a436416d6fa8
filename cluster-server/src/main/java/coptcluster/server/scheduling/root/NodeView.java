package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the root knows of one node. */
final class NodeView {
  /** A time that nothing tells. */
  static final long UNKNOWN = Long.MAX_VALUE;

  final String id;
  final String membership;
  List<String> route;
  NodeStatus status;
  long heardMillis;

  /** When the status arrived, which its endings count from. */
  long statusMillis;

  /** What offers take that the node has not answered yet, and from which allocations. */
  Amounts promised = Amounts.NONE;

  private final Map<String, Integer> promisedOfShares = new HashMap<>();

  /** Who those offers are for, by the offers' numbers. */
  final Map<Long, Occupant> coming = new HashMap<>();

  /** The numbers of the occupants that a {@link Supposition} takes for gone. */
  final Set<Long> gone = new HashSet<>();

  /** When occupants were asked to leave, by their numbers. */
  final Map<Long, Long> askedToLeave = new HashMap<>();

  /** When it came, or last reported the same book as the root has. */
  long agreedMillis;

  /** A later start of it has reported since, so its tokens are most likely that one's now. */
  boolean superseded;

  /** Grows whenever its status or its offers change. */
  long revision;

  /** Placements that the node's last load sample cannot have seen, and their threads. */
  int placedSinceSample;

  int threadsSinceSample;

  /** Idle sessions that it was asked to end since its last status. */
  int yieldsAsked;

  /** The number of the last offer that went to this node. */
  long lastTurn;

  /** Whether lenders last heard that it has debts. */
  boolean owed;

  NodeView(NodeStatus status, List<String> route, String membership, long now) {
    this.id = status.id();
    this.status = status;
    this.route = route;
    this.membership = membership;
    this.statusMillis = now;
    this.agreedMillis = now;
  }

  Amounts used() {
    return status.used().plus(promised);
  }

  /** By its status. Of those that it has not listed, only the users' names are known. */
  List<Occupant> occupants() {
    Map<String, Integer> unlisted = new HashMap<>(status.holdings().tokensByUser());
    List<Occupant> occupants = new ArrayList<>();
    for (Occupant listed : status.holdings().occupants()) {
      Amounts.count(unlisted, listed.user(), -listed.cost().tokens());
      if (!gone.contains(listed.number())) {
        occupants.add(listed);
      }
    }
    unlisted.forEach(
        (user, tokens) ->
            occupants.add(
                new Occupant(
                    0,
                    user,
                    false,
                    new Amounts(tokens, 0, 0, Map.of()),
                    0,
                    0,
                    false,
                    false,
                    false)));
    return occupants;
  }

  boolean hasFreeToken() {
    return status.pauses().isEmpty() && used().tokens() < status.inventory().tokens();
  }

  boolean isAtOrBelow(List<String> top) {
    return route.size() >= top.size() && route.subList(0, top.size()).equals(top);
  }

  void keepIn(Set<NodeView> set, boolean belongs) {
    if (belongs) {
      set.add(this);
    } else {
      set.remove(this);
    }
  }

  Amounts cost(Requirements requirements) {
    return status.inventory().cost(requirements, share(requirements));
  }

  void countPromisedOfShare(Requirements requirements, int change) {
    if (requirements.kind() instanceof RequestKind.InAllocation session) {
      Amounts.count(promisedOfShares, session.name(), change);
    }
  }

  private Holdings.@Nullable Share share(Requirements requirements) {
    String name = requirements.allocationName().orElse(null);
    Holdings.Share share = name == null ? null : status.holdings().shares().get(name);
    return share == null ? null : share.take(promisedOfShares.getOrDefault(name, 0));
  }

  /** What would stand in the way of one token if so much were in use. */
  Obstacle obstacle(RequestShape shape, Amounts used) {
    Requirements requirements = shape.requirements().part(1);
    Obstacle obstacle =
        Obstacle.of(requirements, status.inventory(), status.pauses(), used, share(requirements));
    return !obstacle.isLasting() && shape.excluded().contains(status.address())
        ? Obstacle.EXCLUDED
        : obstacle;
  }

  /** How many tokens with such threads and memory it would have left if so much were in use. */
  int room(Requirements requirements, Amounts used) {
    return status.inventory().room(requirements, used);
  }

  /**
   * When known endings will have made room for a request. Open offers are left out: they may be
   * backfill that ends sooner, and for backfill only too late an answer is harmful.
   */
  long freeAtMillis(Requirements requirements, long now) {
    Amounts used = status.used();
    long time = now;
    for (Iterator<Holdings.Ending> endings = status.holdings().endings().iterator();
        Obstacle.of(requirements, status.inventory(), status.pauses(), used, null)
            != Obstacle.NONE; ) {
      if (!endings.hasNext()) {
        return UNKNOWN;
      }
      Holdings.Ending ending = endings.next();
      used = used.minus(ending.cost());
      time = statusMillis + ending.inMillis();
    }
    return time;
  }

  /** An id is a lasting name, a dash and the number of the start. */
  boolean isLaterStartOf(String otherId) {
    String name = id.substring(0, id.lastIndexOf('-') + 1);
    return !name.isEmpty()
        && otherId.startsWith(name)
        && (id.length() == otherId.length()
            ? id.compareTo(otherId) > 0
            : id.length() > otherId.length());
  }
}
