package coptcluster.server.scheduling.node;

import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Person;
import coptcluster.server.scheduling.QueueEntry;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The requests that wait at this node, their deadlines, and whether the root knows of them. */
final class LocalQueue {
  /** How long a request that will not wait gives the root to answer at all. */
  private static final long ANSWER_MILLIS = 3_000;

  /** A token that was just freed on another node may not have been reported to the root yet. */
  private static final long REPORT_DELAY_MILLIS = 300;

  /** How long a request that will not wait still gives jobs that are being stopped for it. */
  private static final long STOP_MILLIS = 30_000;

  /** One waiting request. */
  static final class Entry {
    final Request request;
    final long arrivalMillis;
    final boolean mayWait;
    private long deadlineMillis;
    private long sentMillis;

    /** The root's last word on why it waits; empty until the root has accepted it. */
    String reason = "";

    private int place;

    /** Jobs are being stopped for it, and it waits for them until then. */
    private boolean soon;

    private long lastHopeMillis = Long.MAX_VALUE;

    private Entry(Request request, long arrivalMillis, boolean mayWait, long deadlineMillis) {
      this.request = request;
      this.arrivalMillis = arrivalMillis;
      this.mayWait = mayWait;
      this.deadlineMillis = deadlineMillis;
    }
  }

  private final Map<String, Entry> byId = new LinkedHashMap<>();
  private final NavigableSet<Entry> byDeadline =
      new TreeSet<>(
          Comparator.<Entry>comparingLong(entry -> entry.deadlineMillis)
              .thenComparing(entry -> entry.request.id()));

  /** In the order in which they were last sent. */
  private final Set<Entry> unanswered = new LinkedHashSet<>();

  TreeMessage.Enqueue add(Request request, long waitedMillis, long waitMillis, long now) {
    long deadline =
        now + (waitMillis == 0 ? ANSWER_MILLIS : Math.min(waitMillis, Long.MAX_VALUE / 2));
    Entry entry = new Entry(request, now - waitedMillis, waitMillis > 0, deadline);
    byId.put(request.id(), entry);
    byDeadline.add(entry);
    return enqueue(entry, now);
  }

  private TreeMessage.Enqueue enqueue(Entry entry, long now) {
    unanswered.remove(entry);
    unanswered.add(entry);
    entry.sentMillis = now;
    return new TreeMessage.Enqueue(
        entry.request, now - entry.arrivalMillis, !entry.reason.isEmpty());
  }

  /** Notes that the root has queued a request. */
  void accept(Entry entry, TreeMessage.Enqueued word, long now) {
    if (!entry.mayWait && (entry.reason.isEmpty() || entry.soon != word.soon())) {
      byDeadline.remove(entry);
      entry.lastHopeMillis = Math.min(entry.lastHopeMillis, now + STOP_MILLIS);
      entry.deadlineMillis = word.soon() ? entry.lastHopeMillis : now + REPORT_DELAY_MILLIS;
      byDeadline.add(entry);
    }
    entry.place = word.place();
    entry.reason = word.reason();
    entry.soon = word.soon();
    unanswered.remove(entry);
  }

  @Nullable Entry find(String requestId) {
    return byId.get(requestId);
  }

  @Nullable Entry remove(String requestId) {
    Entry entry = byId.remove(requestId);
    if (entry != null) {
      byDeadline.remove(entry);
      unanswered.remove(entry);
    }
    return entry;
  }

  List<Entry> overdue(long now) {
    return byDeadline.stream().takeWhile(entry -> entry.deadlineMillis <= now).toList();
  }

  /** The requests to send again because no answer came. */
  List<TreeMessage.Enqueue> resend(long now) {
    List<Entry> due =
        unanswered.stream()
            .takeWhile(entry -> now - entry.sentMillis >= SchedulerSettings.RESEND_MILLIS)
            .toList();
    return due.stream().map(entry -> enqueue(entry, now)).toList();
  }

  /** Every request, for a root that does not know them: in the order of the queue. */
  List<TreeMessage.Enqueue> announceAll(long now) {
    return inOrder().stream().map(entry -> enqueue(entry, now)).toList();
  }

  /**
   * The places that the root has told. It leaves small changes out, so each person's are dealt to
   * their requests in order, or a sweep would look shuffled.
   */
  Map<String, Integer> toldPlaces() {
    Map<String, Integer> places = new HashMap<>();
    for (List<Entry> own :
        inOrder().stream()
            .filter(entry -> entry.place > 0)
            .collect(Collectors.groupingBy(entry -> Person.of(entry.request.who())))
            .values()) {
      Iterator<Integer> told = own.stream().map(entry -> entry.place).sorted().iterator();
      own.forEach(entry -> places.put(entry.request.id(), told.next()));
    }
    return places;
  }

  /** One that has no place is on offer to a node, and comes first. */
  List<QueueEntry> describe(Map<String, Integer> places, String address, long now) {
    return inOrder().stream()
        .sorted(Comparator.comparingInt(entry -> places.getOrDefault(entry.request.id(), 0)))
        .map(
            entry ->
                new QueueEntry(
                    entry.request,
                    places.getOrDefault(entry.request.id(), 1),
                    address,
                    now - entry.arrivalMillis,
                    entry.reason.isEmpty() ? Obstacle.NONE.reason(Requirements.ANY) : entry.reason))
        .toList();
  }

  private List<Entry> inOrder() {
    return byId.values().stream()
        .sorted(
            Comparator.<Entry, Boolean>comparing(entry -> entry.request.isSpare())
                .thenComparingInt(entry -> -entry.request.priority())
                .thenComparingLong(entry -> entry.arrivalMillis))
        .toList();
  }

  int size() {
    return byId.size();
  }
}
