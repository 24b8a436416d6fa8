package coptcluster.server.worker;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.run.MemoryUse;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows how far one worker has grown over its idle size. The pool's sampler does the measuring,
 * so that a short job pays for none of it. Safe for many threads.
 */
final class WorkerMeter {
  /** A worker that has been idle for so many samples may have loaded its peers meanwhile. */
  private static final int LONG_PAUSE_SAMPLES = 3;

  private final Supplier<OptionalLong> residentBytes;
  private final double inflation;

  @GuardedBy("this")
  private long idleBytes;

  @GuardedBy("this")
  private boolean idleSizeStale;

  @GuardedBy("this")
  private long idleSamples;

  @GuardedBy("this")
  private @Nullable Consumer<MemoryUse> listener;

  @GuardedBy("this")
  private double peakMegabytes;

  /** {@code inflation} is the resident bytes for each byte that counts as a solver's. */
  WorkerMeter(Supplier<OptionalLong> residentBytes, double inflation) {
    this.residentBytes = residentBytes;
    this.inflation = inflation;
  }

  /** Takes the present size for that of the idle worker, and returns it in bytes. */
  synchronized long measureIdle() {
    idleSizeStale = false;
    idleBytes = residentBytes.get().orElse(idleBytes);
    return idleBytes;
  }

  synchronized void begin(Consumer<MemoryUse> sampled) {
    if (idleSamples >= LONG_PAUSE_SAMPLES) {
      measureIdle();
    }
    idleSamples = 0;
    listener = sampled;
    peakMegabytes = 0;
  }

  /** The listener hears no more after this. */
  synchronized void end() {
    idleSizeStale |= listener != null;
    listener = null;
  }

  /** Of the latest job; 0 if it was over before its first sample. */
  synchronized double peakMegabytes() {
    return peakMegabytes;
  }

  synchronized void sample() {
    Consumer<MemoryUse> job = listener;
    if (job != null) {
      OptionalLong bytes = residentBytes.get();
      if (bytes.isPresent()) {
        double megabytes = Math.max(0, bytes.getAsLong() - idleBytes) / inflation / (1 << 20);
        peakMegabytes = Math.max(peakMegabytes, megabytes);
        job.accept(new MemoryUse(megabytes, peakMegabytes));
      }
    } else {
      idleSamples++;
      if (idleSizeStale) {
        measureIdle();
      }
    }
  }
}
