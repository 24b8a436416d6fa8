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
final class Applicants {
  private final Set<Applicant> all = ConcurrentHashMap.newKeySet();
  private final LongSupplier numbers;

  Applicants(LongSupplier numbers) {
    this.numbers = numbers;
  }

  void add(Applicant applicant) {
    all.add(applicant);
  }

  void remove(Applicant applicant) {
    all.remove(applicant);
  }

  /** The ThreadID for a part of an allocation. */
  long nextNumber() {
    return numbers.getAsLong();
  }

  List<AllocationView> allocations() {
    return all.stream()
        .flatMap(applicant -> applicant.allocation().stream())
        .sorted(Comparator.comparingLong(AllocationView::number))
        .toList();
  }

  List<Request> revoke(Predicate<Request> chosen, String reason) {
    List<Request> revoked = new ArrayList<>();
    for (Applicant applicant : all) {
      if (chosen.test(applicant.request()) && applicant.revoke(reason)) {
        revoked.add(applicant.request());
      }
    }
    return revoked;
  }
}
