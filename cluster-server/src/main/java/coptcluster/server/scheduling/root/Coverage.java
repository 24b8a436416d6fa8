package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.InForce.Booking;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.ReservationState;
import coptcluster.server.scheduling.TimeLeft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reservations in force, and whom they hold back. There is one rule: a request gets no token
 * that would leave them lacking more, now or at a start that it would live to see. A token that a
 * member takes still counts for the reservation, so members pass the rule without an exception.
 */
final class Coverage {
  /** The wall clock and the scheduler's own may drift apart, or the wall clock may be set. */
  private static final long RECOUNT_MILLIS = 1_000;

  private final BookCopy book;
  private final NodeTable nodes;
  private InForce inForce = InForce.NONE;
  private List<Tally> tallies = List.of();
  private @Nullable Tally present;
  private long countedMillis;

  Coverage(BookCopy book, NodeTable nodes) {
    this.book = book;
    this.nodes = nodes;
  }

  /** Follows the clock and the book. */
  void advance(long now) {
    InForce next = book.inForce();
    if (next.equals(inForce) && (next.isEmpty() || now - countedMillis < RECOUNT_MILLIS)) {
      return;
    }
    inForce = next;
    countedMillis = now;
    List<Booking> active = next.bookings().stream().filter(Booking::active).toList();
    present = active.isEmpty() ? null : new Tally(nodes, active, Tally.PRESENT, now);
    Stream<Tally> coming =
        next.bookings().stream()
            .filter(each -> !each.active())
            .map(each -> each.occurrence().start())
            .distinct()
            .sorted()
            .map(
                start ->
                    new Tally(
                        nodes,
                        next.bookings().stream()
                            .filter(each -> each.occurrence().isActive(start))
                            .toList(),
                        now + Duration.between(book.now(), start).toMillis(),
                        now));
    tallies = Stream.concat(Stream.ofNullable(present), coming).toList();
  }

  boolean isEmpty() {
    return tallies.isEmpty();
  }

  InForce inForce() {
    return inForce;
  }

  /** That of the active reservations, if there are any. */
  @Nullable Tally present() {
    return present;
  }

  /** The tokens that are lacking, now and at each coming start. */
  List<Integer> lacks() {
    return tallies.stream().map(tally -> tally.met().lacking()).toList();
  }

  /** The reservation that keeps these tokens from the request, if any. */
  Optional<Booking> holdsBack(Request request, Map<NodeView, Integer> site) {
    return harmed(request, site, Map.of(), Tally.Load.ACTUAL);
  }

  /**
   * Whether it may have these tokens. What is earmarked must not be taken for the reserved ones.
   */
  boolean admits(Request request, Map<NodeView, Integer> site, Earmarks earmarks) {
    if (isEmpty()) {
      return true;
    }
    Map<NodeView, Amounts> withheld = earmarks.withheldOnNodes(request);
    return holdsBack(request, site).isEmpty()
        && (withheld.isEmpty() || harmed(request, site, withheld, Tally.Load.ACTUAL).isEmpty());
  }

  /** Whether it might have these tokens if all sessions had ended. */
  boolean couldAdmit(Request request, Map<NodeView, Integer> site) {
    return harmed(request, site, Map.of(), Tally.Load.EMPTY).isEmpty();
  }

  private Optional<Booking> harmed(
      Request request,
      Map<NodeView, Integer> site,
      Map<NodeView, Amounts> withheld,
      Tally.Load load) {
    for (Tally tally : tallies) {
      Optional<Booking> harmed = tally.harmedBy(request, site, withheld, load);
      if (harmed.isPresent()) {
        return harmed;
      }
    }
    return Optional.empty();
  }

  /** The active reservations of the request's user that their users have not filled. */
  List<Booking> openTo(Request request) {
    Tally tally = present;
    if (tally == null) {
      return List.of();
    }
    List<Booking> active = tally.bookings();
    return IntStream.range(0, active.size())
        .filter(
            number -> active.get(number).isFor(request.who()) && tally.used().lacking(number) > 0)
        .mapToObj(active::get)
        .toList();
  }

  /** A reservation that has tokens on nodes which the request waits for, and not for its user. */
  Optional<Booking> competingWith(PendingRequest pending) {
    return tallies.stream()
        .filter(tally -> tally.concerns(pending.request))
        .flatMap(tally -> tally.bookings().stream())
        .filter(
            each ->
                nodes.all().stream()
                    .anyMatch(
                        node ->
                            node.status.inventory().tokens() > 0
                                && each.shutsOut(pending.request, node.status.inventory())
                                && !nodes.obstacle(node, pending.shape).isLasting()))
        .findFirst();
  }

  List<ReservationState> activeStates() {
    Tally tally = present;
    List<ReservationState> states = new ArrayList<>();
    for (int number = 0; tally != null && number < tally.bookings().size(); number++) {
      Booking each = tally.bookings().get(number);
      int used = each.reservation().tokens() - tally.used().lacking(number);
      int lacking = Math.min(tally.met().lacking(number), each.reservation().tokens() - used);
      states.add(new ReservationState(each.reservation(), each.occurrence(), used, lacking));
    }
    return states;
  }

  /** How many tokens are kept free, from a request that states no time. */
  int keptFree() {
    return tallies.stream()
        .mapToInt(tally -> tally.used().lacking() - tally.met().lacking())
        .max()
        .orElse(0);
  }

  /**
   * How many tokens the nodes with a wall time, present and to come, must keep free if they are of
   * this kind.
   */
  int keptOnPassingNodes(Inventory inventory) {
    int most = 0;
    for (Tally tally : tallies) {
      Matching met = tally.metWithFreeOn(node -> node.status.timeLeft().equals(TimeLeft.ENDLESS));
      most =
          Math.max(
              most,
              IntStream.range(0, tally.bookings().size())
                  .filter(number -> tally.bookings().get(number).reservation().covers(inventory))
                  .map(met::lacking)
                  .sum());
    }
    return most;
  }
}
