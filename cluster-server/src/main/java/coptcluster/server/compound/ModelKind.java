package coptcluster.server.compound;

/** What decides which parameters can matter to a model. */
public enum ModelKind {
  LP,
  /** Continuous, with quadratic terms or cones. */
  NONLINEAR,
  MIP,
  /** Its results cannot be ranked by one objective value. */
  SEVERAL_OBJECTIVES,
  /** Only COPT reads its file, or it could not be read. */
  UNKNOWN
}
