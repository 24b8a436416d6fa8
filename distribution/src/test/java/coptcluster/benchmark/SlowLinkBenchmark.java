package coptcluster.benchmark;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import coptcluster.clients.PythonProject;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.kit.TestNetwork;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * Sends a production plan from other hosts: over a slow link, where compression must gain, and over
 * fast ones, where it must cost nothing. Each turn has a new connection, which has seen nothing of
 * its link.
 */
final class SlowLinkBenchmark implements Benchmark {
  private static final String SCRIPT = "benchmark_slow_link.py";
  private static final int SINK_PORT = 7002;
  private static final int FAST_ROUNDS = 3;

  /** A client's process, which sends the plan whenever it is told to. */
  private static final class Sender implements AutoCloseable {
    final String name;
    private final Program program;
    private int turns;

    Sender(String name, ProcessBuilder command) {
      this.name = name;
      program = new Program(command);
    }

    double millis(String way) throws IOException {
      program.type(way + "\n");
      return Double.parseDouble(
          program.awaitOutput("turn " + turns++ + " took (\\S+) ms").group(1));
    }

    @Override
    public void close() {
      program.close();
    }
  }

  private interface Comparison {
    void run(Sender java, Sender python) throws IOException;
  }

  private record Stage(Path plan, String daemon, String sink) {
    void from(TestNetwork.Host host, Comparison comparison) throws IOException {
      ProcessBuilder script = PythonProject.command(SCRIPT, "send", plan.toString(), daemon, sink);
      ProcessBuilder jvm =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-cp",
              System.getProperty("java.class.path"),
              SlowLinkClient.class.getName(),
              daemon);
      try (Sender java = new Sender("Java", host.run(jvm));
          Sender python = new Sender("Python", host.run(script))) {
        java.program.awaitOutput("ready");
        python.program.awaitOutput("ready");
        comparison.run(java, python);
      }
    }
  }

  @Override
  public String name() {
    return "slow-link";
  }

  @Override
  public void run(Path folder) throws Exception {
    ProcessBuilder sinkCommand = PythonProject.command(SCRIPT, "sink", "" + SINK_PORT);
    Path plan = folder.resolve("plan.bundle");
    try (FileChannel file = FileChannel.open(plan, CREATE_NEW, WRITE)) {
      RunningSolve.task(ProductionPlan.withCrossedBounds()).model().writeTo(file);
    }
    try (TestNetwork network = new TestNetwork()) {
      TestNetwork.Host server = network.add("server");
      ProcessBuilder command = TestDaemon.configure(folder, "Bind = " + server.address());
      command.environment().put("COPT_JAVA_OPTS", "");
      try (TestDaemon daemon = TestDaemon.start(folder, server.run(command));
          Program sink = new Program(server.run(sinkCommand))) {
        sink.awaitOutput("ready");
        String prefix = server.address() + ":";
        Stage stage = new Stage(plan, prefix + daemon.port(), prefix + SINK_PORT);
        stage.from(network.addDistant("far", 50, 30), SlowLinkBenchmark::besideRawCopy);
        TestNetwork.Host near = network.add("near");
        stage.from(
            near,
            (java, python) -> {
              besidePlainFrames("a link with no limit", List.of(java, python));
              near.limit(1_000);
              besidePlainFrames("1 Gbit/s", List.of(java, python));
            });
      }
    }
  }

  /** The raw copy takes longest and hardly varies, so it has one turn, between the others. */
  private static void besideRawCopy(Sender java, Sender python) throws IOException {
    double javaFirst = java.millis("default");
    double pythonFirst = python.millis("default");
    double raw = python.millis("raw");
    reportSlow(java, (javaFirst + java.millis("default")) / 2, raw);
    reportSlow(python, (pythonFirst + python.millis("default")) / 2, raw);
  }

  private static void reportSlow(Sender sender, double millis, double rawMillis) {
    Benchmark.report(
        "5,000,000 nonzeros sent and loaded from " + sender.name + " over 50 Mbit/s and 30 ms",
        millis,
        "a raw copy of the arrays",
        rawMillis,
        "at most 0.5");
  }

  private static void besidePlainFrames(String link, List<Sender> senders) throws IOException {
    for (Sender sender : senders) {
      double[] ours = new double[FAST_ROUNDS];
      double[] plain = new double[FAST_ROUNDS];
      for (int round = 0; round < FAST_ROUNDS; round++) {
        plain[round] = sender.millis("plain");
        ours[round] = sender.millis("default");
      }
      Benchmark.report(
          "the same from " + sender.name + " over " + link,
          Benchmark.percentile(ours, 0.5),
          "without the capability",
          Benchmark.percentile(plain, 0.5),
          "about 1 or less");
    }
  }
}
