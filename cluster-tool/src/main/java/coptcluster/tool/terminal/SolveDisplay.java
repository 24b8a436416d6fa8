package coptcluster.tool.terminal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.Progress;
import coptcluster.run.JobMonitor;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import java.io.Console;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** Shows a solve as it goes: notices, the log and, on a terminal, one line that keeps changing. */
public final class SolveDisplay implements JobMonitor, AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";

  /** Turns wrapping off, so that a narrow terminal cuts the line rather than breaks it. */
  private static final String UNWRAPPED = "\033[?7l";

  private static final String WRAPPED = "\033[?7h";
  private static final long REDRAW_MILLIS = 500;

  private final PrintStream messages;
  private final @Nullable PrintStream terminal;

  @GuardedBy("this")
  private boolean showLog = true;

  @GuardedBy("this")
  private Progress latest = new Progress(0, Double.NaN, Double.NaN);

  @GuardedBy("this")
  private long startNanos;

  @GuardedBy("this")
  private @Nullable Timer clock;

  public SolveDisplay(PrintStream messages, @Nullable PrintStream terminal) {
    this.messages = messages;
    this.terminal = terminal;
  }

  /** Standard output, if it is a terminal that can erase a line. */
  @SuppressWarnings("SystemConsoleNull") // Both meanings of a console are handled.
  public static @Nullable PrintStream terminal() {
    Console console = System.console();
    if (console == null || System.getenv().getOrDefault("TERM", "dumb").equals("dumb")) {
      return null;
    }
    try {
      // From Java 22 a console may exist without a terminal, and this method tells.
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console) ? System.out : null;
    } catch (ReflectiveOperationException e) {
      return System.out;
    }
  }

  public synchronized void showLog(boolean shown) {
    showLog = shown;
  }

  public void notice(Notice notice) {
    print(List.of(notice.toString()));
  }

  @Override
  public synchronized void started(String jobId) {
    notice(Notice.info("job " + jobId + " started"));
    if (terminal != null && clock == null) {
      startNanos = System.nanoTime();
      clock = new Timer("progress-line", true);
      TimerTask redraw =
          new TimerTask() {
            @Override
            public void run() {
              draw();
            }
          };
      clock.schedule(redraw, 0, REDRAW_MILLIS);
    }
  }

  @Override
  public synchronized void log(List<String> lines) {
    if (showLog) {
      print(lines);
    }
  }

  @Override
  public synchronized void progress(Progress progress) {
    latest = progress;
  }

  @Override
  public synchronized void close() {
    erase();
    if (clock != null) {
      clock.cancel();
      clock = null;
    }
  }

  private synchronized void print(List<String> lines) {
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      text.append(Text.printable(line)).append(System.lineSeparator());
    }
    erase();
    messages.print(text);
    messages.flush();
    draw();
  }

  @GuardedBy("this")
  private void erase() {
    if (terminal != null && clock != null) {
      terminal.print(ERASE_LINE);
      terminal.flush();
    }
  }

  private synchronized void draw() {
    if (terminal != null && clock != null) {
      long seconds = (System.nanoTime() - startNanos) / 1_000_000_000;
      // The cursor waits at the start, where the terminal's echo of Ctrl-C cannot wrap the line.
      terminal.print(ERASE_LINE + UNWRAPPED + line(seconds, latest) + WRAPPED + '\r');
      terminal.flush();
    }
  }

  static String line(long seconds, Progress progress) {
    StringBuilder line = new StringBuilder("solving ");
    line.append(
        String.format(
            Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60));
    if (Double.isFinite(progress.objective())) {
      line.append("  best ").append(ResultPrinter.rounded(progress.objective(), 8));
    }
    if (Double.isFinite(progress.bound())) {
      line.append("  bound ").append(ResultPrinter.rounded(progress.bound(), 8));
    }
    if (Double.isFinite(progress.gap())) {
      line.append("  gap ").append(ResultPrinter.percent(progress.gap()));
    }
    return line.append("  (Ctrl-C stops)").toString();
  }
}
