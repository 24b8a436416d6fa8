package coptcluster.server.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A job's latest events, numbered, for any number of readers who each go at their own pace. The
 * solver never waits for a reader: the oldest events make way, except the best solution and the
 * end.
 */
final class JobEvents {
  /** In bytes of heap, as {@link Entry#cost} estimates them. */
  private static final long MAX_BYTES = 4 << 20;

  /** What a result that waits for its client keeps of the log. */
  static final long PARKED_BYTES = 1 << 16;

  private static final int MAX_SPOOLED_SOLUTIONS = 8;

  /** An event and its bundle. A reader closes the bundle when it has sent it. */
  record Entry(Wire.JobEvent event, @Nullable Payload data) {
    long cost() {
      long bundle =
          data == null
              ? 0
              : data.file().isPresent() ? MAX_BYTES / MAX_SPOOLED_SOLUTIONS : data.size();
      return 128 + 64L * event.getLog().getLinesCount() + event.getSerializedSize() + bundle;
    }

    long size() {
      return event.getSerializedSize() + (data == null ? 0 : data.size());
    }

    Entry retain() {
      return new Entry(event, data == null ? null : data.retain());
    }

    void release() {
      if (data != null) {
        data.close();
      }
    }
  }

  @GuardedBy("this")
  private final NavigableMap<Long, Entry> entries = new TreeMap<>();

  private final List<Runnable> readers = new CopyOnWriteArrayList<>();

  @GuardedBy("this")
  private long sequence;

  @GuardedBy("this")
  private long bestSolution;

  @GuardedBy("this")
  private long bytes;

  private volatile boolean retired;

  @GuardedBy("this")
  private boolean discarded;

  @GuardedBy("this")
  private boolean delivered;

  /** Takes over the caller's hold on {@code data}. */
  void add(Wire.JobEvent.Builder event, @Nullable Payload data) {
    synchronized (this) {
      Entry entry = new Entry(event.setSequence(++sequence).build(), data);
      if (discarded) {
        entry.release();
        return;
      }
      put(entry);
      trim(MAX_BYTES);
    }
    readers.forEach(Runnable::run);
  }

  @GuardedBy("this")
  private void put(Entry entry) {
    entries.put(sequence, entry);
    bytes += entry.cost();
    bestSolution = entry.event.hasIncumbent() ? sequence : bestSolution;
  }

  @GuardedBy("this")
  private boolean isEssential(Entry entry) {
    return entry.event.getSequence() == sequence || entry.event.getSequence() == bestSolution;
  }

  synchronized void trim(long limit) {
    for (Iterator<Entry> oldest = entries.values().iterator();
        bytes > limit && oldest.hasNext(); ) {
      Entry entry = oldest.next();
      if (!isEssential(entry)) {
        oldest.remove();
        bytes -= entry.cost();
        entry.release();
      }
    }
  }

  /** The first event after this one that is still kept, or null if there is none yet. */
  synchronized @Nullable Entry after(long seen) {
    if (discarded) {
      Refusal gone =
          new Refusal(
              ErrorCode.NOT_FOUND,
              "the job's result is no longer kept: its own client has it, or has left");
      return new Entry(
          Wire.JobEvent.newBuilder()
              .setSequence(seen + 1)
              .setFailure(Messages.toWire(gone))
              .build(),
          null);
    }
    Map.Entry<Long, Entry> next = entries.higherEntry(seen);
    return next == null ? null : next.getValue().retain();
  }

  /** What a waiting result keeps, oldest first. The caller releases each. */
  synchronized List<Entry> snapshot() {
    List<Entry> kept = new ArrayList<>();
    long left = bytes;
    for (Entry entry : entries.values()) {
      if (left > PARKED_BYTES && !isEssential(entry)) {
        left -= entry.cost();
      } else {
        kept.add(entry.retain());
      }
    }
    return kept;
  }

  /** Puts back the next event of a {@link #snapshot}, under its old number. */
  synchronized void restore(Entry entry) {
    sequence = entry.event.getSequence();
    put(entry);
  }

  /** {@code reader} is run, on the writer's thread, after each new event. */
  void subscribe(Runnable reader) {
    readers.add(reader);
  }

  void unsubscribe(Runnable reader) {
    readers.remove(reader);
    discardIfUnread();
  }

  /** Frees all, as soon as the last reader has left. */
  void retire() {
    retired = true;
    discardIfUnread();
  }

  /** The bytes of heap that the events take, as {@link Entry#cost} estimates them. */
  synchronized long cost() {
    return bytes;
  }

  synchronized boolean hasResult() {
    return !entries.isEmpty() && entries.lastEntry().getValue().event.hasResult();
  }

  boolean hasReaders() {
    return !readers.isEmpty();
  }

  private synchronized void discardIfUnread() {
    if (retired && readers.isEmpty()) {
      discarded = true;
      entries.values().forEach(Entry::release);
      entries.clear();
    }
  }

  /** A client was sent the last event, and then closed its connection. */
  synchronized void markDelivered() {
    delivered = true;
  }

  synchronized boolean isDelivered() {
    return delivered;
  }
}
