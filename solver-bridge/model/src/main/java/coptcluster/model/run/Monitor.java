package coptcluster.model.run;

import coptcluster.model.Progress;
import coptcluster.model.packed.Payload;
import java.util.List;

/** Hears of a run as it goes: from any thread, but one call at a time, and never after its end. */
public interface Monitor {
  Monitor NONE = new Monitor() {};

  /** Whole lines of the solver's log, without their line ends. */
  default void log(List<String> lines) {}

  default void progress(Progress progress) {}

  /** A solution better than all before it, as a bundle that holds its values. */
  default void incumbent(Progress progress, Payload solution) {}

  /**
   * The solver's answer, before a further search for a fault in it. Should the process die in that
   * search, this is the result. A later call replaces it, and nothing else withdraws it.
   *
   * @param seconds how long the rest of the run may take, after which a worker is killed; infinity
   *     for no limit
   */
  default void provisional(Outcome outcome, double seconds) {}

  /** The task goes to another engine than the one that was given it. */
  default void handedTo(EngineVersion engine) {}

  /** The problem's size, once it is known. */
  default void loaded(long nonzeros) {}

  /** Unlike the others, this call may come during another one, and it must not block. */
  default void memory(MemoryUse use) {}
}
