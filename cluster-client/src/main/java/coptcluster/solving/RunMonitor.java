package coptcluster.solving;

import coptcluster.model.Progress;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Section;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.run.JobMonitor;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands one run's news to the console, the log file and the listeners. A listener's exception stops
 * the run and is kept for its end, so that the job is not abandoned and its best solution arrives.
 */
final class RunMonitor implements JobMonitor, AutoCloseable {
  private final boolean console;
  private final @Nullable LogFile file;
  private final @Nullable Consumer<String> logListener;
  private final @Nullable BiConsumer<Progress, DoubleBuffer> incumbentListener;
  private final StopSignal stop;
  private @Nullable RuntimeException failure;

  RunMonitor(
      boolean console,
      @Nullable LogFile file,
      @Nullable Consumer<String> logListener,
      @Nullable BiConsumer<Progress, DoubleBuffer> incumbentListener,
      StopSignal stop) {
    this.console = console;
    this.file = file;
    this.logListener = logListener;
    this.incumbentListener = incumbentListener;
    this.stop = stop;
  }

  @Override
  public void log(List<String> lines) {
    if (console) {
      lines.forEach(line -> System.out.println(Text.printable(line)));
    }
    if (file != null) {
      file.append(lines.stream().map(Text::printable).toList());
    }
    Consumer<String> listener = logListener;
    if (listener != null) {
      guard(() -> lines.forEach(listener));
    }
  }

  @Override
  public boolean wantsIncumbents() {
    return incumbentListener != null;
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    BiConsumer<Progress, DoubleBuffer> listener = incumbentListener;
    if (listener != null) {
      guard(() -> listener.accept(progress, ((Bundle) solution).get(Section.VALUES)));
    }
  }

  /** Ends the log with the result's warnings, and throws what a listener threw. */
  void finish(List<String> warnings) {
    log(warnings.stream().map(warning -> Notice.warning(warning).toString()).toList());
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private void guard(Runnable call) {
    try {
      if (failure == null) {
        call.run();
      }
    } catch (RuntimeException e) {
      failure = e;
      stop.raise(StopReason.CLIENT);
    }
  }
}
