package coptcluster.engine.copt;

import coptcluster.engine.local.TinyProblem;
import coptcluster.model.run.Monitor;

/**
 * Makes an LP the first thing that libcopt solves in a process. On some processors, after certain
 * non-convex first models, COPT 8.0.4 fails every LP with "Cannot change instruction set".
 */
final class CoptWarmUp {
  private CoptWarmUp() {}

  static void run(CoptEnvironment environment) {
    try (CoptProblem target = new CoptProblem(environment, Monitor.NONE)) {
      new CoptLoader(target).load(TinyProblem.lp());
      target.check(target.api.solve(target.handle), "solve a problem with one variable");
    }
  }
}
