package coptcluster.server.scheduling;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;

/** One node's copy of the {@link ReservationBook}, and the wall clock by which it is read. */
public final class BookCopy {
  private final InstantSource wallClock;
  private ReservationBook book = ReservationBook.EMPTY;
  private long digest = book.digest();
  private Set<String> keyedNames = Set.of();
  private InForce inForce = InForce.NONE;
  private boolean changed;

  public BookCopy(InstantSource wallClock) {
    this.wallClock = wallClock;
  }

  public ReservationBook book() {
    return book;
  }

  public long digest() {
    return digest;
  }

  public Instant now() {
    return wallClock.instant();
  }

  /** It stays the same object for as long as it holds. */
  public InForce inForce() {
    if (!book.entries().isEmpty() && !inForce.holdsAt(now())) {
      inForce = InForce.of(book, now());
    }
    return inForce;
  }

  /** Takes in all that another copy knows. */
  public void merge(ReservationBook other) {
    if (!other.equals(ReservationBook.EMPTY)) {
      replace(book.merge(other));
    }
  }

  private void replace(ReservationBook next) {
    ReservationBook merged = next.needingKeysOf(keyedNames);
    if (!merged.equals(book)) {
      book = merged;
      digest = merged.digest();
      inForce = book.entries().isEmpty() ? InForce.NONE : InForce.of(book, now());
      changed = true;
    }
  }

  public void setKeyedNames(Set<String> names) {
    keyedNames = Set.copyOf(names);
    replace(book);
  }

  /** Whether the book has changed since the last call. */
  public boolean pollChanged() {
    boolean was = changed;
    changed = false;
    return was;
  }
}
