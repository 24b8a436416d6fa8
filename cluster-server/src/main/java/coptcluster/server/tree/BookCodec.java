package coptcluster.server.tree;

import coptcluster.model.Refusal;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The book of reservations on the wire. */
final class BookCodec {
  private BookCodec() {}

  /** An empty book is left out. */
  static void set(TreeWire.Routed.Builder routed, ReservationBook book) {
    if (!book.equals(ReservationBook.EMPTY)) {
      TreeWire.BookMessage.Builder message = TreeWire.BookMessage.newBuilder();
      book.entries().forEach(entry -> message.addReservations(toWire(entry)));
      book.deletions().forEach(gone -> message.putDeletions(gone.id(), gone.mattersUntilMillis()));
      routed.setBook(message);
    }
  }

  private static TreeWire.ReservationMessage.Builder toWire(ReservationBook.Entry entry) {
    Reservation reservation = entry.reservation();
    TreeWire.ReservationMessage.Builder message =
        TreeWire.ReservationMessage.newBuilder()
            .setId(entry.id())
            .setMadeMillis(entry.madeMillis())
            .setName(reservation.name())
            .setTokens(reservation.tokens())
            .setStartMillis(reservation.start().toEpochMilli())
            .setDurationMillis(reservation.duration().toMillis())
            .setGroup(reservation.group())
            .setRepeat(reservation.repeat().name())
            .setZone(reservation.zone().getId())
            .setLeadMillis(reservation.lead().toMillis());
    reservation
        .users()
        .forEach(user -> message.putUsers(user, reservation.keyedUsers().contains(user)));
    return message;
  }

  static ReservationBook fromWire(TreeWire.Routed routed) {
    TreeWire.BookMessage book = routed.getBook();
    return !routed.hasBook()
        ? ReservationBook.EMPTY
        : new ReservationBook(
            book.getReservationsList().stream()
                .flatMap(message -> fromWire(message).stream())
                .toList(),
            book.getDeletionsMap().entrySet().stream()
                .map(gone -> new ReservationBook.Deletion(gone.getKey(), gone.getValue()))
                .toList());
  }

  /** One that makes no sense here is left out, which is better than to lose the link. */
  private static Optional<ReservationBook.Entry> fromWire(TreeWire.ReservationMessage message) {
    Map<String, Boolean> users = message.getUsersMap();
    try {
      return Optional.of(
          new ReservationBook.Entry(
              message.getId(),
              message.getMadeMillis(),
              new Reservation(
                  message.getName(),
                  message.getTokens(),
                  Instant.ofEpochMilli(message.getStartMillis()),
                  Duration.ofMillis(message.getDurationMillis()),
                  users.keySet(),
                  users.keySet().stream()
                      .filter(user -> message.getUsersOrDefault(user, false))
                      .collect(Collectors.toSet()),
                  message.getGroup(),
                  Reservation.Repeat.valueOf(message.getRepeat()),
                  ZoneId.of(message.getZone()),
                  Duration.ofMillis(message.getLeadMillis()))));
    } catch (Refusal | DateTimeException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
