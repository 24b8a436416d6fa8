package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Request;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** The queue, and behind all of it the requests for spare tokens, which take turns of their own. */
record Queues(WaitQueue ordinary, WaitQueue spare) {
  Queues(Ranking ranking, int maxQueue) {
    this(new WaitQueue(ranking, maxQueue), new WaitQueue(ranking, maxQueue));
  }

  WaitQueue of(Request request) {
    return request.isSpare() ? spare : ordinary;
  }

  void add(PendingRequest pending) {
    of(pending.request).add(pending);
  }

  /** Whether it was there. */
  boolean remove(PendingRequest pending) {
    return of(pending.request).remove(pending);
  }

  /** How many wait in the other part, and so are ahead of it in any case. */
  int ahead(Request request) {
    return request.isSpare() ? ordinary.size() : 0;
  }

  /** Passes on each request with its place, where 1 is next. */
  void forEachInOrder(long now, ObjIntConsumer<PendingRequest> action) {
    int place = 0;
    for (WaitQueue part : List.of(ordinary, spare)) {
      for (PendingRequest pending : part.inOrder(now)) {
        action.accept(pending, ++place);
      }
    }
  }
}
