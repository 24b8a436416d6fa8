/* Models without an optimum: their statuses, rays, IIS and relaxation. */
#include "parity.h"

typedef int (*FlagGetter)(copt_prob *, int, const int *, int *);

static void say_flags(copt_prob *prob, const char *label, const char *counted, FlagGetter get) {
  int flags[ROOM] = {0}, count = int_attribute(prob, counted);
  if (count > 0) {
    int code = get(prob, count, NULL, flags);
    code == 0 ? say_ints(label, count, flags) : say("  %s: error %d", label, code);
  }
}

static void say_iis(copt_prob *prob, const char *label) {
  say_attributes(prob, label, "HasIIS IsMinIIS IISCols IISRows IISSOSs IISIndicators");
  say_attributes(prob, "  statuses", "Status LpStatus MipStatus");
  say_flags(prob, "lower bounds", "Cols", COPT_GetColLowerIIS);
  say_flags(prob, "upper bounds", "Cols", COPT_GetColUpperIIS);
  say_flags(prob, "lower sides", "Rows", COPT_GetRowLowerIIS);
  say_flags(prob, "upper sides", "Rows", COPT_GetRowUpperIIS);
  say_flags(prob, "sets", "Soss", COPT_GetSOSIIS);
  say_flags(prob, "indicators", "Indicators", COPT_GetIndicatorIIS);
}

static copt_prob *unbounded_lp(void) {
  copt_prob *prob = empty_problem();
  MUST(COPT_AddCols(prob, 2, DOUBLES(-1, 0), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
  MUST(COPT_AddRow(prob, 2, INTS(0, 1), DOUBLES(1, -2), COPT_EQUAL, 1, 0, NULL));
  return prob;
}

static void statuses(void) {
  copt_prob *prob = infeasible_lp();
  MUST(COPT_Solve(prob));
  say_state(prob, "an infeasible LP");
  discard(prob);

  prob = infeasible_lp();
  MUST(COPT_SetColType(prob, 1, INTS(2), "I"));
  MUST(COPT_Solve(prob));
  say_state(prob, "an infeasible MIP");
  discard(prob);

  prob = unbounded_lp();
  MUST(COPT_Solve(prob));
  say_state(prob, "an unbounded LP");
  discard(prob);

  prob = small_lp();
  MUST(COPT_SetColLower(prob, 1, INTS(0), DOUBLES(5)));
  solve_and_say(prob, "crossed bounds");
  discard(prob);
}

/* A ray has no length of its own, so its largest entry is made 1 or -1. */
static void say_ray(const char *label, int count, double *ray) {
  double largest = 0;
  for (int i = 0; i < count; i++) {
    largest = fmax(largest, fabs(ray[i]));
  }
  for (int i = 0; i < count; i++) {
    ray[i] /= largest;
  }
  say_doubles(label, count, ray);
}

static void rays(void) {
  double ray[4] = {0};
  copt_prob *prob;
  for (int direction = -1; direction <= 1; direction += 2) {
    prob = infeasible_lp();
    MUST(COPT_SetObjSense(prob, direction));
    MUST(COPT_SetIntParam(prob, "ReqFarkasRay", 1));
    MUST(COPT_Solve(prob));
    say_attributes(prob, "a proof", "ObjSense LpStatus HasDualFarkas HasPrimalRay");
    MUST(COPT_GetRowInfo(prob, "DualFarkas", 4, NULL, ray));
    say_ray("its multipliers", 4, ray);
    discard(prob);
  }

  prob = unbounded_lp();
  MUST(COPT_SetIntParam(prob, "ReqFarkasRay", 1));
  MUST(COPT_Solve(prob));
  say_attributes(prob, "a ray", "LpStatus HasDualFarkas HasPrimalRay");
  MUST(COPT_GetColInfo(prob, "PrimalRay", 2, NULL, ray));
  say_ray("its direction", 2, ray);
  discard(prob);
}

static void conflicts(void) {
  copt_prob *prob = infeasible_lp();
  say_iis(prob, "before an IIS");
  MUST(COPT_ComputeIIS(prob));
  say_iis(prob, "the IIS of an unsolved LP");
  MUST(COPT_Solve(prob));
  say_attributes(prob, "then solved", "LpStatus HasIIS");
  MUST(COPT_ComputeIIS(prob));
  say_attributes(prob, "and the IIS again", "LpStatus HasIIS");
  discard(prob);

  prob = small_lp();
  CODE(COPT_ComputeIIS(prob));
  say_attributes(prob, "the IIS of a feasible LP", "HasIIS LpStatus HasLpSol");
  discard(prob);

  prob = small_lp();
  MUST(COPT_SetColLower(prob, 2, INTS(1, 2), DOUBLES(1, 1)));
  MUST(COPT_AddSOSs(prob, 1, INTS(1), INTS(0), INTS(2), INTS(1, 2), DOUBLES(1, 2)));
  MUST(COPT_ComputeIIS(prob));
  say_iis(prob, "an IIS with a set");
  discard(prob);

  prob = small_lp();
  MUST(COPT_SetColLower(prob, 2, INTS(0, 1), DOUBLES(1, 1)));
  MUST(COPT_AddSOSs(prob, 1, INTS(1), INTS(0), INTS(2), INTS(0, 1), DOUBLES(1, 2)));
  MUST(COPT_ComputeIIS(prob));
  say_iis(prob, "the same, where a member has an upper bound that plays no part");
  discard(prob);

  prob = empty_problem();
  MUST(COPT_AddCol(prob, 0, 0, NULL, NULL, COPT_CONTINUOUS, -COPT_INFINITY, 4, NULL));
  MUST(COPT_AddCol(prob, 0, 0, NULL, NULL, COPT_BINARY, 0, 1, NULL));
  MUST(COPT_AddRow(prob, 1, INTS(1), DOUBLES(1), COPT_GREATER_EQUAL, 1, 0, NULL));
  MUST(COPT_AddIndicator(prob, 1, 1, 1, INTS(0), DOUBLES(1), COPT_GREATER_EQUAL, 5));
  MUST(COPT_ComputeIIS(prob));
  say_iis(prob, "an IIS with an indicator");
  MUST(COPT_SetColLower(prob, 1, INTS(0), DOUBLES(-7)));
  MUST(COPT_ComputeIIS(prob));
  say_iis(prob, "the same with a lower bound that plays no part");
  discard(prob);
}

static void say_relaxation(copt_prob *prob, const char *label) {
  say_attributes(prob, label, "HasFeasRelaxSol FeasRelaxObj Status LpStatus HasLpSol");
  say_column_infos(prob, "RelaxLB RelaxUB");
  say_row_infos(prob, "RelaxLB RelaxUB");
}

static void relaxations(void) {
  const double FIRM = COPT_INFINITY;
  copt_prob *prob = infeasible_lp();
  MUST(COPT_SetColUpper(prob, 1, INTS(2), DOUBLES(0)));
  MUST(COPT_FeasRelax(prob, NULL, DOUBLES(2, FIRM, FIRM), DOUBLES(5, 5, 5, 5), NULL));
  say_relaxation(prob, "a bound gives way");
  say_column_infos(prob, "RelaxValue Value");
  MUST(COPT_Solve(prob));
  say_attributes(prob, "then solved", "LpStatus HasFeasRelaxSol");
  MUST(COPT_FeasRelax(prob, NULL, NULL, DOUBLES(5, 5, 5, 3), DOUBLES(1, 1, 1, 1)));
  say_relaxation(prob, "a row gives way");
  discard(prob);
}

void infeasible(void) {
  statuses();
  rays();
  conflicts();
  relaxations();
}
