package coptcluster.server.resources;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.settings.Failures;
import coptcluster.settings.Text;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the outside program running, and passes its counts on. Without a sound line they are 0. */
final class CountingProgram implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CountingProgram.class);
  private static final long FIRST_PAUSE_MILLIS = 1_000;
  private static final long LONGEST_PAUSE_MILLIS = 60_000;
  private static final int QUOTED_CHARS = 200;

  /** The exit code with which the program says that it has nothing to report on this host. */
  private static final int ABORT_VALUE = 97;

  private final ProcessBuilder builder;
  private final String names;
  private final Map<String, Integer> none = new HashMap<>();
  private final Consumer<Map<String, Integer>> listener;
  private final Thread thread = new Thread(this::keepRunning, "resource-program");

  @GuardedBy("this")
  private @Nullable Process process;

  @GuardedBy("this")
  private boolean closed;

  /** The program's standard error goes to the file, which each start of it begins anew. */
  CountingProgram(ResourceSettings settings, Path errors, Consumer<Map<String, Integer>> listener) {
    this.listener = listener;
    names = String.join(" ", settings.counted());
    settings.counted().forEach(name -> none.put(name.toLowerCase(Locale.ROOT), 0));
    builder = new ProcessBuilder(settings.command()).redirectError(errors.toFile());
    builder.environment().put("LSF_RESOURCES", names);
    builder
        .environment()
        .put(
            "LSF_MASTER",
            settings.stocks().values().stream().anyMatch(stock -> stock.varies() && stock.shared())
                ? "Y"
                : "N");
    builder.environment().put("ELIM_ABORT_VALUE", Integer.toString(ABORT_VALUE));
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  private void keepRunning() {
    try {
      for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
        long startNanos = System.nanoTime();
        if (!runOnce()) {
          return;
        } else if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos)
            > LONGEST_PAUSE_MILLIS) {
          pause = FIRST_PAUSE_MILLIS;
        }
        Thread.sleep(pause);
      }
    } catch (InterruptedException e) {
      // The daemon is stopping.
    }
  }

  /** Whether to start it again. */
  private boolean runOnce() throws InterruptedException {
    String fault;
    boolean again = true;
    try {
      Process running = launch();
      running.getOutputStream().close();
      follow(running);
      fault = "it closed its output";
      if (running.waitFor(1, TimeUnit.SECONDS)) {
        again = running.exitValue() != ABORT_VALUE;
        fault = "it ended with code " + running.exitValue();
      }
    } catch (IOException e) {
      fault = Failures.describe(e);
    }
    listener.accept(none);
    if (kill()) {
      LOG.warn(
          "resource {} is unavailable: [Resources] Program failed: {}; it is {}",
          names,
          fault,
          again ? "started again soon" : "not started again");
    }
    return again;
  }

  private synchronized Process launch() throws IOException, InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
    process = builder.start();
    return process;
  }

  private void follow(Process running) throws IOException {
    boolean sound = true;
    try (Reader output = running.inputReader(StandardCharsets.UTF_8)) {
      for (String line = ElimLines.readLine(output);
          line != null;
          line = ElimLines.readLine(output)) {
        if (line.isBlank()) {
          continue;
        }
        Optional<Map<String, Integer>> counts = ElimLines.parse(line, none.keySet());
        listener.accept(counts.orElse(none));
        if (sound && counts.isEmpty()) {
          LOG.warn(
              "resource {} is unavailable: [Resources] Program printed '{}', which is not 'N name count ...'",
              names,
              Text.printable(line.substring(0, Math.min(line.length(), QUOTED_CHARS))));
        } else if (!sound && counts.isPresent()) {
          LOG.info("[Resources] Program reports on {} again", names);
        }
        sound = counts.isPresent();
      }
    }
  }

  /** Whether the daemon goes on. */
  private synchronized boolean kill() {
    if (process != null) {
      List<ProcessHandle> children = process.descendants().toList();
      process.toHandle().destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      process = null;
    }
    return !closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    kill();
    thread.interrupt();
  }
}
