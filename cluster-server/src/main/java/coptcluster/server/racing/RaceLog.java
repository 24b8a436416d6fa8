package coptcluster.server.racing;

import coptcluster.model.Progress;
import coptcluster.model.format.text.Numbers;
import coptcluster.model.run.Monitor;
import coptcluster.server.compound.Location;
import coptcluster.settings.Notice;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A race's one log: the solver's lines of one racer at a time, with a line of our own for what the
 * others do.
 */
final class RaceLog {
  private final Monitor monitor;

  private @Nullable Racer followed;
  private String best = "";
  private boolean begun;
  private boolean muted;

  RaceLog(Monitor monitor) {
    this.monitor = monitor;
  }

  void started(Racer racer, Location location) {
    if (!begun) {
      begun = true;
      followed = racer;
    } else {
      note(racer.describe() + " starts on " + location.node());
    }
  }

  void add(Racer racer, List<String> lines) {
    if (followed == null && !muted) {
      followed = racer;
      note("the log now follows " + racer.describe());
    }
    if (racer.equals(followed) && !muted) {
      monitor.log(lines);
    }
  }

  /** The racer that is followed says so itself. */
  void improved(Racer racer, double objective) {
    boolean news = !format(objective).equals(best);
    best = format(objective);
    if (news && !racer.equals(followed) && !muted) {
      note("racer " + racer.number + " has found a solution of " + best);
    }
  }

  /** {@code how} is empty if it needs no mention. */
  void left(Racer racer, String how) {
    if (racer.equals(followed)) {
      followed = null;
    }
    if (!how.isEmpty() && !muted) {
      note("racer " + racer.number + " " + how);
    }
  }

  /** What a racer says once it has been stopped would read as the end of the job. */
  void mute() {
    muted = true;
  }

  void overturned(String text) {
    if (!muted) {
      note(text);
    }
  }

  void table(List<Racer> racers, Function<Racer, String> status, Racer winner) {
    if (racers.size() > 1) {
      for (Racer racer : racers) {
        Progress figures = racer.latest();
        note(
            racer.describe()
                + ": "
                + status.apply(racer)
                + figure("objective", figures.objective())
                + (racer.endedUnchecked() ? " (not checked)" : "")
                + figure("bound", figures.bound()));
      }
    }
    note(
        winner.describe()
            + (racers.size() > 1
                ? " has won the race"
                : " has ended before any other could start"));
  }

  private static String figure(String name, double value) {
    return Double.isFinite(value) ? ", " + name + " " + format(value) : "";
  }

  /** A solver's last digits are noise. */
  static String format(double value) {
    return Numbers.format(Double.parseDouble(String.format(Locale.ROOT, "%.11e", value)));
  }

  private void note(String line) {
    monitor.log(List.of(Notice.info(line.replace("\n", "; ")).toString()));
  }
}
