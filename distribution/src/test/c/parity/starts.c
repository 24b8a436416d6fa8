/* MIP starts, a basis and a point to start from. */
#include "parity.h"

enum { COLUMNS = MARKET_ITEMS + 2 * MARKETS };

/* A search of one node does not find the exact split, so that split shows that a start arrived. */
static copt_prob *short_search(void) {
  copt_prob *prob = endless_mip();
  MUST(COPT_SetIntParam(prob, "NodeLimit", 1));
  MUST(COPT_SetIntParam(prob, "HeurLevel", 0));
  MUST(COPT_SetIntParam(prob, "CutLevel", 0));
  return prob;
}

static void search(copt_prob *prob, const char *label) {
  MUST(COPT_Solve(prob));
  say("%s: optimal %d", label, int_attribute(prob, "MipStatus") == COPT_MIPSTATUS_OPTIMAL);
}

static void mip_starts(void) {
  double exact[COLUMNS] = {0}, zeros[COLUMNS] = {0};
  for (int item = 0; item < MARKET_ITEMS; item++) {
    exact[item] = is_in_exact_split(item);
  }
  copt_prob *prob = short_search();
  search(prob, "without a start");
  MUST(COPT_AddMipStart(prob, COLUMNS, NULL, zeros));
  MUST(COPT_AddMipStart(prob, COLUMNS, NULL, exact));
  search(prob, "with a bad start and a good one");
  MUST(COPT_WriteMst(prob, "split.mst"));
  MUST(COPT_WriteSol(prob, "split.sol"));
  MUST(COPT_SetColUpper(prob, 1, INTS(COLUMNS - 1), DOUBLES(900)));
  search(prob, "after an edit");
  MUST(COPT_Reset(prob, 0));
  search(prob, "after a reset");
  MUST(COPT_Reset(prob, 1));
  search(prob, "after a full reset");
  MUST(COPT_ReadMst(prob, "split.mst"));
  search(prob, "with a start from a file");
  discard(prob);

  prob = short_search();
  MUST(COPT_ReadSol(prob, "split.sol"));
  say_attributes(prob, "a solution is read", "MipStatus HasMipSol");
  search(prob, "and used");
  discard(prob);

  prob = short_search();
  exact[0] = exact[1] = COPT_UNDEFINED;
  MUST(COPT_AddMipStart(prob, COLUMNS, NULL, exact));
  MUST(COPT_SetIntParam(prob, "MipStartMode", 2));
  search(prob, "with a partial start");
  discard(prob);
}

static void bases(void) {
  int columns[3] = {0}, rows[3] = {0};
  copt_prob *prob = small_lp();
  MUST(COPT_SetIntParam(prob, "Presolve", 0));
  MUST(COPT_SetBasis(prob, INTS(COPT_BASIS_UPPER, COPT_BASIS_BASIC, COPT_BASIS_BASIC),
                     INTS(COPT_BASIS_UPPER, COPT_BASIS_LOWER, COPT_BASIS_BASIC)));
  say_state(prob, "with the optimal basis");
  MUST(COPT_GetBasis(prob, columns, rows));
  say_ints("columns", 3, columns);
  say_ints("rows", 3, rows);
  solve_and_say(prob, "solved");
  say_attributes(prob, "  work", "SimplexIter");
  MUST(COPT_WriteBasis(prob, "small.bas"));

  MUST(COPT_SetSlackBasis(prob));
  MUST(COPT_GetBasis(prob, columns, rows));
  say_ints("slack columns", 3, columns);
  say_ints("slack rows", 3, rows);
  MUST(COPT_Solve(prob));
  say("  the slack basis takes work: %d", int_attribute(prob, "SimplexIter") > 0);
  CODE(COPT_SetBasis(prob, INTS(9, 1, 1), INTS(2, 0, 1)));
  CODE(COPT_SetBasis(prob, columns, NULL));
  discard(prob);

  prob = small_lp();
  MUST(COPT_SetIntParam(prob, "Presolve", 0));
  MUST(COPT_ReadBasis(prob, "small.bas"));
  say_attributes(prob, "a basis is read", "HasBasis LpStatus");
  MUST(COPT_Solve(prob));
  say_attributes(prob, "and used", "LpObjval SimplexIter");
  discard(prob);
}

static void points(void) {
  copt_prob *prob = small_lp();
  CODE(COPT_SetLpSolution(prob, DOUBLES(4, 5, 0.5), DOUBLES(10, -1, 5.5), DOUBLES(1.5, -0.5, 0),
                          DOUBLES(2, 0, 0)));
  say_attributes(prob, "with a point", "LpStatus HasLpSol");
  say_row_infos(prob, "Dual");
  solve_and_say(prob, "solved");
  discard(prob);
}

void starts(void) {
  mip_starts();
  bases();
  points();
}
