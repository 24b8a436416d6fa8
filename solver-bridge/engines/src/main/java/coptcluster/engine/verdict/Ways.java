package coptcluster.engine.verdict;

import coptcluster.engine.Solver;
import coptcluster.model.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways to solve one problem whose answers have not been found at fault. */
final class Ways {
  static final String INTEGER_TOLERANCE = "IntTol";

  private final Way first;
  private final List<Solver> peers;
  private final Problem problem;

  /** Listed when first needed, since an answer with a certificate needs no other way. */
  private @Nullable List<Way> listed;

  Ways(Way first, List<Solver> peers, Problem problem) {
    this.first = first;
    this.peers = peers;
    this.problem = problem;
  }

  /** The first way and its variants come first, and then each peer with its own. */
  private List<Way> open() {
    if (listed == null) {
      List<Way> all = new ArrayList<>();
      add(first, all);
      peers.forEach(peer -> add(Way.borrowing(peer, first.parameters()), all));
      listed = all;
    }
    return listed;
  }

  private void add(Way plain, List<Way> open) {
    open.add(plain);
    plain.solver().otherWays(problem).stream()
        .map(plain::with)
        .filter(way -> !way.equals(plain))
        .forEach(open::add);
    if (!problem.isMip() && problem.objective().quadratic().count() == 0) {
      // Tiny costs hide behind the usual tolerance.
      Optional.of(plain.withLeast("DualTol"))
          .filter(way -> !way.equals(plain))
          .ifPresent(open::add);
    }
  }

  /** Each solver as it comes, for an LP that is made from the problem. */
  List<Way> plain() {
    return Stream.concat(Stream.of(first.solver()), peers.stream())
        .map(solver -> Way.borrowing(solver, first.parameters()))
        .toList();
  }

  /** Who can check an answer that came this way, with its own solver's other ways first or last. */
  List<Way> challengers(Way checked, boolean ownFirst) {
    return open().stream()
        .filter(way -> !way.equals(checked))
        .sorted(Comparator.comparing(way -> way.sharesSolverWith(checked) != ownFirst))
        .toList();
  }

  void discard(Way way) {
    open().remove(way);
  }

  /** From now on all ways keep integers as whole as they can, and this one is tried so first. */
  void tightenIntegers(Way failed) {
    open().replaceAll(way -> way.withLeast(INTEGER_TOLERANCE));
    Way tight = failed.withLeast(INTEGER_TOLERANCE);
    if (!tight.equals(failed)) {
      open().add(0, tight);
    }
  }

  /** A way that has just finished in a second search's time is the quickest to a new answer. */
  void prefer(Way way) {
    if (open().remove(way)) {
      open().add(0, way);
    }
  }

  Optional<Way> takeNext() {
    return open().isEmpty() ? Optional.empty() : Optional.of(open().remove(0));
  }

  boolean isEmpty() {
    return open().isEmpty();
  }
}
