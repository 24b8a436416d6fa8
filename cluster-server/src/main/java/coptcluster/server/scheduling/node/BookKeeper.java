package coptcluster.server.scheduling.node;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.InForce;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.ReservationState;
import coptcluster.server.scheduling.TreeMessage.Acknowledged;
import coptcluster.server.scheduling.root.OwnTokens;
import coptcluster.server.scheduling.root.Planner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What every node does about reservations: it keeps its copy of the book, and obeys it by itself.
 */
final class BookKeeper {
  private final BookCopy copy;
  private final Ledger ledger;
  private final StatusReporter reporter;
  private final MessageRouter router;
  private final Consumer<Effect> effects;
  private InForce reviewed = InForce.NONE;
  private long metDigest;

  BookKeeper(
      BookCopy copy,
      Ledger ledger,
      StatusReporter reporter,
      MessageRouter router,
      Consumer<Effect> effects) {
    this.copy = copy;
    this.ledger = ledger;
    this.reporter = reporter;
    this.router = router;
    this.effects = effects;
  }

  /** Throws a {@link Refusal} if it cannot be booked. */
  void add(Reservation added, long id) {
    Planner planner = router.planner();
    ReservationBook book = copy.book();
    if (planner == null) {
      throw new Refusal(ErrorCode.UNREACHABLE, "this node is not the root now; try again");
    } else if (book.find(added.name()).isPresent()) {
      throw new Refusal(ErrorCode.INVALID, "there is a reservation " + added.name() + " already");
    } else if (book.entries().size() >= ReservationBook.MAX_RESERVATIONS) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "a cluster has at most "
              + ReservationBook.MAX_RESERVATIONS
              + " reservations; delete one first");
    }
    planner.requireRoom(added);
    copy.merge(book.with(new ReservationBook.Entry(id, copy.now().toEpochMilli(), added)));
  }

  Optional<Reservation> delete(String name) {
    Optional<ReservationBook.Entry> found = copy.book().find(name);
    found.ifPresent(entry -> copy.merge(copy.book().without(entry, copy.now())));
    return found.map(ReservationBook.Entry::reservation);
  }

  List<ReservationState> states(long now) {
    Planner planner = router.planner();
    Map<Reservation, ReservationState> active = new HashMap<>();
    if (planner != null) {
      planner.activeReservations(now).forEach(state -> active.put(state.reservation(), state));
    }
    List<ReservationState> states = new ArrayList<>();
    for (ReservationBook.Entry entry : copy.book().entries()) {
      Reservation each = entry.reservation();
      each.occurrenceAt(copy.now())
          .ifPresent(
              next ->
                  states.add(active.getOrDefault(each, new ReservationState(each, next, 0, 0))));
    }
    return states;
  }

  void onAcknowledged(Acknowledged acknowledged) {
    copy.merge(acknowledged.book());
    reporter.setRootBookDigest(acknowledged.bookDigest());
    metDigest = acknowledged.metDigest();
  }

  void forgetRoot() {
    reporter.setRootBookDigest(ReservationBook.EMPTY.digest());
    metDigest = 0;
  }

  /** If the book has changed, has it stored and passed on. */
  void publish() {
    if (copy.pollChanged()) {
      effects.accept(new Effect.SaveReservations(copy.book()));
      reviewTickets();
      reporter.report();
      Planner planner = router.planner();
      if (planner != null) {
        planner.acknowledgeAll();
      }
    }
  }

  void tick() {
    reviewTickets();
    if (router.planner() != null) {
      for (ReservationBook.Entry entry : copy.book().entries()) {
        if (entry.reservation().occurrenceAt(copy.now()).isEmpty()) {
          delete(entry.reservation().name());
        }
      }
    }
  }

  /**
   * When a reservation begins, outsiders' tickets lapse, and their bearers ask the root again. Call
   * it before a ticket is issued or redeemed.
   */
  void reviewTickets() {
    InForce inForce = copy.inForce();
    if (!inForce.equals(reviewed)) {
      List<InForce.Booking> begun = inForce.begunSince(reviewed);
      reviewed = inForce;
      if (ledger.revokeAll(
          request -> begun.stream().anyMatch(each -> each.shutsOut(request, ledger.inventory())))) {
        reporter.report();
      }
    }
  }

  /** Why a request may not have a token here without the root's word; empty if it may. */
  Optional<String> forbidsAlone(Request request, long now) {
    return copy.inForce().isEmpty()
        ? Optional.empty()
        : new OwnTokens(copy, reporter.status(), now).forbid(request);
  }

  /** The same, if it is to take the place of these sessions. */
  Optional<String> forbidsInPlaceOf(List<String> sessions, Request request, long now) {
    InForce inForce = copy.inForce();
    return inForce.isEmpty()
        ? Optional.empty()
        : new OwnTokens(copy, reporter.status(), now)
            .forbidInPlaceOf(ledger.numbersOf(sessions), request, metDigest == inForce.digest());
  }
}
