package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.InForce.Booking;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How far the reservations that are active at one time, now or at a coming start, are met then. */
final class Tally {
  /** In place of a time to come. Every occupant is there now, whatever time it has stated. */
  static final long PRESENT = Long.MIN_VALUE;

  /** Which occupants are counted. */
  enum Load {
    ACTUAL,
    /** None, as if all had ended. */
    EMPTY
  }

  private record Counted(long revision, Map<BitSet, Integer> supply) {}

  /** All that the answer to a request for one node depends on. */
  private record Question(NodeView node, BitSet membership, Amounts cost, Load load) {}

  private final NodeTable nodes;
  private final List<Booking> bookings;
  private final int[] wanted;
  private final long atMillis;
  private final long now;
  private final Map<NodeView, Counted> byNode = new HashMap<>();

  // These hold for one revision of the nodes.
  private final Map<Load, Map<BitSet, Integer>> totals = new HashMap<>();
  private final Map<Map<BitSet, Integer>, Matching> matchings = new HashMap<>();
  private final Map<Question, Optional<Booking>> answers = new HashMap<>();
  private long revision = -1;

  Tally(NodeTable nodes, List<Booking> bookings, long atMillis, long now) {
    this.nodes = nodes;
    this.bookings = bookings;
    this.atMillis = atMillis;
    this.now = now;
    wanted = bookings.stream().mapToInt(each -> each.reservation().tokens()).toArray();
  }

  List<Booking> bookings() {
    return bookings;
  }

  /** Each reservation counts what its users hold, and what is free. */
  Matching met() {
    return match(total(Load.ACTUAL));
  }

  /** The same with no free tokens but those of the chosen nodes. */
  Matching metWithFreeOn(Predicate<NodeView> chosen) {
    Map<BitSet, Integer> supply = new HashMap<>();
    for (NodeView node : nodes.all()) {
      supply(node, Load.ACTUAL)
          .forEach(
              (takers, tokens) -> {
                if (isHeld(takers) || chosen.test(node)) {
                  add(supply, takers, tokens);
                }
              });
    }
    return new Matching(wanted, supply);
  }

  /** Each reservation counts only what its users hold. */
  Matching used() {
    Map<BitSet, Integer> held = new HashMap<>(total(Load.ACTUAL));
    held.keySet().removeIf(takers -> !isHeld(takers));
    return match(held);
  }

  /** Whether a request that starts now may still have its token at that time. */
  boolean concerns(Request request) {
    return !request.requirements().isInAllocation()
        && stays(Occupant.coming(request, Amounts.NONE), now);
  }

  /**
   * A reservation that would lack more if the request got these tokens.
   *
   * @param withheld what counts as taken besides
   */
  Optional<Booking> harmedBy(
      Request request, Map<NodeView, Integer> site, Map<NodeView, Amounts> withheld, Load load) {
    if (!concerns(request)) {
      return Optional.empty();
    }
    Map<BitSet, Integer> total = total(load);
    if (site.size() != 1 || !withheld.isEmpty()) {
      return compare(request, site, withheld, load, total);
    }
    NodeView node = site.keySet().iterator().next();
    Question question =
        new Question(
            node,
            which(each -> each.isFor(request.who())),
            newcomer(request, node, site).cost(),
            load);
    return answers.computeIfAbsent(
        question, unused -> compare(request, site, withheld, load, total));
  }

  private Optional<Booking> compare(
      Request request,
      Map<NodeView, Integer> site,
      Map<NodeView, Amounts> withheld,
      Load load,
      Map<BitSet, Integer> total) {
    Map<BitSet, Integer> before = new HashMap<>(total);
    withheld.forEach(
        (node, amounts) -> replace(before, supply(node, load), count(node, load, amounts, null)));
    Map<BitSet, Integer> after = new HashMap<>(before);
    for (NodeView node : site.keySet()) {
      Amounts amounts = withheld.getOrDefault(node, Amounts.NONE);
      replace(
          after,
          count(node, load, amounts, null),
          count(node, load, amounts, newcomer(request, node, site)));
    }
    Matching was = match(before);
    Matching would = match(after);
    return would.lacking() <= was.lacking()
        ? Optional.empty()
        : IntStream.range(0, wanted.length)
            .filter(number -> would.lacking(number) > was.lacking(number))
            .mapToObj(bookings::get)
            .findFirst();
  }

  private static Occupant newcomer(Request request, NodeView node, Map<NodeView, Integer> site) {
    return Occupant.coming(
        request, node.cost(request.requirements().part(site.getOrDefault(node, 0))));
  }

  private Matching match(Map<BitSet, Integer> supply) {
    return matchings.computeIfAbsent(supply, unused -> new Matching(wanted, supply));
  }

  private Map<BitSet, Integer> total(Load load) {
    if (revision != nodes.revision()) {
      revision = nodes.revision();
      totals.clear();
      matchings.clear();
      answers.clear();
    }
    return totals.computeIfAbsent(
        load,
        unused -> {
          Map<BitSet, Integer> total = new HashMap<>();
          nodes.all().forEach(node -> replace(total, Map.of(), supply(node, load)));
          return total;
        });
  }

  private Map<BitSet, Integer> supply(NodeView node, Load load) {
    if (load == Load.EMPTY) {
      return count(node, load, Amounts.NONE, null);
    }
    Counted counted = byNode.get(node);
    if (counted == null || counted.revision != node.revision) {
      counted = new Counted(node.revision, count(node, load, Amounts.NONE, null));
      byNode.put(node, counted);
    }
    return counted.supply;
  }

  /**
   * The node's tokens by the reservations that could count them. A free token counts only if
   * outsiders have left it its share of the threads.
   */
  private Map<BitSet, Integer> count(
      NodeView node, Load load, Amounts withheld, @Nullable Occupant newcomer) {
    Inventory inventory = node.status.inventory();
    BitSet covering = which(each -> each.reservation().covers(inventory));
    Map<BitSet, Integer> supply = new HashMap<>();
    if (covering.isEmpty()
        || node.superseded
        || (atMillis != PRESENT && node.status.timeLeft().millis() < atMillis - now)) {
      return supply;
    }
    Amounts used = load == Load.EMPTY ? withheld : node.used().plus(withheld);
    if (load == Load.ACTUAL) {
      for (Occupant occupant : node.occupants()) {
        used = used.minus(credit(occupant, node.statusMillis, covering, inventory, supply));
      }
      for (Occupant occupant : node.coming.values()) {
        used = used.minus(credit(occupant, now, covering, inventory, supply));
      }
    }
    if (newcomer != null) {
      used = used.plus(newcomer.cost()).minus(credit(newcomer, now, covering, inventory, supply));
    }
    add(
        supply,
        covering,
        node.status.pauses().isEmpty() ? inventory.room(Requirements.ANY, used) : 0);
    return supply;
  }

  /**
   * Adds a member's tokens to the supply, and returns what of its cost takes no free token away.
   */
  private Amounts credit(
      Occupant occupant,
      long describedMillis,
      BitSet covering,
      Inventory inventory,
      Map<BitSet, Integer> supply) {
    Amounts cost = occupant.cost();
    if (!stays(occupant, describedMillis)) {
      return cost;
    }
    BitSet takers = which(each -> each.reservation().isFor(occupant.user(), occupant.proven()));
    takers.and(covering);
    if (takers.isEmpty()) {
      return Amounts.NONE;
    }
    takers.set(wanted.length);
    add(supply, takers, cost.tokens());
    // How its users share the threads out is their own affair.
    return new Amounts(
        0, Math.max(0, cost.threads() - cost.tokens() * inventory.defaultThreads()), 0, Map.of());
  }

  /** The bit after those of the reservations marks tokens that are held, not free. */
  private boolean isHeld(BitSet takers) {
    return takers.get(wanted.length);
  }

  private boolean stays(Occupant occupant, long describedMillis) {
    return occupant.endsInMillis() == 0 || describedMillis + occupant.endsInMillis() > atMillis;
  }

  private BitSet which(Predicate<Booking> test) {
    BitSet chosen = new BitSet();
    for (int number = 0; number < wanted.length; number++) {
      chosen.set(number, test.test(bookings.get(number)));
    }
    return chosen;
  }

  private static void replace(
      Map<BitSet, Integer> total, Map<BitSet, Integer> before, Map<BitSet, Integer> after) {
    before.forEach((takers, tokens) -> add(total, takers, -tokens));
    after.forEach((takers, tokens) -> add(total, takers, tokens));
  }

  private static void add(Map<BitSet, Integer> supply, BitSet takers, int tokens) {
    supply.merge(takers, tokens, Integer::sum);
  }
}
