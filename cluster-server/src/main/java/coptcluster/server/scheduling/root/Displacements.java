package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.InForce.Booking;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the batch jobs that must stop: outsiders' for a reservation, and spare ones for anyone
 * who waits. It decides afresh each time from the nodes' reports, so a lost message is made up for.
 */
final class Displacements {
  /**
   * For so long after its start, a reservation gets its tokens whether or not its users want them.
   * A later lack may be a node that is away for a moment, which is worth no job unless one waits.
   */
  private static final Duration OPENING = Duration.ofMinutes(1);

  private final NodeTable nodes;
  private final Accounts accounts;
  private final Coverage coverage;
  private final BookCopy book;
  private final Selector selector;
  private final BiConsumer<NodeView, TreeMessage.ToNode> sender;

  /** The nodes that were lately asked to stop someone. */
  private final Set<NodeView> asked = new LinkedHashSet<>();

  private Set<PendingRequest> helped = Set.of();

  Displacements(
      NodeTable nodes,
      Accounts accounts,
      Coverage coverage,
      BookCopy book,
      Selector selector,
      BiConsumer<NodeView, TreeMessage.ToNode> sender) {
    this.nodes = nodes;
    this.accounts = accounts;
    this.coverage = coverage;
    this.book = book;
    this.selector = selector;
    this.sender = sender;
  }

  /** The waiting requests that will fit once those who are being stopped have gone. */
  Set<PendingRequest> helped() {
    return helped;
  }

  /** Call it only after all that fits has been offered. */
  void plan(WaitQueue queue, long now) {
    for (Iterator<NodeView> all = asked.iterator(); all.hasNext(); ) {
      NodeView node = all.next();
      node.askedToLeave.values().removeIf(since -> now - since >= SchedulerSettings.RESEND_MILLIS);
      if (node.askedToLeave.isEmpty() || !node.equals(nodes.find(node.id))) {
        all.remove();
      }
    }
    Tally present = coverage.present();
    if (present != null && present.met().lacking() > 0) {
      clearFor(present, queue, now);
    }
    helped =
        queue.size() == 0 || (nodes.withGivingWay().isEmpty() && asked.isEmpty())
            ? Set.of()
            : makeWay(queue, now);
  }

  private void clearFor(Tally present, WaitQueue queue, long now) {
    // A node that has not got the book yet has not said who is on it.
    if (nodes.all().stream()
        .anyMatch(
            node ->
                node.status.canDisplace()
                    && node.status.bookDigest() != book.digest()
                    && node.agreedMillis > now - SchedulerSettings.TICKET_MILLIS)) {
      return;
    }
    List<Seat> all = Seat.on(nodes.all());
    List<Booking> active = present.bookings();
    List<Booking> due =
        active.stream().filter(each -> isOpening(each) || isWaitedFor(each, queue, now)).toList();
    if (due.isEmpty()) {
      return;
    }
    List<Seat> movable =
        all.stream()
            .filter(
                seat ->
                    seat.occupant().movable()
                        && !isLeaving(seat)
                        && shutOutBy(active, seat).isPresent())
            .sorted(Seat.CHEAPEST_FIRST)
            .toList();
    try (Supposition supposed = new Supposition(nodes, accounts, now)) {
      all.stream().filter(Displacements::isLeaving).forEach(supposed::leaves);
      Matching met = present.met();
      List<Booking> lacking =
          due.stream().filter(each -> met.lacking(active.indexOf(each)) > 0).toList();
      if (lacking.isEmpty()) {
        return;
      }
      movable.forEach(supposed::leaves);
      int least = present.met().lacking();
      movable.forEach(supposed::stays);
      for (Seat seat :
          supposed.leaveUntil(() -> present.met().lacking() <= least, movable).orElseThrow()) {
        ask(seat, shutOutBy(lacking, seat).orElse(lacking.get(0)).reservation().name(), now);
      }
    }
  }

  private static Optional<Booking> shutOutBy(List<Booking> bookings, Seat seat) {
    return bookings.stream()
        .filter(
            each ->
                each.reservation().covers(seat.node().status.inventory())
                    && !each.reservation().isFor(seat.occupant().user(), seat.occupant().proven()))
        .findFirst();
  }

  private boolean isOpening(Booking booking) {
    Instant since = book.now().minus(OPENING);
    return booking.occurrence().start().isAfter(since)
        || booking.entry().madeMillis() > since.toEpochMilli();
  }

  private boolean isWaitedFor(Booking booking, WaitQueue queue, long now) {
    for (PendingRequest pending : queue.heads(now)) {
      if (booking.isFor(pending.request.who()) && accounts.allow(pending.request)) {
        return true;
      }
    }
    return false;
  }

  private Set<PendingRequest> makeWay(WaitQueue queue, long now) {
    List<Seat> all =
        Seat.on(Stream.concat(nodes.withGivingWay().stream(), asked.stream()).distinct().toList());
    List<Seat> spare =
        new ArrayList<>(
            all.stream()
                .filter(seat -> seat.occupant().spare() && !isLeaving(seat))
                .sorted(Seat.CHEAPEST_FIRST)
                .toList());
    List<PendingRequest> heads = new ArrayList<>();
    queue.heads(now).forEach(heads::add);
    Set<PendingRequest> found = new LinkedHashSet<>();
    try (Supposition supposed = new Supposition(nodes, accounts, now)) {
      all.stream().filter(Displacements::isLeaving).forEach(supposed::leaves);
      spare.forEach(supposed::leaves);
      Earmarks earmarks = selector.noEarmarks(now);
      Set<PendingRequest> hopeful =
          heads.stream()
              .filter(head -> !selector.site(head, earmarks).isEmpty())
              .collect(Collectors.toSet());
      spare.forEach(supposed::stays);
      // One request of each line at a time, much as people take turns.
      for (List<PendingRequest> round = heads; !round.isEmpty() && !hopeful.isEmpty(); ) {
        List<PendingRequest> next = new ArrayList<>();
        for (PendingRequest pending : round) {
          if (hopeful.remove(pending) && help(pending, spare, earmarks, supposed, now)) {
            found.add(pending);
            queue.behind(pending).ifPresent(next::add);
          } else if (accounts.allow(pending.request)) {
            earmarks.passed(pending);
          }
        }
        hopeful.addAll(next);
        round = next;
      }
    }
    return found;
  }

  private boolean help(
      PendingRequest pending, List<Seat> spare, Earmarks earmarks, Supposition supposed, long now) {
    if (!pending.request.requirements().resources().isEmpty() && nodes.lenders().awaitReturn()) {
      return helped.contains(
          pending); // What it needs may be on the way back from a job that has gone.
    }
    Optional<List<Seat>> stopped =
        supposed.leaveUntil(() -> !selector.site(pending, earmarks).isEmpty(), spare);
    stopped.ifPresent(
        seats -> {
          seats.forEach(seat -> ask(seat, "", now));
          spare.removeAll(seats);
          supposed.starts(pending.request, selector.site(pending, earmarks));
        });
    return stopped.isPresent();
  }

  private static boolean isLeaving(Seat seat) {
    return seat.occupant().leaving()
        || seat.node().askedToLeave.containsKey(seat.occupant().number());
  }

  private void ask(Seat seat, String reservation, long now) {
    seat.node().askedToLeave.put(seat.occupant().number(), now);
    asked.add(seat.node());
    sender.accept(seat.node(), new TreeMessage.Displace(seat.occupant().number(), reservation));
  }
}
