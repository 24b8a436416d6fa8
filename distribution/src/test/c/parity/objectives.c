/* Several objectives, ranked or blended. */
#include "parity.h"

/* First the most of x + y + 2z, then the most of x + z. */
static copt_prob *with_two_objectives(copt_prob *prob) {
  MUST(COPT_MultiObjSetColObj(prob, 0, 3, INTS(0, 1, 2), DOUBLES(1, 1, 2)));
  MUST(COPT_MultiObjSetObjSense(prob, 0, COPT_MAXIMIZE));
  MUST(COPT_MultiObjSetObjParam(prob, 0, COPT_MULTIOBJ_PRIORITY, 2));
  MUST(COPT_MultiObjSetColObj(prob, 1, 2, INTS(0, 2), DOUBLES(-1, -1)));
  MUST(COPT_MultiObjSetObjSense(prob, 1, COPT_MINIMIZE));
  MUST(COPT_MultiObjSetObjConst(prob, 1, 20));
  MUST(COPT_MultiObjSetObjParam(prob, 1, COPT_MULTIOBJ_PRIORITY, 1));
  return prob;
}

static void say_each(copt_prob *prob, const char *attribute) {
  for (int objective = 0; objective < 2; objective++) {
    double value = 0;
    int code = COPT_MultiObjGetDblAttr(prob, objective, attribute, &value);
    say("  %s of objective %d: code %d, %.3f", attribute, objective, code, value);
  }
}

static void solve(copt_prob *prob) {
  MUST(COPT_Solve(prob));
  say_attributes(prob, "solved", "LpStatus MipStatus HasLpSol HasMipSol");
  if (int_attribute(prob, "IsMIP")) {
    /* COPT 8.0.4 refuses COPT_GetSolution here. */
    double values[3] = {0};
    MUST(COPT_GetPoolSolution(prob, 0, 3, NULL, values));
    say_doubles("solution", 3, values);
  } else {
    say_solution(prob);
  }
}

static void ranked(copt_prob *prob, const char *label, const char *attribute) {
  with_two_objectives(prob);
  say_attributes(prob, label, "MultiObjs ObjSense ObjConst");
  say_each(prob, attribute);
  solve(prob);
  say_each(prob, attribute);
  say_each(prob, "ObjConst");
  for (int i = 0; i < 5; i++) {
    const char *name = NAMES("ObjSense", "HasQObj", "LpStatus", "MipStatus", "Cols")[i];
    int value = 0, code = COPT_MultiObjGetIntAttr(prob, 1, name, &value);
    say("  %s of objective 1: code %d, %d", name, code, value);
  }
  double value = 0;
  CODE(COPT_MultiObjGetPoolObjVal(prob, 1, 0, &value));
  CODE(COPT_MultiObjGetDblAttr(prob, 2, attribute, &value));
  discard(prob);
}

static void blended(void) {
  double costs[3] = {0}, weight = 0;
  copt_prob *prob = with_two_objectives(small_mip());
  MUST(COPT_MultiObjSetObjParam(prob, 1, COPT_MULTIOBJ_PRIORITY, 2));
  MUST(COPT_MultiObjSetObjParam(prob, 1, COPT_MULTIOBJ_WEIGHT, 3));
  MUST(COPT_MultiObjGetObjParam(prob, 1, COPT_MULTIOBJ_WEIGHT, &weight));
  MUST(COPT_MultiObjGetColObj(prob, 1, 3, NULL, costs));
  say("a blend, with the weight %g", weight);
  say_doubles("costs", 3, costs);
  solve(prob);
  say_each(prob, "BestObj");
  discard(prob);
}

static void parameters_of_one(void) {
  int whole = 0;
  double real = 0;
  copt_prob *prob = with_two_objectives(small_mip());
  MUST(COPT_SetDblParam(prob, "TimeLimit", 50));
  MUST(COPT_MultiObjSetIntParam(prob, 1, "Presolve", 0));
  MUST(COPT_MultiObjSetDblParam(prob, 1, "RelGap", 0.001));
  MUST(COPT_MultiObjGetIntParam(prob, 1, "Presolve", &whole));
  MUST(COPT_MultiObjGetDblParam(prob, 1, "RelGap", &real));
  say("its own parameters: %d %g", whole, real);
  MUST(COPT_MultiObjGetDblParam(prob, 1, "TimeLimit", &real));
  say("  one that only the problem has: %g", real);
  CODE(COPT_MultiObjSetIntParam(prob, 1, "NoSuchParameter", 0));
  solve(prob);
  MUST(COPT_MultiObjResetParam(prob, 1));
  MUST(COPT_MultiObjGetIntParam(prob, 1, "Presolve", &whole));
  say("  after a reset: %d", whole);
  discard(prob);
}

void objectives(void) {
  ranked(small_lp(), "an LP with two objectives", "LpObjval");
  ranked(small_mip(), "a MIP with two objectives", "BestObj");
  blended();
  parameters_of_one();
}
