package coptcluster.server.scheduling.node;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.TreeMessage;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The ways in which a request comes by one of this node's tokens. */
final class Grants {
  private final Ledger ledger;
  private final StatusReporter reporter;
  private final BookKeeper bookKeeper;
  private final LongSupplier clockMillis;
  private final Consumer<Effect> effects;

  Grants(
      Ledger ledger,
      StatusReporter reporter,
      BookKeeper bookKeeper,
      LongSupplier clockMillis,
      Consumer<Effect> effects) {
    this.ledger = ledger;
    this.reporter = reporter;
    this.bookKeeper = bookKeeper;
    this.clockMillis = clockMillis;
    this.effects = effects;
  }

  void redeem(Request request, String ticket) {
    if (!grant(ticket, request)) {
      effects.accept(
          new Effect.Refused(
              request.id(),
              ErrorCode.BAD_TICKET,
              "the ticket has run out, has been used, or is another's"));
    }
  }

  /** Answers an offer of the root's. */
  Ledger.Ticket issue(Request request, String engine) {
    bookKeeper.reviewTickets();
    return ledger.issue(request, engine, now()).orElse(Ledger.Ticket.NONE);
  }

  /** A spare job that has been told to keep its token meanwhile stays. */
  void displace(TreeMessage.Displace order) {
    if (order.reservation().isEmpty()) {
      ledger.displace(
          order.number(), Request::isSpare, "a request that waits for its spare token", now());
    } else {
      ledger.displace(
          order.number(),
          Request::leavesForReservations,
          "reservation " + order.reservation(),
          now());
    }
    remindDisplaced();
    reporter.report();
  }

  /** A lease may be displaced before its session is there to hear of it. */
  void remindDisplaced() {
    ledger.forEachDisplaced((id, cause) -> effects.accept(new Effect.Displace(id, cause)));
  }

  Optional<Lease> claim(String ticket) {
    bookKeeper.reviewTickets();
    Optional<Lease> lease =
        ledger
            .issuedFor(ticket)
            .filter(request -> request.batchJob().isPresent())
            .flatMap(request -> ledger.redeem(ticket, request, now()));
    lease.ifPresent(unused -> reporter.countSession());
    return lease;
  }

  void handOver(Request request, String engine, List<String> idleSessions, Predicate<String> end) {
    Requirements requirements = request.requirements().orEngine(engine);
    List<String> leased = idleSessions.stream().distinct().filter(ledger::isLeased).toList();
    int inTheWay =
        reporter.timeLeft().isEnoughFor(request) ? ledger.leasesInTheWay(requirements, leased) : -1;
    // A token that is free here is the root's to give, so a grant always costs an idle session.
    int wanted = inTheWay == 0 && ledger.decidesAlone(requirements) ? 1 : Math.max(0, inTheWay);
    List<String> chosen = leased.stream().limit(wanted).toList();
    Optional<String> reserved = bookKeeper.forbidsInPlaceOf(chosen, request, now());
    List<String> ended = reserved.isPresent() ? List.of() : chosen.stream().takeWhile(end).toList();
    ended.forEach(ledger::release);
    if (ended.isEmpty() || !grantAlone(request, engine)) {
      effects.accept(
          new Effect.Refused(
              request.id(),
              ErrorCode.NO_TOKEN,
              reserved.orElse("the idle sessions do not make room for it here")));
    }
  }

  /** Why a reservation keeps this node from granting without the root; empty if none does. */
  Optional<String> forbidsAlone(Request request) {
    return bookKeeper.forbidsAlone(request, now());
  }

  /** Grants without the root, if there is room here and the request concerns no other node. */
  boolean grantAlone(Request request, String engine) {
    return ledger.decidesAlone(request.requirements())
        && grant(issue(request, engine).secret(), request);
  }

  boolean grant(String ticket, Request request) {
    bookKeeper.reviewTickets();
    Optional<Lease> lease = ledger.redeem(ticket, request, now());
    if (lease.isPresent()) {
      reporter.countSession();
      effects.accept(new Effect.Granted(lease.get()));
    }
    return lease.isPresent();
  }

  private long now() {
    return clockMillis.getAsLong();
  }
}
