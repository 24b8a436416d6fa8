package coptcluster.server.memory;

import coptcluster.model.Parameters;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Requirements;
import java.util.List;
import java.util.function.Consumer;

/**
 * The threads of one job.
 *
 * @param usual what it gets unless it asks
 * @param maximum the most that it gets when it asks
 * @param reserved whether the maximum is its session's reservation, or else the node's cores
 */
record ThreadBudget(int usual, int maximum, boolean reserved) {
  /** At their defaults the others follow {@code Threads}, but when set they override it. */
  private static final List<String> PARAMETERS =
      List.of(Parameters.THREADS, "BarThreads", "SimplexThreads", "CrossoverThreads");

  static ThreadBudget of(Requirements requirements, Inventory node) {
    return requirements.threads() > 0
        ? new ThreadBudget(requirements.threads(), requirements.threads(), true)
        : new ThreadBudget(node.defaultThreads(), node.cores(), false);
  }

  /** Values that make no sense are left for the engine to refuse. */
  Parameters apply(Parameters asked, double engineMaximum, Consumer<String> tell) {
    Parameters given = asked;
    double most = Math.min(maximum, engineMaximum);
    for (String name : PARAMETERS) {
      double threads = asked.get(name).orElse(-1);
      if (threads > most && threads == Math.rint(threads)) {
        given = given.with(name, most);
        tell.accept(
            "%s was lowered from %d to %d, %s"
                .formatted(
                    name,
                    (long) threads,
                    (long) most,
                    reserved
                        ? "which is what the session reserved"
                        : "the most that this node gives a job"));
      } else if (name.equals(Parameters.THREADS) && (threads == -1 || threads == 0)) {
        given = given.with(name, Math.min(usual, most));
      }
    }
    return given;
  }
}
