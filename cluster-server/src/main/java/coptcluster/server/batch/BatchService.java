package coptcluster.server.batch;

import coptcluster.batch.BatchIds;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Peer;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.TreeQueries;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Offers a home's batch jobs on the daemon's port, and knows the way to other homes. */
public final class BatchService {
  private static final Query<String, Boolean> FIND_SWEEP = Query.whether("findsweep");
  private static final Query<String, Boolean> FIND_JOB = Query.whether("findjob");

  /** Each request that waits for jobs, follows a log or fetches a solution holds a thread. */
  private static final int MAX_FOLLOWERS = 2_000;

  private static final Set<Wire.Frame.BodyCase> REQUESTS =
      EnumSet.of(
          Wire.Frame.BodyCase.SUBMIT,
          Wire.Frame.BodyCase.ASK_JOBS,
          Wire.Frame.BodyCase.LIST_JOBS,
          Wire.Frame.BodyCase.READ_LOG,
          Wire.Frame.BodyCase.FETCH_SOLUTION);

  private final BatchJobs jobs;
  private final BatchContext context;
  private final TreeQueries tree;
  private final Semaphore followers = new Semaphore(MAX_FOLLOWERS);

  public BatchService(BatchJobs jobs, BatchContext context, TreeQueries tree) {
    this.jobs = jobs;
    this.context = context;
    this.tree = tree;
    tree.answer(FIND_SWEEP, this::hasSweep);
    tree.answer(FIND_JOB, (caller, jobId) -> jobs.isHome(jobId));
  }

  /**
   * What serves a client: batch jobs if its first request is about them, and else {@code other}.
   */
  public Conversation converse(Peer peer, Conversation other) {
    return new Conversation() {
      private @Nullable Conversation chosen;

      @Override
      public void onFrame(Wire.Frame frame) {
        if (chosen == null) {
          chosen =
              REQUESTS.contains(frame.getBodyCase())
                  ? new BatchConversation(peer, jobs, BatchService.this, context)
                  : other;
        }
        chosen.onFrame(frame);
      }

      @Override
      public void onWritable() {
        Objects.requireNonNullElse(chosen, other).onWritable();
      }

      @Override
      public void onClosed(Disconnect how) {
        Objects.requireNonNullElse(chosen, other).onClosed(how);
      }
    };
  }

  /**
   * The address of the job's home, if that is another node. Empty if this node is the one to
   * answer, even if only to say that there is no such job. It blocks.
   */
  Optional<String> otherHome(String jobId, Caller caller) {
    if (jobs.isHome(jobId)) {
      return Optional.empty();
    }
    String own = context.desk().address();
    List<String> named = tree.locateAll(jobId, caller);
    // A copied DataFolder has jobs under another node's name, so the name may not settle it.
    Optional<String> home =
        named.size() == 1
            ? Optional.of(named.get(0))
            : tree.nodesThatHave(FIND_JOB, caller, jobId).stream().findFirst();
    if (home.isEmpty() && named.isEmpty() && !jobs.isNamedIn(jobId)) {
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          "the home of job "
              + jobId
              + " is unreachable: node "
              + BatchIds.home(jobId)
              + " is not in the cluster now; try again when it is back");
    }
    return home.filter(address -> !address.equals(own));
  }

  /** Another node at which the caller has a sweep of this name. */
  Optional<String> sweepHome(String sweep, Caller caller) {
    List<String> homes = tree.nodesThatHave(FIND_SWEEP, caller, sweep);
    return homes.contains(context.desk().address()) ? Optional.empty() : homes.stream().findFirst();
  }

  /** Refuses a sweep that is at this node and at another too, since a list is of one node. */
  void requireOneHome(String sweep, Caller caller) {
    List<String> homes;
    try {
      homes = tree.nodesThatHave(FIND_SWEEP, caller, sweep);
    } catch (Refusal cutOff) {
      return; // A node that is away must not keep users from the jobs that are here.
    }
    if (homes.size() > 1) {
      throw new Refusal(
          ErrorCode.INVALID,
          "sweep %s has jobs at several nodes (%s), so a list would show only part of it; name its jobs by their ids, which the root's dashboard shows"
              .formatted(sweep, String.join(", ", homes)));
    }
  }

  private boolean hasSweep(Caller caller, String sweep) {
    Caller owner = caller.inRole(Wire.Role.ROLE_CLIENT);
    JobSearch search = new JobSearch("", sweep, "", Set.of(), "", 1);
    return !jobs.list(owner, search).isEmpty() || jobs.hasUnlisted(owner, sweep);
  }

  void whileFollowing(Runnable request) {
    if (!followers.tryAcquire()) {
      throw new Refusal(
          ErrorCode.TOO_MANY_CONNECTIONS,
          "the server has its limit of "
              + MAX_FOLLOWERS
              + " clients that follow batch jobs; try again later");
    }
    try {
      request.run();
    } finally {
      followers.release();
    }
  }
}
