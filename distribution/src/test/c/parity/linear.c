/* The results of LPs and MIPs: values, duals, the basis, ranges and the pool. */
#include "parity.h"

#define EACH_KIND "LpStatus MipStatus HasLpSol HasMipSol LpObjval BestObj"

static void say_basis(copt_prob *prob) {
  int columns[ROOM] = {0}, rows[ROOM] = {0};
  MUST(COPT_GetBasis(prob, columns, rows));
  say_ints("basis of columns", int_attribute(prob, "Cols"), columns);
  say_ints("basis of rows", int_attribute(prob, "Rows"), rows);
}

static void lp(void) {
  double values[3] = {0}, activities[3] = {0}, duals[3] = {0}, reduced_costs[3] = {0};
  int statuses[2] = {0};
  copt_prob *prob = small_lp();
  say_model(prob, "an LP");
  say_state(prob, "before a solve");
  say_attributes(prob, "  work", "SimplexIter BarrierIter NodeCnt SolvingTime PoolSols");
  say_attributes(prob, "  flags", "HasIIS IsMinIIS HasFeasRelaxSol FeasRelaxObj TuneResults");
  say_attributes(prob, "  flags", "HasDualFarkas HasPrimalRay HasSensitivity IISRows IISCols");
  say_attributes(prob, "  absent", "NLConstrs HasNLObj MultiObjs PSDCols PSDConstrs AffineCones");
  say_attributes(prob, "  absent", "PSDLens PSDElems SymMats LMIConstrs HasPSDObj NLElems");

  MUST(COPT_SolveLp(prob));
  say_state(prob, "solved");
  say_attributes(prob, "  flags", "HasBasis NodeCnt PoolSols");
  say_attributes(prob, "  ranges", "MinElem MaxElem MinCost MaxCost MinBound MaxBound");
  say_attributes(prob, "  ranges", "MinRHS MaxRHS MinQElem MaxQElem");
  MUST(COPT_GetLpSolution(prob, values, activities, duals, reduced_costs));
  say_doubles("values", 3, values);
  say_doubles("activities", 3, activities);
  say_doubles("duals", 3, duals);
  say_doubles("reduced costs", 3, reduced_costs);
  say_column_infos(prob, "Value RedCost SAObjLow PrimalRay RelaxLB Slack Dual");
  say_row_infos(prob, "Slack Dual DualFarkas RelaxLB Value Obj RedCost");
  MUST(COPT_GetColInfo(prob, "value", 3, INTS(2, 0, 2), values));
  say_doubles("by a list", 3, values);
  say_basis(prob);
  MUST(COPT_GetColBasis(prob, 2, INTS(2, 0), statuses));
  say_ints("some columns", 2, statuses);
  MUST(COPT_GetRowBasis(prob, 2, INTS(2, 1), statuses));
  say_ints("some rows", 2, statuses);
  say("  the work is counted: %d", int_attribute(prob, "SimplexIter") >= 0 &&
                                       double_attribute(prob, "SolvingTime") >= 0);

  MUST(COPT_SetObjSense(prob, COPT_MINIMIZE));
  MUST(COPT_SetColObj(prob, 3, INTS(0, 1, 2), DOUBLES(-3, -2, -3)));
  MUST(COPT_SetRowLower(prob, 1, INTS(0), DOUBLES(10)));
  solve_and_say(prob, "minimised, with an equation");
  say_column_infos(prob, "RedCost");
  say_row_infos(prob, "Dual");
  say_basis(prob);
  discard(prob);
}

static void sensitivity(void) {
  copt_prob *prob = small_lp();
  MUST(COPT_SetIntParam(prob, "ReqSensitivity", 1));
  MUST(COPT_Solve(prob));
  say_attributes(prob, "with ranges", "HasSensitivity");
  say_column_infos(prob, "SAObjLow SAObjUp SALBLow SALBUp SAUBLow SAUBUp");
  say_row_infos(prob, "SALBLow SALBUp SAUBLow SAUBUp");
  discard(prob);
}

static void mip(void) {
  double values[3] = {0};
  copt_prob *prob = small_mip();
  say_state(prob, "a MIP before a solve");
  MUST(COPT_Solve(prob));
  say_state(prob, "solved");
  MUST(COPT_GetSolution(prob, values));
  say_doubles("values", 3, values);
  say_row_infos(prob, "Slack");

  MUST(COPT_SolveLp(prob));
  say_attributes(prob, "then its relaxation", EACH_KIND);
  say_column_infos(prob, "Value");
  say_row_infos(prob, "Slack");
  MUST(COPT_Solve(prob));
  say_state(prob, "then the MIP again");
  say_column_infos(prob, "Value");
  discard(prob);

  prob = small_mip();
  MUST(COPT_SolveLp(prob));
  say_attributes(prob, "only its relaxation", EACH_KIND);
  MUST(COPT_GetLpSolution(prob, values, NULL, NULL, NULL));
  say_doubles("values", 3, values);
  CODE(COPT_GetSolution(prob, values));
  discard(prob);
}

/* Which solutions a search meets is its own affair, but each must be worth what the pool says. */
static void pool(void) {
  double values[KNAPSACK_ITEMS] = {0}, best = 0, stated = 0;
  copt_prob *prob = knapsack();
  solve_and_say(prob, "a knapsack");
  int count = int_attribute(prob, "PoolSols"), misstated = 0;
  for (int solution = 0; solution < count; solution++) {
    MUST(COPT_GetPoolObjVal(prob, solution, &stated));
    MUST(COPT_GetPoolSolution(prob, solution, KNAPSACK_ITEMS, NULL, values));
    double worth = knapsack_worth(values);
    misstated += fabs(worth - stated) > 0.5;
    best = fmax(best, worth);
  }
  say("  the pool's best is %.0f, and %d are misstated", best, misstated);
  MUST(COPT_GetPoolObjVal(prob, 0, &stated));
  say("  the first is the best: %d", fabs(stated - best) < 0.5);
  CODE(COPT_GetPoolObjVal(prob, count, &stated));
  CODE(COPT_GetPoolSolution(prob, -1, 1, NULL, values));
  discard(prob);
}

static void limits(void) {
  copt_prob *prob = endless_mip();
  MUST(COPT_SetIntParam(prob, "NodeLimit", 5));
  MUST(COPT_Solve(prob));
  say_attributes(prob, "at a node limit", "Status MipStatus HasMipSol");
  MUST(COPT_SetIntParam(prob, "NodeLimit", -1));
  MUST(COPT_SetDblParam(prob, "TimeLimit", 0.05));
  MUST(COPT_Solve(prob));
  say_attributes(prob, "at a time limit", "Status MipStatus");
  discard(prob);
}

static void next_to_nothing(void) {
  copt_prob *prob = empty_problem();
  MUST(COPT_SetObjConst(prob, 2.5));
  CODE(COPT_Solve(prob));
  say_attributes(prob, "no columns", "Status LpStatus HasLpSol LpObjval");
  MUST(COPT_AddCol(prob, 1, 0, NULL, NULL, COPT_CONTINUOUS, 2, 3, NULL));
  solve_and_say(prob, "no rows");
  discard(prob);
}

void linear(void) {
  lp();
  sensitivity();
  mip();
  pool();
  limits();
  next_to_nothing();
}
