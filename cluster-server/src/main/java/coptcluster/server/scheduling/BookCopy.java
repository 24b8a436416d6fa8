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

  /** Takes in all that another copy knows. */
  public void merge(ReservationBook other) {
    ReservationBook merged = book.merge(other).needingKeysOf(keyedNames);
    if (!merged.equals(book)) {
      book = merged;
      digest = merged.digest();
      changed = true;
    }
  }

  public void setKeyedNames(Set<String> names) {
    keyedNames = Set.copyOf(names);
    merge(ReservationBook.EMPTY);
  }

  /** Whether the book has changed since the last call. */
  public boolean pollChanged() {
    boolean was = changed;
    changed = false;
    return was;
  }
}
