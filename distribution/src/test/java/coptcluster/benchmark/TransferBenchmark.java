package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.access.TestAuthority;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Buffers;
import coptcluster.model.Columns;
import coptcluster.model.Extensions;
import coptcluster.model.Objective;
import coptcluster.model.Problem;
import coptcluster.model.QuadraticTerms;
import coptcluster.model.Rows;
import coptcluster.model.SolveStatus;
import coptcluster.model.SparseVectors;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobMonitor;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Sends and loads large models through a daemon whose heap is hardly larger than they are. */
final class TransferBenchmark implements Benchmark {
  private static final int PER_COLUMN = 10;

  @Override
  public String name() {
    return "transfer";
  }

  @Override
  public void run(Path folder) throws Exception {
    try (TestDaemon daemon = WarmSolveBenchmark.daemon(folder, "-Xmx256m");
        ClusterSession session = daemon.open()) {
      double small = compare(session, 1_000_000, "none");
      double large = compare(session, 10_000_000, "at most 3");
      Benchmark.report("10 times the nonzeros", large, "a tenth", small, "about 10 or less");
    }
    compareTls(folder);
  }

  /** Ciphers are quick only once the JVM has optimised them, so this is of new daemons. */
  private static void compareTls(Path folder) throws Exception {
    TestAuthority authority = new TestAuthority(folder, "authority");
    List<String> lines = new ArrayList<>(List.of("[SSL]"));
    lines.addAll(authority.issue("node", TestAuthority.valid()));
    Task task = RunningSolve.task(banded(10_000_000 / PER_COLUMN));
    try (TestDaemon secure =
            WarmSolveBenchmark.daemon(folder.resolve("tls"), "", lines.toArray(String[]::new));
        TestDaemon plain = WarmSolveBenchmark.daemon(folder.resolve("plain"), "");
        ClusterSession encrypted = secure.open(authority.caFile().replace(" = ", "="));
        ClusterSession open = plain.open()) {
      double[] millis =
          Benchmark.medians(3, 1, () -> send(encrypted, task), () -> send(open, task));
      Benchmark.report("10000000 nonzeros over TLS", millis[0], "without", millis[1], "none");
    }
  }

  private static void send(ClusterSession session, Task task) {
    try (RemoteModel model = new RemoteModel(session)) {
      JobResult result = model.run(task, false, JobMonitor.NONE, new StopSignal());
      assertThat(result.summary().status()).isEqualTo(SolveStatus.INFEASIBLE);
    }
  }

  /** Returns our milliseconds. */
  private static double compare(ClusterSession session, int nonzeros, String target)
      throws Exception {
    Problem problem = banded(nonzeros / PER_COLUMN);
    Task task = RunningSolve.task(problem);
    byte[] raw = new byte[(int) task.model().size()];
    Work remote = () -> send(session, task);
    Work local =
        () -> {
          copyOverLoopback(raw);
          InProcessHighs.load(problem);
        };
    Benchmark.medians(2, 1, remote, local);
    double[] millis = Benchmark.medians(9, 1, remote, local);
    Benchmark.report(
        nonzeros + " nonzeros sent and loaded",
        millis[0],
        "a raw copy and an in-process load",
        millis[1],
        target);
    return millis[0];
  }

  private static void copyOverLoopback(byte[] bytes) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket sender = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket receiver = server.accept()) {
      FutureTask<Integer> received =
          new FutureTask<>(
              () -> receiver.getInputStream().readNBytes(new byte[bytes.length], 0, bytes.length));
      new Thread(received).start();
      sender.getOutputStream().write(bytes);
      received.get();
    }
  }

  /**
   * A covering LP in which each column meets ten neighbouring rows. The protocol cannot load
   * without solving, so the last column's bounds cross: HiGHS sees that before it starts on a
   * solve.
   */
  private static Problem banded(int columns) {
    int rows = columns / PER_COLUMN + PER_COLUMN;
    int[] starts = IntStream.rangeClosed(0, columns).map(column -> column * PER_COLUMN).toArray();
    int[] indices =
        IntStream.range(0, columns * PER_COLUMN)
            .map(entry -> entry / (PER_COLUMN * PER_COLUMN) + entry % PER_COLUMN)
            .toArray();
    byte[] types = new byte[columns];
    Arrays.fill(types, Columns.CONTINUOUS);
    Random random = new Random(1);
    return new Problem(
        new Objective(
            false,
            0,
            DoubleBuffer.wrap(random.doubles(columns, 1, 2).toArray()),
            QuadraticTerms.NONE),
        new Columns(
            filled(columns, 0).put(columns - 1, 2), filled(columns, 1), ByteBuffer.wrap(types)),
        new Rows(filled(rows - 1, 1), filled(rows - 1, Double.POSITIVE_INFINITY), Buffers.NO_INTS),
        new SparseVectors(
            IntBuffer.wrap(starts),
            IntBuffer.wrap(indices),
            DoubleBuffer.wrap(random.doubles(indices.length, 1, 2).toArray())),
        Extensions.NONE);
  }

  private static DoubleBuffer filled(int length, double value) {
    return DoubleBuffer.wrap(DoubleStream.generate(() -> value).limit(length).toArray());
  }
}
