package coptcluster.engine.highs;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Receives the callbacks of one HiGHS instance. */
final class HighsEvents implements AutoCloseable {
  private static final int LOG = 0;
  private static final int SIMPLEX_INTERRUPT = 1;
  private static final int BARRIER_INTERRUPT = 2;
  private static final int MIP_SOLUTION = 3;
  private static final int IMPROVING_MIP_SOLUTION = 4;
  private static final int MIP_INTERRUPT = 6;

  // Offsets in HighsCallbackDataOut, the same in 1.12.0 and 1.16.1.
  private static final int OBJECTIVE = 40;
  private static final int DUAL_BOUND = 72;
  private static final int SOLUTION = 88;
  private static final int SOLUTION_SIZE = 96;

  /** In 1.12, turning the console off would silence the callback too. */
  private static final boolean PRINTS_LOG_TOO = HighsApi.isAtLeast("1.13");

  private static final Map<Long, HighsEvents> BY_INSTANCE = new ConcurrentHashMap<>();

  /** One for the process: a callback is costly to make, and is dead once it is collected. */
  private static final HighsApi.EventCallback CALLBACK =
      (type, message, output, input, instance) ->
          requireNonNull(BY_INSTANCE.get(instance)).receive(type, message, output, input);

  /** What a run wants to hear. */
  interface Listener {
    /** Any part of a line, or several lines. */
    default void text(String text) {}

    default void solution(double objective, double bound, double[] values) {}

    /** Called often. The bound is not finite while it is unknown. */
    boolean shouldStop(double bound);
  }

  private final long instance;
  private final Listener listener;

  @GuardedBy("this")
  private String lastError = "";

  @GuardedBy("this")
  private @Nullable Throwable failure;

  HighsEvents(long instance, Listener listener) {
    this.instance = instance;
    this.listener = listener;
    BY_INSTANCE.put(instance, this);
    if (PRINTS_LOG_TOO) {
      HighsApi.Highs_setBoolOptionValue(instance, "log_to_console", 0);
    }
    HighsApi.Highs_setCallback(instance, CALLBACK, instance);
    for (int type = LOG; type <= IMPROVING_MIP_SOLUTION; type++) {
      HighsApi.Highs_startCallback(instance, type);
    }
    HighsApi.Highs_startCallback(instance, MIP_INTERRUPT);
  }

  private synchronized void receive(int type, long message, long output, long input) {
    boolean stop = true;
    try {
      stop = failure != null || dispatch(type, message, new Pointer(output));
    } catch (RuntimeException | Error e) {
      // JNA would print it and let the solve go on.
      failure = e;
    }
    if (type == SIMPLEX_INTERRUPT || type == BARRIER_INTERRUPT || type == MIP_INTERRUPT) {
      new Pointer(input).setInt(0, stop ? 1 : 0);
    }
  }

  @GuardedBy("this")
  private boolean dispatch(int type, long message, Pointer output) {
    if (type == LOG) {
      String text = new Pointer(message).getString(0, "UTF-8");
      if (text.startsWith("ERROR:")) {
        lastError = text.substring("ERROR:".length()).strip();
      }
      listener.text(text);
      return false;
    }
    if (type == MIP_SOLUTION || type == IMPROVING_MIP_SOLUTION) {
      listener.solution(
          output.getDouble(OBJECTIVE),
          // The data of the plain kind holds the bound of an earlier call.
          type == MIP_SOLUTION ? Double.NaN : output.getDouble(DUAL_BOUND),
          output.getPointer(SOLUTION).getDoubleArray(0, output.getInt(SOLUTION_SIZE)));
      return false;
    }
    return listener.shouldStop(type == MIP_INTERRUPT ? output.getDouble(DUAL_BOUND) : Double.NaN);
  }

  synchronized String lastError() {
    return lastError;
  }

  /** Throws what the listener threw inside a callback. */
  synchronized void rethrow() {
    if (failure instanceof RuntimeException exception) {
      throw exception;
    } else if (failure instanceof Error error) {
      throw error;
    }
  }

  @Override
  public void close() {
    BY_INSTANCE.remove(instance);
  }
}
