package coptcluster.soak;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.client.BatchQueue;
import coptcluster.client.ClusterUnavailableException;
import coptcluster.client.CoptException;
import coptcluster.client.EnvrConfig;
import coptcluster.clients.PythonProject;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three nodes in a chain serve 50 clients through a seeded series of faults: first only resets and
 * orderly restarts, which may cost no solve, and then all kinds. The properties {@code
 * soak.seconds} and {@code soak.seed} set its length and its faults. A failure keeps the logs.
 */
class SoakIT {
  /** For each wait, once the faults are over. Only a failure ever uses it up. */
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("soak.seconds", 60));
  private static final long SEED = Long.getLong("soak.seed", 1);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final Random random = new Random(SEED);
  private final Map<String, Puzzle> puzzles = new HashMap<>();
  private final Referee referee = new Referee(puzzles);
  private final List<SoakNode> nodes = new ArrayList<>();
  private final List<Crowd> crowds = new ArrayList<>();

  @Test
  @Timeout(value = 1, unit = DAYS) // Each step has a bound of its own.
  void noJobIsLostNoAnswerIsWrongAndNothingLeaks() throws Exception {
    Prerequisites.require(Files.isDirectory(Path.of("/proc/self/fd")), "Linux");
    writePuzzles();
    for (String name : List.of("root", "middle", "leaf")) {
      nodes.add(
          new SoakNode(folder.resolve(name), nodes.isEmpty() ? null : nodes.get(nodes.size() - 1)));
    }
    addCrowds();
    nodes.forEach(SoakNode::start);
    Map<SoakNode, Footprint> baselines = warmUp();

    for (Crowd crowd : crowds) {
      crowd.start(random.nextLong());
    }
    awaitAnswersOfEveryKind();
    wreakHavoc(harmlessFaults(LENGTH.dividedBy(3)));
    awaitAnswersOfEveryKind();
    referee.excuseLosses();
    wreakHavoc(allFaults(LENGTH.minus(LENGTH.dividedBy(3))));
    awaitAnswersOfEveryKind();
    for (Crowd crowd : crowds) {
      crowd.askToEnd();
    }
    for (Crowd crowd : crowds) {
      crowd.awaitEnd();
    }

    referee.acknowledged().forEach(this::collect);
    assertThat(referee.breaches()).isEmpty();
    awaitRest();
    for (SoakNode node : nodes) {
      soon("the baseline of " + node)
          .untilAsserted(
              () -> {
                Footprint now = Footprint.of(node.daemon());
                System.out.printf(
                    "%s before: %s%n%1$s after: %s%n", node, baselines.get(node), now);
                now.assertBackAt(baselines.get(node));
              });
    }
  }

  @AfterEach
  void stop() throws IOException {
    System.out.printf("Soak with seed %d in %s:%n%s", SEED, folder, referee.report());
    crowds.forEach(Crowd::close);
    nodes.stream()
        .map(SoakNode::daemon)
        .filter(Objects::nonNull)
        .forEach(daemon -> daemon.program().close());
    for (SoakNode node : nodes) {
      node.close();
    }
  }

  private void writePuzzles() {
    for (int number = 0; number < 30; number++) {
      puzzles.put("knapsack" + number + ".lp", Puzzle.knapsack(random));
    }
    for (int number = 0; number < 2; number++) {
      puzzles.put("wide" + number + ".lp", Puzzle.wide(random));
      puzzles.put("endless" + (1 + 4 * number) + ".lp", Puzzle.endless(random));
    }
    puzzles.forEach((name, puzzle) -> TestDaemon.write(folder.resolve(name), puzzle.text()));
  }

  private void addCrowds() {
    for (int twice = 0; twice < 2; twice++) {
      ProcessBuilder java =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-cp",
              System.getProperty("java.class.path"),
              SoakClient.class.getName());
      ProcessBuilder python =
          PythonProject.command(PythonProject.folder().resolve("tests/soak_client.py").toString());
      crowds.add(new Crowd("java", java, folder, arguments(15), referee));
      crowds.add(new Crowd("python", python, folder, arguments(10), referee));
    }
  }

  private List<String> arguments(int clients) {
    return Stream.concat(Stream.of("" + clients), nodes.stream().map(SoakNode::address)).toList();
  }

  /** A node opens its store and starts some threads only for its first job. */
  private Map<SoakNode, Footprint> warmUp() throws Exception {
    for (SoakNode node : nodes) {
      String job = queueAt(node).submit(folder.resolve("wide0.lp"), Map.of());
      collect(job, "wide0.lp");
    }
    awaitRest();
    Map<SoakNode, Footprint> baselines = new HashMap<>();
    for (SoakNode node : nodes) {
      baselines.put(node, Footprint.of(node.daemon()));
    }
    return baselines;
  }

  private void awaitAnswersOfEveryKind() {
    Map<String, Integer> before = new HashMap<>();
    for (String kind : List.of("java session", "java batch", "python session", "python batch")) {
      before.put(kind + " OPTIMAL", referee.times(kind + " OPTIMAL"));
    }
    before.forEach(
        (event, times) ->
            soon(event)
                .failFast(() -> assertThat(referee.breaches()).isEmpty())
                .until(() -> referee.times(event) > times));
  }

  private List<Havoc> harmlessFaults(Duration length) {
    List<Havoc> series = new ArrayList<>();
    for (SoakNode node : nodes) {
      series.add(new Havoc(random.nextLong(), length, referee).harmlessOn(node, series.size()));
    }
    return series;
  }

  private List<Havoc> allFaults(Duration length) {
    List<Havoc> series = new ArrayList<>();
    nodes.forEach(node -> series.add(new Havoc(random.nextLong(), length, referee).on(node)));
    series.add(new Havoc(random.nextLong(), length, referee).on(crowds));
    return series;
  }

  private static void wreakHavoc(List<Havoc> series) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> each : threads.invokeAll(series)) {
        each.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private void collect(String job, String puzzle) {
    String outcome =
        soon("job " + job)
            .pollInterval(Duration.ofMillis(1))
            .ignoreException(ClusterUnavailableException.class)
            .until(() -> SoakClient.outcome(queueAt(nodes.get(0)), puzzle, job), Objects::nonNull);
    referee.hear("collected", outcome);
  }

  private static BatchQueue queueAt(SoakNode node) throws CoptException {
    EnvrConfig config = new EnvrConfig();
    config.set("Cluster", node.address());
    config.set("WaitTime", "60");
    return new BatchQueue(config);
  }

  /** Waits until the nodes are one tree and hold nothing for any client. */
  private void awaitRest() {
    soon("one tree with every token free")
        .untilAsserted(
            () -> {
              JsonNode all = nodes.get(0).command("getinfo", "--all");
              assertThat(all.findValuesAsText("availableTokens"))
                  .hasSameSizeAs(nodes)
                  .containsOnly("" + SoakNode.TOKENS);
              assertThat(all.findValuesAsText("activeClients")).containsOnly("0");
              assertThat(all.findValuesAsText("queueSize")).containsOnly("0");
            });
    for (SoakNode node : nodes) {
      TestDaemon daemon = node.daemon();
      soon("the rest of " + node)
          .untilAsserted(
              () -> {
                assertThat(node.command("getjobs").required("jobs")).isEmpty();
                assertThat(daemon.spoolFiles()).isEmpty();
                assertThat(node.orphans()).isEmpty();
                assertThat(daemon.workers()).hasSizeLessThanOrEqualTo(SoakNode.MOST_TOKENS + 1);
              });
      // Warm workers would stay for five minutes. One that the daemon had lost track of would
      // leave its folder behind.
      soon("the workers' folders of " + node)
          .untilAsserted(
              () -> {
                daemon.workers().forEach(ProcessHandle::destroyForcibly);
                assertThat(daemon.folder().resolve("data/workers/running")).isEmptyDirectory();
              });
    }
  }

  private static ConditionFactory soon(String what) {
    return await(what).pollDelay(Duration.ZERO).dontCatchUncaughtExceptions().atMost(PATIENCE);
  }
}
