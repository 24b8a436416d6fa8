package coptcluster.engine.verdict;

import coptcluster.model.Problem;

/** One problem under check, with all that its checks share. */
record Case(
    Problem problem,
    Tolerances tolerances,
    Evidence evidence,
    Ways ways,
    TimeBudget time,
    SideRuns runs,
    Report report) {}
