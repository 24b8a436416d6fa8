package coptcluster.server.scheduling.node;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Lease;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The ways in which a request comes by one of this node's tokens. */
final class Grants {
  private final Ledger ledger;
  private final StatusReporter reporter;
  private final LongSupplier clockMillis;
  private final Consumer<Effect> effects;

  Grants(
      Ledger ledger, StatusReporter reporter, LongSupplier clockMillis, Consumer<Effect> effects) {
    this.ledger = ledger;
    this.reporter = reporter;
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

  Optional<Lease> claim(String ticket) {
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
    List<String> ended = leased.stream().limit(wanted).takeWhile(end).toList();
    ended.forEach(ledger::release);
    if (ended.isEmpty() || !grantAlone(request, engine)) {
      effects.accept(
          new Effect.Refused(
              request.id(), ErrorCode.NO_TOKEN, "the idle sessions do not make room for it here"));
    }
  }

  /** Grants without the root, if there is room here and the request concerns no other node. */
  boolean grantAlone(Request request, String engine) {
    Optional<Ledger.Ticket> ticket =
        ledger.decidesAlone(request.requirements())
            ? ledger.issue(request, engine, now())
            : Optional.empty();
    return ticket.isPresent() && grant(ticket.get().secret(), request);
  }

  boolean grant(String ticket, Request request) {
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
