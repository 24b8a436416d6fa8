package coptcluster.engine;

import java.util.Map;

/**
 * Makes a solver in another process, which is told the name of the class and the settings. An
 * implementation is public and has a public constructor without arguments.
 */
public interface SolverLoader {
  /** Called in the daemon before it starts a worker, to put the library's files in place. */
  default void unpack(Map<String, String> settings) {}

  /**
   * Makes the solver. A free one must not load its library until it is run or prepared, since the
   * daemon asks it about parameters, and every worker has it as a peer.
   *
   * @throws Refusal if the library or its licence is not usable
   */
  Solver load(Map<String, String> settings);
}
