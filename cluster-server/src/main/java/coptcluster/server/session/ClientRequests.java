package coptcluster.server.session;

import coptcluster.server.scheduling.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The requests that wait at this node, and the parts of allocations that it holds. */
final class ClientRequests {
  private final Set<ClientRequest> all = ConcurrentHashMap.newKeySet();
  private final LongSupplier numbers;

  ClientRequests(LongSupplier numbers) {
    this.numbers = numbers;
  }

  void add(ClientRequest each) {
    all.add(each);
  }

  void remove(ClientRequest each) {
    all.remove(each);
  }

  /** The ThreadID for a part of an allocation. */
  long nextNumber() {
    return numbers.getAsLong();
  }

  List<AllocationView> allocations() {
    return all.stream()
        .flatMap(each -> each.allocation().stream())
        .sorted(Comparator.comparingLong(AllocationView::number))
        .toList();
  }

  List<Request> revoke(Predicate<Request> chosen, String reason) {
    List<Request> revoked = new ArrayList<>();
    for (ClientRequest each : all) {
      if (chosen.test(each.request()) && each.revoke(reason)) {
        revoked.add(each.request());
      }
    }
    return revoked;
  }
}
