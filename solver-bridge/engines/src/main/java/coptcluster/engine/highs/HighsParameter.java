package coptcluster.engine.highs;

import coptcluster.engine.common.CommonParameter;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The COPT parameters that HiGHS can honour. The defaults are what HiGHS does without them. */
enum HighsParameter {
  TIME_LIMIT(CommonParameter.TIME_LIMIT.info()),
  SOLUTION_TIME_LIMIT(CommonParameter.SOLUTION_TIME_LIMIT.info()),
  NODE_LIMIT(CommonParameter.NODE_LIMIT.info()),
  BARRIER_ITERATION_LIMIT(CommonParameter.BARRIER_ITERATION_LIMIT.info()),
  MATRIX_TOLERANCE(CommonParameter.MATRIX_TOLERANCE.info()),
  FEASIBILITY_TOLERANCE(new ParameterInfo("FeasTol", false, 1e-7, 1e-9, 1e-4)),
  DUAL_TOLERANCE(CommonParameter.DUAL_TOLERANCE.info()),
  INTEGER_TOLERANCE(CommonParameter.INTEGER_TOLERANCE.info()),
  PDLP_TOLERANCE(CommonParameter.PDLP_TOLERANCE.info()),
  RELATIVE_GAP(CommonParameter.RELATIVE_GAP.info()),
  ABSOLUTE_GAP(CommonParameter.ABSOLUTE_GAP.info()),
  LOGGING(CommonParameter.LOGGING.info()),
  THREADS(CommonParameter.THREADS.info()),
  PRESOLVE(CommonParameter.PRESOLVE.info()),
  SCALING(CommonParameter.SCALING.info()),
  LP_METHOD(CommonParameter.LP_METHOD.info()),
  DUAL_PRICE(CommonParameter.DUAL_PRICE.info()),
  CROSSOVER(CommonParameter.CROSSOVER.info()),
  HEURISTIC_LEVEL(CommonParameter.HEURISTIC_LEVEL.info()),
  MIP_START_MODE(CommonParameter.MIP_START_MODE.info()),
  MIP_START_NODE_LIMIT(CommonParameter.MIP_START_NODE_LIMIT.info()),
  IIS_METHOD(CommonParameter.IIS_METHOD.info()),
  FEAS_RELAX_MODE(CommonParameter.FEAS_RELAX_MODE.info()),
  BARRIER_THREADS(CommonParameter.BARRIER_THREADS.info()),
  SIMPLEX_THREADS(CommonParameter.SIMPLEX_THREADS.info()),
  CROSSOVER_THREADS(CommonParameter.CROSSOVER_THREADS.info()),
  LOG_LEVEL(CommonParameter.LOG_LEVEL.info()),
  DUALIZE(CommonParameter.DUALIZE.info()),
  STRONG_BRANCHING(CommonParameter.STRONG_BRANCHING.info()),
  LAZY_CONSTRAINTS(CommonParameter.LAZY_CONSTRAINTS.info()),
  NON_CONVEX(CommonParameter.NON_CONVEX.info()),
  FARKAS_RAY(CommonParameter.FARKAS_RAY.info()),
  SENSITIVITY(CommonParameter.SENSITIVITY.info()),
  RANDOM_SEED(CommonParameter.RANDOM_SEED.info());

  private static final Map<String, HighsParameter> BY_NAME =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    for (HighsParameter parameter : values()) {
      BY_NAME.put(parameter.info.name(), parameter);
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // A record of a string and numbers.
  private final ParameterInfo info;

  HighsParameter(ParameterInfo info) {
    this.info = info;
  }

  static Optional<HighsParameter> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  ParameterInfo info() {
    return info;
  }

  double in(Parameters parameters) {
    return or(parameters, info.defaultValue());
  }

  double or(Parameters parameters, double absent) {
    return parameters.get(info.name()).orElse(absent);
  }
}
