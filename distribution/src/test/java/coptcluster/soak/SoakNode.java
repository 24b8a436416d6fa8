package coptcluster.soak;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.FaultyProxy;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A daemon that clients and other nodes reach only through a proxy, over any number of starts. */
final class SoakNode implements AutoCloseable {
  static final int TOKENS = 2;
  static final int MOST_TOKENS = 4;

  private final Path folder;
  private final FaultyProxy proxy = new FaultyProxy(0);
  private final List<String> lines;
  private final List<ProcessHandle> orphans = new ArrayList<>();
  private TestDaemon daemon;

  SoakNode(Path folder, SoakNode parent) throws IOException {
    this.folder = folder;
    TestDaemon.write(folder.resolve("clsfilters.ini"), "");
    lines =
        List.of(
            "NumToken = " + TOKENS,
            "LeaseTime = 4",
            "KeepResults = 8",
            "[Cluster]",
            "ReportInterval = 1",
            "Advertise = " + address(),
            parent == null ? "" : "Parent = " + parent.address());
  }

  void start() {
    daemon = TestDaemon.start(folder, lines.toArray(String[]::new));
    proxy.setTarget(daemon.port());
  }

  /** Leaves its workers to notice by themselves. */
  void stop(String signal) {
    proxy.setTarget(0);
    orphans.addAll(daemon.workers());
    daemon.program().signal(signal);
    daemon.program().awaitEnd();
    daemon.close();
  }

  /** As the steps of an upgrade have it. */
  void drainAndStop() {
    command("drain", "--wait");
    stop("TERM");
  }

  /** The workers of earlier starts that still run. One that nobody has reaped has no command. */
  List<ProcessHandle> orphans() {
    return orphans.stream()
        .filter(worker -> worker.isAlive() && worker.info().commandLine().isPresent())
        .toList();
  }

  /** Goes past the proxy, and tries again while a busy machine makes the daemon seem silent. */
  JsonNode command(String name, String... arguments) {
    return await(name)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(SoakIT.PATIENCE)
        .ignoreExceptionsMatching(e -> e instanceof UncheckedIOException || e instanceof Refusal)
        .until(() -> daemon.command(name, arguments), Objects::nonNull);
  }

  String address() {
    return proxy.address();
  }

  FaultyProxy proxy() {
    return proxy;
  }

  TestDaemon daemon() {
    return daemon;
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }

  @Override
  public void close() throws IOException {
    try (proxy) {
      orphans.forEach(ProcessHandle::destroyForcibly);
      if (daemon != null) {
        daemon.close();
      }
    }
  }
}
