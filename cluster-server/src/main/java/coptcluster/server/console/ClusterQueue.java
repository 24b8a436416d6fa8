package coptcluster.server.console;

import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.QueueEntry;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests that wait at this node and at all below it. Calls block. */
public final class ClusterQueue {
  /** So that the answers of a branch stay within what a link carries. */
  private static final int MAX_FROM_ANOTHER_NODE = 10_000;

  /** The first waiters. {@code total} counts those that were left out, too. */
  public record Page(List<Waiter> waiters, long total, List<MissingNode> missing) {}

  /** {@code asker} is the id of the node that asks. */
  record Wish(String asker, int most) {}

  record Part(List<Waiter> waiters, long total) {}

  private static final Query<Wish, Part> WAITERS =
      new Query<>("waiters", QueryCodec.recordQuestion(Wish.class), QueryCodec.record(Part.class));

  private final TokenDesk desk;
  private final TreeQueries tree;
  private final BatchJobs jobs;

  ClusterQueue(TokenDesk desk, TreeQueries tree, BatchJobs jobs) {
    this.desk = desk;
    this.tree = tree;
    this.jobs = jobs;
    tree.answerAbove(WAITERS, this::here);
  }

  /** An administrator gets everyone's, and anyone else their own. */
  public Page first(Caller caller, int most) {
    Answers<Part> parts = tree.gather(WAITERS, caller, new Wish(desk.nodeId(), most));
    return new Page(
        parts.values().stream()
            .flatMap(part -> part.waiters.stream())
            .sorted(Comparator.comparingInt(Waiter::place))
            .limit(most)
            .toList(),
        parts.values().stream().mapToLong(Part::total).sum(),
        parts.missing());
  }

  private Part here(Caller caller, Wish wish) {
    List<QueueEntry> shown =
        desk.ask(Scheduler::waiting).stream()
            .filter(entry -> caller.isAdministrator() || isOwn(caller, entry.request()))
            .toList();
    return new Part(
        shown.stream()
            .limit(
                wish.asker.equals(desk.nodeId())
                    ? wish.most
                    : Math.min(wish.most, MAX_FROM_ANOTHER_NODE))
            .map(entry -> Waiter.of(entry, name(caller, entry.request())))
            .toList(),
        shown.size());
  }

  /** A waiting session does not carry its secret, so only a personal key shows whose it is. */
  private boolean isOwn(Caller caller, Request waiting) {
    return waiting
        .batchJob()
        .map(job -> jobs.isListedFor(caller, job))
        .orElseGet(() -> waiting.who().proven() && caller.isSameUser(waiting.who()));
  }

  private @Nullable String name(Caller caller, Request waiting) {
    try {
      return waiting.batchJob().map(job -> jobs.status(caller, job).getName()).orElse(null);
    } catch (Refusal deletedMeanwhile) {
      return null;
    }
  }
}
