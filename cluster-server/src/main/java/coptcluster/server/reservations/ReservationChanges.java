package coptcluster.server.reservations;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import coptcluster.settings.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Adds and deletes reservations at the root, and answers once the nodes have stored that. */
final class ReservationChanges {
  /** Well within the time for which a child waits for the root's answer. */
  private static final Duration COPY_PATIENCE = Duration.ofSeconds(4);

  /** That the entry with this id has been added, or deleted. */
  private record Change(long id, boolean deleted) {
    boolean isIn(ReservationBook book) {
      return book.deletions().stream().anyMatch(each -> each.id() == id)
          || (!deleted && book.entries().stream().anyMatch(each -> each.id() == id));
    }
  }

  private static final Query<Change, Boolean> IS_STORED =
      new Query<>(
          "reservationstored", QueryCodec.recordQuestion(Change.class), QueryCodec.YES_OR_NO);

  private final TokenDesk desk;
  private final ReservationKeeper keeper;
  private final KeyRing keys;
  private final TreeQueries tree;

  ReservationChanges(TokenDesk desk, ReservationKeeper keeper, KeyRing keys, TreeQueries tree) {
    this.desk = desk;
    this.keeper = keeper;
    this.keys = keys;
    this.tree = tree;
    tree.answerAbove(
        IS_STORED, (caller, change) -> keeper.awaitStored(change::isIn, COPY_PATIENCE));
  }

  Reply add(Invocation invocation) {
    ReservationOrder order =
        ReservationOrder.read(
            invocation,
            Instant.now().truncatedTo(ChronoUnit.SECONDS),
            ZoneId.systemDefault(),
            user -> keys.find(user).isPresent());
    String name = order.reservation().name();
    Optional<Long> id = book(order.reservation());
    Reply reply = Reply.headed("server added reservation " + name + " (succeeded)");
    // One of a second may be over by now.
    List<ReservationView> added =
        ReservationList.of(desk).reservations().stream()
            .filter(each -> each.name().equals(name))
            .toList();
    added.forEach(view -> reply.fact("reservation", view));
    ReservationList.addTable(reply, added).fact("survivesRestart", true);
    order.doubts().forEach(reply::warn);
    id.ifPresent(booked -> awaitCopies(new Change(booked, false), invocation.caller(), reply));
    return reply;
  }

  private synchronized Optional<Long> book(Reservation reservation) {
    requireWritable();
    desk.ask(scheduler -> scheduler.addReservation(reservation))
        .ifPresent(
            refusal -> {
              throw refusal;
            });
    try {
      keeper.storeChanges();
    } catch (Refusal refusal) {
      var unused = desk.ask(scheduler -> scheduler.deleteReservation(reservation.name()));
      throw withOutcome(refusal, "the reservation was not made");
    }
    return desk.ask(Scheduler::reservationBook)
        .find(reservation.name())
        .map(ReservationBook.Entry::id);
  }

  Reply delete(Invocation invocation) {
    ReservationBook.Entry entry =
        cancel(
            invocation
                .argument("a name from getreservations")
                .strip()
                .replaceFirst("(?i)^name *= *", ""));
    String name = entry.reservation().name();
    Reply reply =
        Reply.headed("server deleted reservation " + name + " (succeeded)")
            .fact("deleted", name)
            .fact("survivesRestart", true);
    awaitCopies(new Change(entry.id(), true), invocation.caller(), reply);
    return reply;
  }

  private synchronized ReservationBook.Entry cancel(String name) {
    ReservationBook book = desk.ask(Scheduler::reservationBook);
    List<String> names = book.entries().stream().map(each -> each.reservation().name()).toList();
    ReservationBook.Entry entry =
        book.find(name)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.NOT_FOUND,
                        "there is no reservation '" + name + "'" + Text.suggestion(name, names)));
    requireWritable();
    var unused = desk.ask(scheduler -> scheduler.deleteReservation(name));
    try {
      keeper.storeChanges();
    } catch (Refusal refusal) {
      throw withOutcome(refusal, "the reservation is deleted, but a restart may bring it back");
    }
    return entry;
  }

  /** A change stops jobs and reaches other nodes at once, so the disk is tried before it. */
  private void requireWritable() {
    try {
      keeper.store();
    } catch (Refusal refusal) {
      throw withOutcome(refusal, "no reservation was changed");
    }
  }

  private static Refusal withOutcome(Refusal refusal, String outcome) {
    return new Refusal(refusal.code(), refusal.getMessage() + "; " + outcome, refusal);
  }

  /** Any node may be the next root, so the administrator hears of those that would not know. */
  private void awaitCopies(Change change, Caller caller, Reply reply) {
    Answers<Boolean> answers = tree.gather(IS_STORED, caller, change);
    answers.given().stream()
        .filter(node -> !node.answer())
        .forEach(
            node ->
                reply.warn(
                    notStored(
                        node.node(),
                        "it did not get it in time, or cannot write to its DataFolder")));
    answers.missing().forEach(node -> reply.warn(notStored(node.node(), node.reason())));
  }

  private static String notStored(String node, String reason) {
    return "node " + node + " has not stored this change: " + reason;
  }
}
