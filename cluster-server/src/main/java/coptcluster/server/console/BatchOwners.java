package coptcluster.server.console;

import coptcluster.server.batch.BatchJobs;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks the homes of running batch jobs which of them belong to a caller. Calls block. */
final class BatchOwners {
  record Jobs(List<String> ids) {}

  private static final Query<Jobs, Jobs> OWN =
      new Query<>("ownjobs", QueryCodec.recordQuestion(Jobs.class), QueryCodec.record(Jobs.class));

  private final TreeQueries tree;
  private final BatchJobs jobs;

  BatchOwners(TreeQueries tree, BatchJobs jobs) {
    this.tree = tree;
    this.jobs = jobs;
    tree.answerAbove(OWN, this::ownHere);
  }

  /** The ids of the caller's own among the batch jobs that these holders run. */
  Set<String> ownAmong(Caller caller, List<Holder> holders) {
    Jobs namesakes =
        new Jobs(
            holders.stream()
                .filter(holder -> holder.kind().equals(HistoryEntry.BATCH))
                .filter(holder -> holder.user().equals(caller.user()))
                .map(Holder::job)
                .filter(Objects::nonNull)
                .toList());
    List<Jobs> own =
        namesakes.ids.stream().allMatch(jobs::isNamedIn)
            ? List.of(ownHere(caller, namesakes))
            : tree.gather(OWN, caller, namesakes).values();
    return own.stream().flatMap(found -> found.ids.stream()).collect(Collectors.toSet());
  }

  private Jobs ownHere(Caller caller, Jobs asked) {
    return new Jobs(asked.ids.stream().filter(id -> jobs.isListedFor(caller, id)).toList());
  }
}
