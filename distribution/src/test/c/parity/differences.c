/*
 * Where our library departs from COPT's on purpose, as docs/c-api.md lists. Each case holds both
 * libraries to what that page says of them.
 */
#include "parity.h"

static int is_ours(void) {
  char banner[COPT_BUFFSIZE] = "";
  MUST(COPT_GetBanner(banner, sizeof banner));
  return strstr(banner, "COPT Cluster client library") == banner;
}

static void differs(const char *what, double found, double in_copt, double in_ours) {
  if (found == (is_ours() ? in_ours : in_copt)) {
    say("%s: %g in COPT, %g in ours", what, in_copt, in_ours);
  } else {
    say("UNEXPECTED %s: %g", what, found);
  }
}

static void stale_results(void) {
  copt_prob *prob = small_lp();
  MUST(COPT_Solve(prob));
  MUST(COPT_SetSlackBasis(prob));
  differs("HasLpSol after a new basis", int_attribute(prob, "HasLpSol"), 0, 1);
  discard(prob);

  prob = infeasible_lp();
  MUST(COPT_ComputeIIS(prob));
  MUST(COPT_FeasRelax(prob, NULL, DOUBLES(1, 1, 1), NULL, NULL));
  MUST(COPT_SetColUpper(prob, 1, INTS(0), DOUBLES(9)));
  say("HasIIS after an edit: %d", int_attribute(prob, "HasIIS"));
  differs("WriteIIS after an edit", COPT_WriteIIS(prob, "old.iis"), 0, COPT_RETCODE_INVALID);
  MUST(COPT_Solve(prob));
  differs("HasIIS after an edit and a solve", int_attribute(prob, "HasIIS"), 1, 0);
  differs("HasFeasRelaxSol then", int_attribute(prob, "HasFeasRelaxSol"), 1, 0);
  discard(prob);
}

static void absent_results(void) {
  int statuses[ROOM];
  copt_prob *prob = small_lp();
  differs("HasBasis before a solve", int_attribute(prob, "HasBasis"), 1, 0);
  differs("GetBasis before a solve", COPT_GetBasis(prob, statuses, NULL), 0, COPT_RETCODE_INVALID);
  discard(prob);

  prob = infeasible_lp();
  MUST(COPT_Solve(prob));
  differs("an infeasible LP's objective is infinite",
          fabs(double_attribute(prob, "LpObjval")) >= COPT_INFINITY, 0, 1);
  discard(prob);
}

static void results_that_copt_withholds(void) {
  double values[ROOM];
  copt_prob *prob = small_mip();
  differs("MaxElem before a solve", double_attribute(prob, "MaxElem"), 0, 2);
  MUST(COPT_SolveLp(prob));
  differs("Status of a MIP's relaxation", int_attribute(prob, "Status"), 0, COPT_STATUS_OPTIMAL);
  differs("its Value", COPT_GetColInfo(prob, "Value", 1, NULL, values), COPT_RETCODE_INVALID, 0);
  discard(prob);

  prob = small_mip();
  MUST(COPT_MultiObjSetColObj(prob, 0, 1, INTS(0), DOUBLES(1)));
  MUST(COPT_MultiObjSetColObj(prob, 1, 1, INTS(1), DOUBLES(1)));
  MUST(COPT_Solve(prob));
  differs("GetSolution with several objectives", COPT_GetSolution(prob, values),
          COPT_RETCODE_INVALID, 0);
  discard(prob);
}

static void refusals(void) {
  enum { UNSUPPORTED = 151 };
  int count = 0;
  copt_prob *prob = small_lp();
  differs("an unknown parameter in a text", COPT_ReadParamStr(prob, "NoSuchName 1\n"), 0,
          COPT_RETCODE_INVALID);
  MUST(COPT_WriteBin(prob, "closed.bin"));
  MUST(COPT_ReadBin(prob, "closed.bin"));
  differs("Cols of a .bin file", COPT_GetIntAttr(prob, "Cols", &count), 0, UNSUPPORTED);
  discard(prob);
}

static void wrong_or_odd_numbers(void) {
  double value = 0;
  copt_prob *prob = small_lp();
  int rows = int_attribute(prob, "Rows");
  MUST(COPT_AddRow(prob, 3, INTS(0, 1, 0), DOUBLES(1, 1e-12, 3), 'L', 9, 0, NULL));
  MUST(COPT_GetElem(prob, 0, rows, &value));
  differs("a column that is twice in a row", value, 1, 4);
  MUST(COPT_GetElem(prob, 1, rows, &value));
  differs("a tiny coefficient", value, 0, 1e-12);
  differs("a NaN cost", COPT_SetColObj(prob, 1, NULL, DOUBLES(NAN)), 0, COPT_RETCODE_INVALID);
  differs("an unknown sense", COPT_AddRow(prob, 0, NULL, NULL, '<', 1, 0, NULL), 0,
          COPT_RETCODE_INVALID);
  discard(prob);
}

static void deleted_columns(void) {
  int column = -1;
  copt_prob *prob = small_lp();
  MUST(COPT_SetQuadObj(prob, 1, INTS(1), INTS(1), DOUBLES(-1)));
  MUST(COPT_AddSOSs(prob, 1, INTS(1), INTS(0, 3), NULL, INTS(0, 1, 2), NULL));
  MUST(COPT_MultiObjSetColObj(prob, 0, 1, INTS(1), DOUBLES(1)));
  MUST(COPT_DelCols(prob, 1, INTS(0)));
  MUST(COPT_GetQuadObj(prob, NULL, &column, NULL, NULL));
  differs("a square's column after a deletion before it", column, 1, 0);
  differs("Soss after a member's deletion", int_attribute(prob, "Soss"), 0, 1);
  differs("MultiObjs after a deletion", int_attribute(prob, "MultiObjs"), 0, 1);
  MUST(COPT_AddCones(prob, 1, NULL, INTS(0, 2), NULL, INTS(0, 1)));
  differs("deleting a cone's member", COPT_DelCols(prob, 1, INTS(0)), 0, COPT_RETCODE_INVALID);
  discard(prob);
}

void differences(void) {
  wrong_or_odd_numbers();
  deleted_columns();
  stale_results();
  absent_results();
  results_that_copt_withholds();
  refusals();
}
