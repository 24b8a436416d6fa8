package coptcluster.server.scheduling;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Checks each grant against what really runs, in another way than the scheduler counts: the lack is
 * the worst shortfall of any set of reservations, against the tokens that any of them could use.
 */
final class ReservationAudit {
  /** A ticket may be issued just before the lead time, and be brought late. */
  private static final Duration TICKET_TIME = Duration.ofSeconds(15);

  /** Tokens that someone holds until then; 0 for no known end. */
  private record Held(Who who, int tokens, long untilMillis) {}

  private final SimulatedCluster cluster;
  final List<Reservation> booked = new ArrayList<>();

  /** Grants to outsiders that left a reservation no token to spare. */
  int closeCalls;

  ReservationAudit(SimulatedCluster cluster) {
    this.cluster = cluster;
    cluster.checkBeforeEachGrant(this::check);
  }

  private void check(SimulatedNode node, Request request) {
    Instant now = cluster.wallTime();
    List<Reservation> known =
        booked.stream()
            .filter(
                each ->
                    cluster.nodes().stream()
                        .allMatch(any -> any.storedBook.find(each.name()).isPresent()))
            .toList();
    List<Reservation> inForce =
        known.stream()
            .filter(
                each ->
                    each.occurrenceAt(now)
                        .filter(
                            next -> next.isActive(now) || next.isInForce(now.minus(TICKET_TIME)))
                        .isPresent())
            .toList();
    // A part of a split tree that has too few for all cannot know whom the other parts serve.
    if (cluster.wasSplitWithin(TICKET_TIME)
        && inForce.stream().anyMatch(each -> each.users().contains(request.who().user()))) {
      return;
    }
    Held added = held(request, cluster.now());
    for (Reservation one : inForce) {
      Instant start = one.occurrenceAt(now).orElseThrow().start();
      Instant time = start.isAfter(now) ? start : now;
      List<Reservation> active =
          inForce.stream()
              .filter(each -> each.occurrenceAt(now).orElseThrow().isActive(time))
              .toList();
      long millis = Duration.between(SimulatedCluster.EPOCH, time).toMillis();
      int before = shortfall(active, millis, node, List.of());
      int after = shortfall(active, millis, node, List.of(added));
      if (after > Math.max(0, before)) {
        throw new AssertionError(
            "at %s, %s got a token on %s of one of %s; the nodes: %s"
                .formatted(
                    now,
                    request.who(),
                    node.id,
                    active.stream()
                        .map(
                            each ->
                                List.of(each.tokens(), each.users(), each.group(), each.start()))
                        .toList(),
                    cluster.nodes()));
      }
      closeCalls += after == 0 && before < 0 ? 1 : 0;
    }
  }

  /** A session in an allocation takes no token of its own. */
  private static Held held(Request request, long sinceMillis) {
    return new Held(
        request.who(),
        request.requirements().isInAllocation() ? 0 : request.requirements().tokens(),
        request.holdMillis() == 0 ? 0 : sinceMillis + request.holdMillis());
  }

  private int shortfall(
      List<Reservation> active, long millis, SimulatedNode target, List<Held> added) {
    int worst = Integer.MIN_VALUE;
    for (int subset = 1; subset < 1 << active.size(); subset++) {
      int bits = subset;
      List<Reservation> some =
          IntStream.range(0, active.size())
              .filter(each -> (bits >> each & 1) == 1)
              .mapToObj(active::get)
              .toList();
      int usable =
          cluster.nodes().stream()
              .mapToInt(node -> usable(some, node, millis, node == target ? added : List.of()))
              .sum();
      worst = Math.max(worst, some.stream().mapToInt(Reservation::tokens).sum() - usable);
    }
    return worst;
  }

  private int usable(List<Reservation> some, SimulatedNode node, long millis, List<Held> added) {
    List<Reservation> here =
        some.stream().filter(each -> each.covers(node.scheduler.inventory())).toList();
    List<Held> all = new ArrayList<>(added);
    node.running.values().forEach(run -> all.add(held(run.solve.request, run.solve.started)));
    node.held.values().forEach(part -> all.add(held(part, 0)));
    return here.isEmpty()
        ? 0
        : node.hardware.cores()
            - all.stream()
                .filter(
                    each ->
                        millis <= cluster.now()
                            || each.untilMillis == 0
                            || each.untilMillis > millis)
                .filter(
                    each ->
                        here.stream()
                            .noneMatch(
                                reservation -> reservation.users().contains(each.who.user())))
                .mapToInt(Held::tokens)
                .sum();
  }
}
