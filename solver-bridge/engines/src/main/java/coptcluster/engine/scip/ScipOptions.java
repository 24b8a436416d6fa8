package coptcluster.engine.scip;

import coptcluster.engine.common.CommonParameter;
import coptcluster.engine.common.SolverRun;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** The COPT parameters that SCIP takes, and the settings of SCIP that they stand for. */
final class ScipOptions {
  private static final ParameterInfo FEASIBILITY_TOLERANCE =
      new ParameterInfo("FeasTol", false, 1e-6, 1e-9, 1e-4);
  private static final ParameterInfo CUT_LEVEL = new ParameterInfo("CutLevel", true, -1, -1, 3);
  private static final ParameterInfo ROOT_CUT_ROUNDS =
      new ParameterInfo("RootCutRounds", true, -1, -1, Integer.MAX_VALUE);
  private static final ParameterInfo NODE_CUT_ROUNDS =
      new ParameterInfo("NodeCutRounds", true, -1, -1, Integer.MAX_VALUE);
  private static final ParameterInfo CONFLICT_ANALYSIS =
      new ParameterInfo("ConflictAnalysis", true, -1, -1, 1);

  static final List<ParameterInfo> ALL =
      Stream.concat(
              Arrays.stream(CommonParameter.values()).map(CommonParameter::info),
              Stream.of(
                  FEASIBILITY_TOLERANCE,
                  CUT_LEVEL,
                  ROOT_CUT_ROUNDS,
                  NODE_CUT_ROUNDS,
                  CONFLICT_ANALYSIS))
          .toList();

  // SCIP_PARAMSETTING.
  private static final int AGGRESSIVE = 1;
  private static final int FAST = 2;
  private static final int OFF = 3;

  private static final Map<String, ParameterInfo> BY_NAME =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    ALL.forEach(info -> BY_NAME.put(info.name(), info));
  }

  private ScipOptions() {}

  static Optional<ParameterInfo> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  static double feasibilityTolerance(Parameters parameters) {
    return value(FEASIBILITY_TOLERANCE, parameters);
  }

  static boolean refusesNonConvex(Parameters parameters) {
    return CommonParameter.NON_CONVEX.in(parameters) == 0;
  }

  /** A session may have chosen a method for HiGHS, and then have a model sent here. */
  static void warnOfUnused(SolverRun run) {
    int method = (int) CommonParameter.LP_METHOD.in(run.parameters());
    if (method != -1 && method != 1 && method != 5) {
      run.warn("SCIP has only the simplex method, and used it in place of LpMethod " + method);
    }
  }

  static void apply(Parameters parameters, Problem problem, ScipInstance scip) {
    int presolve = (int) CommonParameter.PRESOLVE.in(parameters);
    emphasis(presolve, setting -> ScipApi.SCIPsetPresolving(scip.address(), setting, 1));
    emphasis(
        (int) CommonParameter.HEURISTIC_LEVEL.in(parameters),
        setting -> ScipApi.SCIPsetHeuristics(scip.address(), setting, 1));
    emphasis(
        (int) value(CUT_LEVEL, parameters),
        setting -> ScipApi.SCIPsetSeparating(scip.address(), setting, 1));
    applyEffort(parameters, scip);
    if (presolve == 0) {
      scip.set("misc/allowstrongdualreds", false);
      scip.set("misc/allowweakdualreds", false);
      scip.set("misc/usesymmetry", 0);
      scip.set("lp/presolving", false);
    }
    // One setting is both tolerances, so a loose IntTol must not loosen the rows.
    scip.set(
        "numerics/feastol",
        Math.min(
            feasibilityTolerance(parameters), CommonParameter.INTEGER_TOLERANCE.in(parameters)));
    scip.set("numerics/dualfeastol", CommonParameter.DUAL_TOLERANCE.in(parameters));
    scip.set("numerics/epsilon", ScipLimits.zero(problem));
    scip.set("limits/gap", CommonParameter.RELATIVE_GAP.in(parameters));
    scip.set("limits/absgap", CommonParameter.ABSOLUTE_GAP.in(parameters));
    scip.setNodeLimit((long) CommonParameter.NODE_LIMIT.in(parameters));
    scip.set("randomization/randomseedshift", seed(parameters));
    scip.set("lp/scaling", scaling(parameters));
    int pricing = (int) CommonParameter.DUAL_PRICE.in(parameters);
    scip.set("lp/pricing", pricing < 0 ? 'l' : pricing == 0 ? 'd' : 's');
    // Multiplied out, a sum of squares would no longer look convex to SCIP.
    scip.set("expr/pow/expandmaxexponent", 1);
  }

  /** Reductions that rest on the incumbent's objective stay on, since no new row undoes them. */
  static void applyForLazyRows(ScipInstance scip) {
    scip.set("misc/allowstrongdualreds", false);
    scip.set("presolving/dualinfer/maxrounds", 0);
    scip.set("separating/rapidlearning/freq", -1);
    // Any other solution would cost a question and gain nothing.
    scip.set("misc/improvingsols", true);
  }

  /** What is left at -1 stays as the levels have set it. */
  private static void applyEffort(Parameters parameters, ScipInstance scip) {
    ifChosen(ROOT_CUT_ROUNDS, parameters, rounds -> scip.set("separating/maxroundsroot", rounds));
    ifChosen(NODE_CUT_ROUNDS, parameters, rounds -> scip.set("separating/maxrounds", rounds));
    ifChosen(CONFLICT_ANALYSIS, parameters, on -> scip.set("conflict/enable", on != 0));
    ifChosen(
        CommonParameter.STRONG_BRANCHING.info(),
        parameters,
        level -> {
          scip.set("branching/relpscost/minreliable", level == 0 ? 0.0 : 1.0);
          scip.set("branching/relpscost/maxreliable", 2.5 * level);
        });
  }

  private static void ifChosen(ParameterInfo info, Parameters parameters, IntConsumer setter) {
    if (value(info, parameters) >= 0) {
      setter.accept((int) value(info, parameters));
    }
  }

  /** SCIP adds small numbers to the seed, which must not overflow. */
  static int seed(Parameters parameters) {
    return (int) Math.max(0, CommonParameter.RANDOM_SEED.in(parameters)) % (1 << 30);
  }

  static int scaling(Parameters parameters) {
    return CommonParameter.SCALING.in(parameters) == 0 ? 0 : 1;
  }

  /** COPT's levels are automatic, off, fast, normal, and from 3 aggressive. */
  private static void emphasis(int level, IntUnaryOperator setter) {
    if (level != -1 && level != 2) {
      ScipApi.check(setter.applyAsInt(level == 0 ? OFF : level == 1 ? FAST : AGGRESSIVE));
    }
  }

  private static double value(ParameterInfo info, Parameters parameters) {
    return parameters.get(info.name()).orElse(info.defaultValue());
  }
}
