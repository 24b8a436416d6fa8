package coptcluster.engine.scip;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.run.StopSignal;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Passes a stop signal on to a native object, for only as long as that object may be touched. */
final class Interrupter {
  @GuardedBy("this")
  private @Nullable Runnable interrupt;

  private Interrupter(Runnable interrupt) {
    this.interrupt = interrupt;
  }

  static int during(StopSignal stop, Runnable interrupt, IntSupplier call) {
    Interrupter interrupter = new Interrupter(interrupt);
    stop.whenRaised(interrupter::fire);
    try {
      return call.getAsInt();
    } finally {
      interrupter.disarm();
    }
  }

  private synchronized void fire() {
    if (interrupt != null) {
      interrupt.run();
    }
  }

  private synchronized void disarm() {
    interrupt = null;
  }
}
