package coptcluster.tree;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/**
 * A stand-in for {@code /proc} in which a test decides which processor is busy, whatever else runs
 * on the machine. All but {@code stat} are links to the real files.
 */
final class SimulatedProcessors implements AutoCloseable {
  static final int NONE = -1;

  private final Path proc;
  private final Path settings;
  private final List<String> realLines = Files.readAllLines(Path.of("/proc/stat"));
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final long[] busyTicks = new long[2];
  private long ticks;
  private volatile int busy = NONE;

  SimulatedProcessors(Path folder) throws IOException {
    proc = Files.createDirectory(folder.resolve("proc"));
    settings = TestDaemon.write(folder.resolve("oshi.properties"), "oshi.util.proc.path=" + proc);
    try (Stream<Path> real = Files.list(Path.of("/proc"))) {
      for (Path file : real.filter(each -> !each.toString().matches("/proc/\\d+")).toList()) {
        Files.createSymbolicLink(proc.resolve(file.getFileName()), file);
      }
    }
    tick();
    var unused = clock.scheduleWithFixedDelay(this::tick, 20, 20, MILLISECONDS);
  }

  /** Makes a daemon run on processor 0 or 1 alone, and read its load from here. */
  ProcessBuilder pin(ProcessBuilder daemon, int processor) {
    daemon.environment().put("OSHI_PROPERTIES_FILE", settings.toString());
    String script = "ln -s /proc/$$ \"$0\" && exec taskset -c " + processor + " \"$@\"";
    daemon.command().addAll(0, List.of("sh", "-c", script, proc.toString()));
    return daemon;
  }

  void setBusy(int processor) {
    busy = processor;
  }

  private void tick() {
    ticks++;
    int now = busy;
    if (now != NONE) {
      busyTicks[now]++;
    }
    try {
      Path next = Files.write(proc.resolve("next"), realLines.stream().map(this::faked).toList());
      Files.move(next, proc.resolve("stat"), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String faked(String line) {
    if (!line.matches("cpu[01] .*")) {
      return line;
    }
    int processor = line.charAt(3) - '0';
    long user = busyTicks[processor];
    return "cpu" + processor + " " + user + " 0 0 " + (ticks - user) + " 0 0 0 0 0 0";
  }

  @Override
  public void close() throws IOException {
    clock.shutdown();
    Program.eventually("the last tick", clock::isTerminated);
    // JUnit would warn of each link that leads out of its folder.
    try (Stream<Path> links = Files.list(proc)) {
      for (Path link : links.toList()) {
        Files.delete(link);
      }
    }
  }
}
