package coptcluster.server.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.history.History;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.scheduling.Who;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.session.AllocationView;
import coptcluster.server.session.SessionView;
import coptcluster.server.session.Sessions;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.QueryCodec.Nothing;
import coptcluster.server.tree.Roster;
import coptcluster.server.tree.Tree;
import java.net.InetAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node and all below it, as one cluster. Calls block, but never for a node that hangs. */
public final class Console {
  private static final Logger LOG = LoggerFactory.getLogger(Console.class);
  private static final Query<Nothing, NodeWork> WORK =
      new Query<>("work", QueryCodec.NO_QUESTION, QueryCodec.record(NodeWork.class));
  private static final Caller SELF =
      new Caller(Wire.Role.ROLE_TOOL, InetAddress.getLoopbackAddress(), "console", "");

  /** However many are looking, the nodes below are asked at most this often. */
  private static final long REUSE_MILLIS = 500;

  /** A view waits this long for their answers, and then makes do with the earlier ones. */
  private static final long PATIENCE_MILLIS = 700;

  /** What it needs of its daemon. */
  public record Parts(
      TokenDesk desk,
      Tree tree,
      Sessions sessions,
      BatchJobs jobs,
      History history,
      Executor blocking) {}

  private final Parts daemon;
  private final Roster roster;
  private final long startMillis;
  private final WorkMemory memory;
  private final ClusterQueue queue;
  private final BatchOwners batchOwners;
  private final AtomicLong endedHere = new AtomicLong();
  private volatile Supplier<Optional<Object>> provision = Optional::empty;

  @GuardedBy("this")
  private CompletableFuture<?> round = CompletableFuture.completedFuture(true);

  @GuardedBy("this")
  private long nextRoundMillis = Long.MIN_VALUE;

  public Console(Parts daemon) {
    this.daemon = daemon;
    roster = daemon.tree.roster();
    startMillis = roster.now();
    memory = new WorkMemory(startMillis);
    queue = new ClusterQueue(daemon.desk, daemon.tree.queries(), daemon.jobs);
    batchOwners = new BatchOwners(daemon.tree.queries(), daemon.jobs);
    daemon.history.onEntry(entry -> endedHere.incrementAndGet());
    daemon.tree.queries().answerAbove(WORK, (caller, nothing) -> ownWork());
  }

  /** Call it once all other commands have been registered. */
  public void register(Commands commands) {
    provision =
        () ->
            Optional.ofNullable(
                commands.run(new Invocation(SELF, "getnodes", List.of())).facts().get("provision"));
    new ClusterListings(this).register(commands);
    new NodeCommand(daemon.tree.queries(), commands).register();
  }

  public ClusterQueue queue() {
    return queue;
  }

  /** An administrator sees all holders, and anyone else their own. */
  public ClusterView view(Caller caller) {
    awaitRound();
    Predicate<NodeWork.Held> isShown = caller.isAdministrator() ? held -> true : ownedBy(caller);
    return known(isShown, provision.get().orElse(null));
  }

  /** The view for the daemon's own use. It has all holders, and nothing of Slurm. */
  public ClusterView view() {
    awaitRound();
    return known();
  }

  private Predicate<NodeWork.Held> ownedBy(Caller caller) {
    // The node that runs a batch job does not know its owner's secret, but the job's home does.
    Set<String> jobs = batchOwners.ownAmong(caller, known().holders());
    return held ->
        held.owner().isListedFor(caller)
            || jobs.contains(Objects.toString(held.holder().job(), ""));
  }

  private void awaitRound() {
    var unused =
        startRound()
            .thenApply(done -> true)
            .completeOnTimeout(false, PATIENCE_MILLIS, MILLISECONDS)
            .join();
  }

  /** The view after every node has answered, or has been found to hang. */
  ClusterView freshView() {
    if (!isAlone()) {
      askBelow();
    }
    return known();
  }

  boolean isAlone() {
    return roster.members().isEmpty();
  }

  /** The jobs that have ended in the cluster since this node started, as of the last view. */
  public long endedJobs() {
    return endedHere.get() + memory.endedBelow();
  }

  /** Something has been changed, so the next view asks the nodes again. */
  public synchronized void noteChange() {
    nextRoundMillis = Long.MIN_VALUE;
  }

  private ClusterView known() {
    return known(held -> true, null);
  }

  private ClusterView known(Predicate<NodeWork.Held> isShown, @Nullable Object slurm) {
    return new ClusterPicture(
            Instant.now().truncatedTo(ChronoUnit.MILLIS),
            roster.now(),
            daemon.desk.ask(Scheduler::status),
            ownWork(),
            roster.members(),
            memory.snapshot())
        .view(isShown, daemon.tree.parentLink().orElse(null), slurm);
  }

  private synchronized CompletableFuture<?> startRound() {
    if (round.isDone() && roster.now() >= nextRoundMillis && !isAlone()) {
      nextRoundMillis = roster.now() + REUSE_MILLIS;
      round = CompletableFuture.runAsync(this::askBelow, daemon.blocking);
    }
    return round;
  }

  private void askBelow() {
    long askedMillis = roster.now();
    try {
      Answers<NodeWork> answers = daemon.tree.queries().gather(WORK, SELF, Nothing.NOTHING);
      List<NodeWork> all = answers.values();
      memory.take(all.subList(1, all.size()), answers.missing(), roster.members(), askedMillis);
    } catch (RuntimeException e) {
      LOG.warn("cannot ask the nodes below for their work: {}", e.toString());
    }
  }

  private NodeWork ownWork() {
    String node = daemon.desk.address();
    List<NodeWork.Held> held = new ArrayList<>();
    for (SessionView session : daemon.sessions.views()) {
      held.add(new NodeWork.Held(Holder.of(node, session), session.caller().owner()));
    }
    for (AllocationView allocation : daemon.sessions.allocations()) {
      Who who = allocation.lease().request().who();
      held.add(
          new NodeWork.Held(
              Holder.of(node, allocation), new Owner(who.user(), who.proven(), Owner.NO_SECRET)));
    }
    return new NodeWork(
        daemon.desk.nodeId(),
        held,
        daemon.desk.ask(Scheduler::waitingCount),
        endedHere.get(),
        roster.now() - startMillis);
  }
}
