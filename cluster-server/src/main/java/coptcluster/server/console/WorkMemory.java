package coptcluster.server.console;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.server.tree.Member;
import coptcluster.server.tree.MissingNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What each node said last of its work, so that one that hangs can still be shown. There is no I/O
 * here, and any thread may call.
 */
final class WorkMemory {
  /** Work that was told longer ago than this counts as old, even if its node has not failed. */
  private static final long FRESH_MILLIS = 5_000;

  /** {@code heardMillis} is on the roster's clock. */
  record Known(NodeWork work, long heardMillis) {}

  /**
   * The memory at one moment.
   *
   * @param byName the work by its node's name
   * @param failures by address, why a node gave no answer when it was last asked
   * @param askedMillis when the nodes were last asked
   */
  record Snapshot(Map<String, Known> byName, Map<String, String> failures, long askedMillis) {
    /** The node's work since its present start, if it has told any. */
    Optional<Known> of(Member member) {
      return Optional.ofNullable(byName.get(member.name()))
          .filter(known -> member.route().contains(known.work.id()));
    }

    boolean isOld(Member member, long nowMillis) {
      return failures.containsKey(member.address())
          || of(member).map(known -> nowMillis - known.heardMillis > FRESH_MILLIS).orElse(true);
    }

    /** Whether it has failed to answer, and has sent no report since. */
    boolean isUnanswered(Member member) {
      String failure = failures.get(member.address());
      return failure != null
          && !failure.equals(MissingNode.EARLIER_RELEASE)
          && member.heardMillis() <= askedMillis;
    }
  }

  private final long startMillis;

  @GuardedBy("this")
  private Snapshot latest = new Snapshot(Map.of(), Map.of(), Long.MIN_VALUE);

  @GuardedBy("this")
  private long endedBelow;

  WorkMemory(long startMillis) {
    this.startMillis = startMillis;
  }

  /** Takes the answers of the nodes below, and forgets the nodes that are not among the members. */
  synchronized void take(
      List<NodeWork> answers, List<MissingNode> missing, List<Member> members, long askedMillis) {
    if (askedMillis < latest.askedMillis) {
      return; // A later round has overtaken this one.
    }
    Map<String, Known> byName = new HashMap<>(latest.byName);
    for (NodeWork work : answers) {
      Known before = byName.put(Member.nameIn(work.id()), new Known(work, askedMillis));
      if (before != null && before.work.id().equals(work.id())) {
        endedBelow += work.endedJobs() - before.work.endedJobs();
      } else if (work.upMillis() <= askedMillis - startMillis) {
        // What an older node did before it was first asked is left out, or it would show as a
        // burst.
        endedBelow += work.endedJobs();
      }
    }
    byName.keySet().retainAll(members.stream().map(Member::name).collect(Collectors.toSet()));
    Map<String, String> failures = new HashMap<>();
    missing.forEach(node -> failures.put(node.node(), node.reason()));
    latest = new Snapshot(byName, failures, askedMillis);
  }

  synchronized Snapshot snapshot() {
    return latest;
  }

  /** The jobs that have ended below this node since it started. It never falls. */
  synchronized long endedBelow() {
    return endedBelow;
  }
}
