package coptcluster.server.web.watch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.console.ClusterView;
import coptcluster.server.console.Console;
import coptcluster.server.memory.MemoryGuard;
import coptcluster.server.network.Caller;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.ParentLink;
import coptcluster.server.tree.TreeQueries;
import coptcluster.server.tree.TreeSurvey;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the figures of the node and its cluster, and remembers the last hour of them. */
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
  private final Console console;
  private final LongSupplier endedJobs;
  private final Deque<NodeFigures> samples = new ConcurrentLinkedDeque<>();
  private volatile @Nullable Routine sampling;

  @GuardedBy("this")
  private @Nullable NodeFigures latest;

  @GuardedBy("this")
  private long latestNanos;

  public NodeWatch(
      TokenDesk desk,
      MemoryGuard guard,
      TreeQueries queries,
      Console console,
      LongSupplier endedJobs) {
    this.desk = desk;
    this.guard = guard;
    this.queries = queries;
    this.console = console;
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
    ClusterView cluster = console.view();
    ParentLink parent = cluster.parent();
    int lost = cluster.count(ClusterView.State.LOST);
    return new NodeFigures(
        Instant.ofEpochMilli(System.currentTimeMillis()).toString(),
        own.address(),
        Protocol.productVersion(),
        own.pauses().contains(Pause.DRAINING),
        cluster.nodes().size() - lost,
        new NodeFigures.TokenUse(own.used().tokens(), own.inventory().tokens()),
        new NodeFigures.TokenUse(cluster.tokens().used(), cluster.tokens().total()),
        desk.ask(Scheduler::waitingCount),
        endedJobs.getAsLong(),
        new NodeFigures.MemoryFigures(
            memory.reading().usedBytes() >> 20,
            memory.reading().totalBytes() >> 20,
            memory.defence(),
            memory.marks().soft(),
            memory.marks().hard(),
            memory.marks().fatal(),
            memory.evictions()),
        cluster.waiting(),
        console.endedJobs(),
        lost,
        cluster.count(ClusterView.State.SILENT),
        parent != null && !parent.linked(),
        parent != null && parent.linked());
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
