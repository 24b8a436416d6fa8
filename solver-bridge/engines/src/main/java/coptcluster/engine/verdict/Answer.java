package coptcluster.engine.verdict;

import coptcluster.model.SolveStatus;
import coptcluster.model.run.Outcome;

/** An outcome, and the way that it came. */
record Answer(Way way, Outcome outcome) {
  SolveStatus status() {
    return outcome.summary().status();
  }
}
