package coptcluster.server.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last lines that a process printed, which are all that explains a crash. */
final class OutputTail {
  private static final int MAX_LINES = 40;
  private static final int SHOWN_LINES = 3;
  private static final int MAX_LINE_CHARS = 200;

  @GuardedBy("this")
  private final Deque<String> lines = new ArrayDeque<>();

  private final Thread reader;

  OutputTail(Process process) {
    reader = new Thread(() -> read(process), "worker-output-" + process.pid());
    reader.setDaemon(true);
    reader.start();
  }

  private void read(Process process) {
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        add(line);
      }
    } catch (IOException e) {
      add("(the rest of the output is lost: " + e.getMessage() + ")");
    }
  }

  private synchronized void add(String line) {
    String text = line.replaceAll("[\\s\\p{Cntrl}#]+", " ").strip();
    if (!text.isEmpty()) {
      lines.add(text.substring(0, Math.min(text.length(), MAX_LINE_CHARS)));
    }
    if (lines.size() > MAX_LINES) {
      lines.removeFirst();
    }
  }

  /** Forgets what an earlier job printed, which may be another user's. */
  synchronized void clear() {
    lines.clear();
  }

  /** For a process that has ended. */
  String lastWords() {
    try {
      reader.join(1000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    synchronized (this) {
      List<String> all = List.copyOf(lines);
      // The JVM's report of a crash goes on with advice after the line that names the place.
      int frame = all.indexOf("Problematic frame:");
      int end = frame < 0 ? all.size() : Math.min(all.size(), frame + 2);
      int start = frame < 0 ? Math.max(0, end - SHOWN_LINES) : frame;
      return String.join(" ", all.subList(start, end));
    }
  }
}
