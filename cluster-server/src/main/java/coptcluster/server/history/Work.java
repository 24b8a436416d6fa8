package coptcluster.server.history;

import coptcluster.model.Action;
import coptcluster.model.Progress;
import java.util.Locale;

/**
 * What a job worked on, and what it found.
 *
 * @param name the model's; empty if it is not known
 * @param action "solve", "iis", "relax" or "tune"
 * @param objective NaN without a solution, and for any action but a solve
 * @param gap NaN if it is not known
 */
public record Work(String name, String action, double objective, double gap) {
  public static final String SOLVE = "solve";

  public static Work of(String name, Action action, Progress figures) {
    return action.resultKind() == Action.SOLVE && Double.isFinite(figures.objective())
        ? new Work(name, SOLVE, figures.objective(), figures.gap())
        : withoutResult(name, action);
  }

  public static Work withoutResult(String name, Action action) {
    String word =
        switch (action) {
          case SOLVE, SOLVE_LP -> SOLVE;
          case COMPUTE_IIS, FIND_CONFLICT -> "iis";
          case FEAS_RELAX, FIND_RELAXATION -> "relax";
          case TUNE, READ, WRITE -> action.name().toLowerCase(Locale.ROOT);
        };
    return new Work(name, word, Double.NaN, Double.NaN);
  }
}
