package coptcluster.server.web.watch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.memory.MemoryGuard;
import coptcluster.server.network.Caller;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.TreeQueries;
import coptcluster.server.tree.TreeSurvey;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the node's state, and remembers the last hour of it. */
public final class NodeWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeWatch.class);
  private static final int SAMPLE_SECONDS = 5;
  private static final int MAX_SAMPLES = 720;

  /** However many are looking, the scheduler is asked for them at most this often. */
  private static final Duration FRESH = Duration.ofMillis(500);

  private static final Caller SELF =
      new Caller(Wire.Role.ROLE_TOOL, InetAddress.getLoopbackAddress(), "dashboard", "web");

  private final TokenDesk desk;
  private final MemoryGuard guard;
  private final TreeQueries queries;
  private final LongSupplier endedJobs;
  private final Deque<NodeFigures> samples = new ConcurrentLinkedDeque<>();
  private volatile @Nullable Routine sampling;

  @GuardedBy("this")
  private @Nullable NodeFigures latest;

  @GuardedBy("this")
  private long latestNanos;

  public NodeWatch(TokenDesk desk, MemoryGuard guard, TreeQueries queries, LongSupplier endedJobs) {
    this.desk = desk;
    this.guard = guard;
    this.queries = queries;
    this.endedJobs = endedJobs;
  }

  public void start() {
    sampling =
        Routine.start(
            "web-samples", Duration.ofSeconds(1), Duration.ofSeconds(SAMPLE_SECONDS), this::sample);
  }

  private void sample() {
    try {
      samples.add(now());
      if (samples.size() > MAX_SAMPLES) {
        samples.remove();
      }
    } catch (RuntimeException e) {
      LOG.debug("the dashboard misses a sample: {}", e.toString());
    }
  }

  /** Oldest first. */
  public List<NodeFigures> samples() {
    return List.copyOf(samples);
  }

  public synchronized NodeFigures recent() {
    if (latest == null || System.nanoTime() - latestNanos > FRESH.toNanos()) {
      latest = now();
      latestNanos = System.nanoTime();
    }
    return latest;
  }

  public NodeFigures now() {
    MemoryGuard.Status memory = guard.status();
    NodeStatus own = desk.ask(Scheduler::status);
    List<NodeStatus> tree = new ArrayList<>(desk.ask(Scheduler::knownNodes));
    // The planner's view of this node may lag behind the node's own.
    tree.removeIf(node -> node.id().equals(own.id()));
    tree.add(own);
    return new NodeFigures(
        Instant.ofEpochMilli(System.currentTimeMillis()).toString(),
        own.address(),
        Protocol.productVersion(),
        own.pauses().contains(Pause.DRAINING),
        tree.size(),
        tokens(List.of(own)),
        tokens(tree),
        desk.ask(Scheduler::waitingCount),
        endedJobs.getAsLong(),
        new NodeFigures.MemoryFigures(
            memory.reading().usedBytes() >> 20,
            memory.reading().totalBytes() >> 20,
            memory.defence(),
            memory.marks().soft(),
            memory.marks().hard(),
            memory.marks().fatal(),
            memory.evictions()));
  }

  private static NodeFigures.TokenUse tokens(List<NodeStatus> nodes) {
    return new NodeFigures.TokenUse(
        nodes.stream().mapToLong(node -> node.used().tokens()).sum(),
        nodes.stream().mapToLong(node -> node.inventory().tokens()).sum());
  }

  public List<TreeSurvey.Node> nodes() {
    return TreeSurvey.take(queries, SELF);
  }

  @Override
  public void close() {
    Routine started = sampling;
    if (started != null) {
      started.close();
    }
  }
}
