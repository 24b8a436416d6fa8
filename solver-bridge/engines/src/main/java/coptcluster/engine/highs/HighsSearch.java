package coptcluster.engine.highs;

import coptcluster.engine.common.Search;
import coptcluster.model.run.Monitor;

/** A search as HiGHS's callbacks reach it. */
final class HighsSearch extends Search implements HighsEvents.Listener {
  private final HighsRun run;

  HighsSearch(HighsRun run, Monitor monitor, boolean maximize) {
    super(run, monitor, maximize);
    this.run = run;
  }

  @Override
  public void text(String text) {
    run.text(text);
  }
}
