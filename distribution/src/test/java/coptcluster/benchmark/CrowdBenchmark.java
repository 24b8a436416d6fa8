package coptcluster.benchmark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.RawClient;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Problem;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.host.Host;
import coptcluster.session.ClusterSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** What a long queue costs those who hold a token, and what the daemon and a worker keep. */
final class CrowdBenchmark implements Benchmark {
  private static final int WAITING = 10_000;
  private static final int SOLVES = 10_000;

  /** A sixth of the default LeaseTime. */
  private static final long HEARTBEAT_MILLIS = 5_000;

  @Override
  public String name() {
    return "crowd";
  }

  @Override
  public void run(Path folder) throws Exception {
    Problem afiro = WarmSolveBenchmark.publicModel("afiro.mps");
    try (TestDaemon daemon = WarmSolveBenchmark.daemon(folder, "", "NumToken = 1");
        ClusterSession session = daemon.open();
        Crowd crowd = new Crowd()) {
      WarmSolveBenchmark.solve(session, afiro);
      reportIdle(daemon, "one solve");
      slowestPercent(session, afiro);
      double alone = slowestPercent(session, afiro);
      reportIdle(daemon, 2 * SOLVES + " solves");

      long before = resident(daemon.program().handle());
      for (int client = 0; client < WAITING; client++) {
        crowd.join(daemon, "user" + client);
      }
      double crowded = slowestPercent(session, afiro);
      assertThat(daemon.info("queueSize")).isEqualTo(WAITING);
      System.out.printf(
          Locale.ROOT,
          "resident for each waiting client: %.1f KB (target: under 20)%n",
          (resident(daemon.program().handle()) - before) / 1024.0 / WAITING);
      Benchmark.report(
          "p99 of a solve with " + WAITING + " waiting", crowded, "with none", alone, "at most 2");
    }
  }

  private static void reportIdle(TestDaemon daemon, String after) {
    System.out.printf(
        "resident when idle after %s: daemon %d MB, worker %d MB (targets: under 200 and 70)%n",
        after, resident(daemon.program().handle()) >> 20, resident(daemon.workers().get(0)) >> 20);
  }

  private static long resident(ProcessHandle process) {
    return Host.residentBytes(process.pid()).orElseThrow();
  }

  private static double slowestPercent(ClusterSession session, Problem problem) {
    double[] millis = new double[SOLVES];
    for (int solve = 0; solve < SOLVES; solve++) {
      long start = System.nanoTime();
      WarmSolveBenchmark.solve(session, problem);
      millis[solve] = (System.nanoTime() - start) / 1e6;
    }
    return Benchmark.percentile(millis, 0.99);
  }

  /** Clients that wait for a token, with the heartbeats of real ones but not their threads. */
  private static final class Crowd implements AutoCloseable {
    private final List<RawClient> clients = new ArrayList<>();
    private final ScheduledExecutorService pulse = Executors.newSingleThreadScheduledExecutor();

    void join(TestDaemon daemon, String user) throws IOException {
      RawClient client = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, user);
      clients.add(client);
      client.open(Wire.OpenSession.newBuilder().setWaitMillis(600_000));
      var unused =
          pulse.scheduleAtFixedRate(
              () -> beat(client), HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, MILLISECONDS);
    }

    private static void beat(RawClient client) {
      try {
        client.send(Messages.HEARTBEAT.toBuilder());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      pulse.shutdownNow();
      for (RawClient client : clients) {
        client.close();
      }
    }
  }
}
