package coptcluster.server.scheduling;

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
final class Lobby {
  /** How long a request that will not wait gives the root to answer at all. */
  private static final long ANSWER_MILLIS = 3_000;

  /** A token that was just freed on another node may not have been reported to the root yet. */
  private static final long REPORT_DELAY_MILLIS = 300;

  /** One waiting request. */
  static final class Waiter {
    final Request request;
    final long arrivalMillis;
    final boolean mayWait;
    private long deadlineMillis;
    private long sentMillis;

    /** The root's last word on why it waits; empty until the root has accepted it. */
    String reason = "";

    private int place;

    private Waiter(Request request, long arrivalMillis, boolean mayWait, long deadlineMillis) {
      this.request = request;
      this.arrivalMillis = arrivalMillis;
      this.mayWait = mayWait;
      this.deadlineMillis = deadlineMillis;
    }
  }

  private final Map<String, Waiter> waiters = new LinkedHashMap<>();
  private final NavigableSet<Waiter> byDeadline =
      new TreeSet<>(
          Comparator.<Waiter>comparingLong(waiter -> waiter.deadlineMillis)
              .thenComparing(waiter -> waiter.request.id()));

  /** In the order in which they were last sent. */
  private final Set<Waiter> unanswered = new LinkedHashSet<>();

  TreeMessage.Want add(Request request, long waitedMillis, long waitMillis, long now) {
    long deadline =
        now + (waitMillis == 0 ? ANSWER_MILLIS : Math.min(waitMillis, Long.MAX_VALUE / 2));
    Waiter waiter = new Waiter(request, now - waitedMillis, waitMillis > 0, deadline);
    waiters.put(request.id(), waiter);
    byDeadline.add(waiter);
    return want(waiter, now);
  }

  private TreeMessage.Want want(Waiter waiter, long now) {
    unanswered.remove(waiter);
    unanswered.add(waiter);
    waiter.sentMillis = now;
    return new TreeMessage.Want(
        waiter.request, now - waiter.arrivalMillis, !waiter.reason.isEmpty());
  }

  /** Notes that the root has queued a request. */
  void accept(Waiter waiter, int place, String reason, long now) {
    if (!waiter.mayWait && waiter.reason.isEmpty()) {
      byDeadline.remove(waiter);
      waiter.deadlineMillis = now + REPORT_DELAY_MILLIS;
      byDeadline.add(waiter);
    }
    waiter.place = place;
    waiter.reason = reason;
    unanswered.remove(waiter);
  }

  @Nullable Waiter find(String requestId) {
    return waiters.get(requestId);
  }

  @Nullable Waiter remove(String requestId) {
    Waiter waiter = waiters.remove(requestId);
    if (waiter != null) {
      byDeadline.remove(waiter);
      unanswered.remove(waiter);
    }
    return waiter;
  }

  List<Waiter> overdue(long now) {
    return byDeadline.stream().takeWhile(waiter -> waiter.deadlineMillis <= now).toList();
  }

  /** The requests to send again because no answer came. */
  List<TreeMessage.Want> resend(long now) {
    List<Waiter> due =
        unanswered.stream()
            .takeWhile(waiter -> now - waiter.sentMillis >= SchedulerSettings.RESEND_MILLIS)
            .toList();
    return due.stream().map(waiter -> want(waiter, now)).toList();
  }

  /** Every request, for a root that does not know them: in the order of the queue. */
  List<TreeMessage.Want> announceAll(long now) {
    return inOrder().stream().map(waiter -> want(waiter, now)).toList();
  }

  /**
   * The places that the root has told. It leaves small changes out, so each person's are dealt to
   * their requests in order, or a sweep would look shuffled.
   */
  Map<String, Integer> toldPlaces() {
    Map<String, Integer> places = new HashMap<>();
    for (List<Waiter> own :
        inOrder().stream()
            .filter(waiter -> waiter.place > 0)
            .collect(Collectors.groupingBy(waiter -> Person.of(waiter.request.who())))
            .values()) {
      Iterator<Integer> told = own.stream().map(waiter -> waiter.place).sorted().iterator();
      own.forEach(waiter -> places.put(waiter.request.id(), told.next()));
    }
    return places;
  }

  /** One that has no place is on offer to a node, and comes first. */
  List<QueueEntry> entries(Map<String, Integer> places, String address, long now) {
    return inOrder().stream()
        .sorted(Comparator.comparingInt(waiter -> places.getOrDefault(waiter.request.id(), 0)))
        .map(
            waiter ->
                new QueueEntry(
                    waiter.request,
                    places.getOrDefault(waiter.request.id(), 1),
                    address,
                    now - waiter.arrivalMillis,
                    waiter.reason.isEmpty()
                        ? Obstacle.NONE.reason(Requirements.ANY)
                        : waiter.reason))
        .toList();
  }

  private List<Waiter> inOrder() {
    return waiters.values().stream()
        .sorted(
            Comparator.<Waiter>comparingInt(waiter -> -waiter.request.priority())
                .thenComparingLong(waiter -> waiter.arrivalMillis))
        .toList();
  }

  int size() {
    return waiters.size();
  }
}
