package coptcluster.server.web.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.network.Caller;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.node.Scheduler;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the node's state through the tool's own commands, and remembers the last hour of it. */
public final class NodeWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeWatch.class);
  private static final int SAMPLE_SECONDS = 5;
  private static final int MAX_SAMPLES = 720;

  /** However many are looking, the scheduler is asked for them at most this often. */
  private static final Duration FRESH = Duration.ofMillis(500);

  private static final Caller SELF =
      new Caller(Wire.Role.ROLE_TOOL, InetAddress.getLoopbackAddress(), "dashboard", "web");

  /** Made when the first sample is due, so that the daemon's start does not wait for Jackson. */
  private static final class Trees {
    static final JsonMapper MAPPER = new JsonMapper();
  }

  private final Commands commands;
  private final TokenDesk desk;
  private final LongSupplier endedJobs;
  private final Deque<NodeFigures> samples = new ConcurrentLinkedDeque<>();
  private volatile @Nullable Routine sampling;
  private @Nullable NodeFigures latest;
  private long latestNanos;

  public NodeWatch(Commands commands, TokenDesk desk, LongSupplier endedJobs) {
    this.commands = commands;
    this.desk = desk;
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
    JsonNode info = run("getinfo");
    JsonNode memory = info.required("memory");
    NodeStatus own = desk.ask(Scheduler::status);
    List<NodeStatus> tree = new ArrayList<>(desk.ask(Scheduler::knownNodes));
    // The planner's view of this node may lag behind the node's own.
    tree.removeIf(node -> node.id().equals(own.id()));
    tree.add(own);
    return new NodeFigures(
        Instant.ofEpochMilli(System.currentTimeMillis()).toString(),
        own.address(),
        info.required("version").asText(),
        own.pauses().contains(Pause.DRAINING),
        tree.size(),
        tokens(List.of(own)),
        tokens(tree),
        info.required("queueSize").asInt(),
        endedJobs.getAsLong(),
        new NodeFigures.MemoryFigures(
            memory.required("usedMegabytes").asLong(),
            memory.required("totalMegabytes").asLong(),
            memory.required("defense").asText(),
            memory.required("soft").asDouble(),
            memory.required("hard").asDouble(),
            memory.required("fatal").asDouble(),
            memory.required("evictions").asLong()));
  }

  private static NodeFigures.TokenUse tokens(List<NodeStatus> nodes) {
    return new NodeFigures.TokenUse(
        nodes.stream().mapToLong(node -> node.used().tokens()).sum(),
        nodes.stream().mapToLong(node -> node.inventory().tokens()).sum());
  }

  /** Every node of the tree, each naming its parent. One that does not answer has an error. */
  public List<JsonNode> nodes() {
    JsonNode answers = run("getnodes", "--all").required("nodes");
    Map<String, String> parents = new HashMap<>();
    answers.forEach(
        node ->
            node.path("children")
                .forEach(
                    child -> parents.put(child.path("node").asText(), node.path("node").asText())));
    List<JsonNode> nodes = new ArrayList<>();
    for (JsonNode answer : answers) {
      nodes.add(
          ((ObjectNode) answer)
              .retain(
                  "node",
                  "availableTokens",
                  "totalTokens",
                  "engines",
                  "groups",
                  "paused",
                  "load",
                  "provision",
                  "error")
              .put("parent", parents.get(answer.path("node").asText())));
    }
    return nodes;
  }

  private JsonNode run(String command, String... arguments) {
    return Trees.MAPPER.valueToTree(
        commands.run(new Invocation(SELF, command, List.of(arguments))).facts());
  }

  @Override
  public void close() {
    Routine started = sampling;
    if (started != null) {
      started.close();
    }
  }
}
