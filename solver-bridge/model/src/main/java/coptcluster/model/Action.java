package coptcluster.model;

/** What an engine is asked to do with a problem. */
public enum Action {
  SOLVE,
  /** Solve without the integrality conditions. */
  SOLVE_LP,
  COMPUTE_IIS,
  FEAS_RELAX,
  TUNE,
  /** Turn a file into arrays. */
  READ,
  /** Turn arrays into a file. */
  WRITE,
  /** Compute an IIS, and list its members by name. */
  FIND_CONFLICT,
  /** Relax all bounds and rows at one price, and list by name those that give. */
  FIND_RELAXATION;

  /** Whether its result is an explanation of infeasibility, and so never has a solution. */
  public boolean explains() {
    return this == FIND_CONFLICT || this == FIND_RELAXATION;
  }

  /** The action under which its result is kept: a solve of either kind replaces the last. */
  public Action resultKind() {
    return this == SOLVE_LP ? SOLVE : this;
  }

  /** Whether this only converts a file, so that no solver is called and it counts as no solve. */
  public boolean isConversion() {
    return this == READ || this == WRITE;
  }
}
