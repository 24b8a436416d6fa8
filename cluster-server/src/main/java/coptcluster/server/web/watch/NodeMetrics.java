package coptcluster.server.web.watch;

import coptcluster.model.SolveStatus;
import coptcluster.server.history.HistoryEntry;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** This node's metrics for Prometheus. No label takes a value that a user chooses. */
public final class NodeMetrics {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private static final String PREFIX = "copt_cluster_";
  private static final double[] BUCKET_SECONDS = {0.01, 0.1, 1, 10, 60, 300, 1_800, 10_800, 86_400};
  private static final double MEGABYTE = 1 << 20;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final AtomicLong ended = new AtomicLong();
  private final Counter jobs =
      Counter.builder()
          .name(PREFIX + "jobs_total")
          .help("Jobs that have ended.")
          .labelNames("kind", "status")
          .withoutExemplars()
          .register(registry);
  private final Histogram waits = histogram("job_wait_seconds", "How long ended jobs waited.");
  private final Histogram solves = histogram("job_solve_seconds", "How long ended jobs ran.");

  public NodeMetrics() {
    // A series that first appears with the value 1 shows no increase, so an alert would miss it.
    for (String kind : List.of(HistoryEntry.BATCH, HistoryEntry.INTERACTIVE)) {
      jobs.initLabelValues(kind, HistoryEntry.FAILED);
      Arrays.stream(SolveStatus.values())
          .forEach(status -> jobs.initLabelValues(kind, status.name()));
    }
  }

  private Histogram histogram(String name, String help) {
    return Histogram.builder()
        .name(PREFIX + name)
        .help(help)
        .classicOnly()
        .classicUpperBounds(BUCKET_SECONDS)
        .withoutExemplars()
        .register(registry);
  }

  public void count(HistoryEntry entry) {
    ended.incrementAndGet();
    jobs.labelValues(entry.kind(), entry.status()).inc();
    waits.observe(entry.waitSeconds());
    solves.observe(entry.seconds());
  }

  public long endedJobs() {
    return ended.get();
  }

  public byte[] scrape(NodeFigures node) {
    NodeFigures.MemoryFigures memory = node.memory();
    Map<String, Double> states = new TreeMap<>();
    Stream.of("OFF", "OK", "SOFT", "HARD", "FATAL")
        .forEach(
            state ->
                states.put(
                    state.toLowerCase(Locale.ROOT), state.equals(memory.guard()) ? 1.0 : 0.0));
    List<MetricSnapshot> all = new ArrayList<>(registry.scrape().stream().toList());
    all.addAll(
        List.of(
            gauge("tokens", "Tokens that this node has.", (double) node.tokens().total()),
            gauge(
                "tokens_used",
                "Tokens of this node that are taken.",
                (double) node.tokens().used()),
            gauge("queue_length", "Requests that came in at this node and wait.", node.waiting()),
            gauge(
                "nodes",
                "Nodes of the tree at its root, and 1 at any other node.",
                node.parentLinked() ? 1 : node.nodes() - node.silentNodes()),
            gauge(
                "nodes_lost",
                "Nodes below this one that are lost and not dismissed.",
                node.lostNodes()),
            gauge(
                "nodes_silent",
                "Nodes below this one that are linked and do not answer.",
                node.silentNodes()),
            gauge(
                "parent_lost",
                "1 while this node has a parent and no link to it.",
                node.parentLost() ? 1 : 0),
            gauge("draining", "1 while this node is draining.", node.draining() ? 1 : 0),
            gauge(
                "memory_used_bytes",
                "Memory in use, as the guard sees it.",
                memory.usedMegabytes() * MEGABYTE),
            gauge(
                "memory_limit_bytes",
                "Memory of the machine or cgroup.",
                memory.totalMegabytes() * MEGABYTE),
            gauge(
                "memory_watermark_ratio",
                "The guard's watermarks.",
                "level",
                Map.of("soft", memory.soft(), "hard", memory.hard(), "fatal", memory.fatal())),
            gauge("memory_guard_state", "1 for the state that the guard is in.", "state", states),
            CounterSnapshot.builder()
                .name(PREFIX + "evictions")
                .help("Jobs that the memory guard has interrupted.")
                .dataPoint(
                    CounterSnapshot.CounterDataPointSnapshot.builder()
                        .value((double) memory.evictions())
                        .build())
                .build()));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(all));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    return text.toByteArray();
  }

  private static GaugeSnapshot gauge(String name, String help, double value) {
    return GaugeSnapshot.builder()
        .name(PREFIX + name)
        .help(help)
        .dataPoint(point(Labels.EMPTY, value))
        .build();
  }

  private static GaugeSnapshot gauge(
      String name, String help, String label, Map<String, Double> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach((key, value) -> gauge.dataPoint(point(Labels.of(label, key), value)));
    return gauge.build();
  }

  private static GaugeSnapshot.GaugeDataPointSnapshot point(Labels labels, double value) {
    return GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(value).build();
  }
}
