/* Quadratic terms, cones, SOS sets, indicators, and rows that are given as lazy or as cuts. */
#include "parity.h"

static void say_counts(copt_prob *prob, const char *label) {
  say_attributes(prob, label, "IsMIP Rows HasQObj QElems QConstrs Cones ExpCones Soss Indicators");
}

/* Minimises the first of some free columns. */
static copt_prob *free_columns(int count) {
  copt_prob *prob = empty_problem();
  for (int column = 0; column < count; column++) {
    MUST(COPT_AddCol(prob, column == 0, 0, NULL, NULL, 'C', -COPT_INFINITY, COPT_INFINITY, NULL));
  }
  return prob;
}

static void fix(copt_prob *prob, int column, double value) {
  MUST(COPT_AddRow(prob, 1, &column, DOUBLES(1), COPT_EQUAL, value, 0, NULL));
}

/* 2x² + xy + y² - 7y over x + y >= 8 is least at (1/4, 31/4). */
static void quadratic_objective(void) {
  int count = 0, first[ROOM] = {0}, second[ROOM] = {0};
  double values[ROOM] = {0};
  copt_prob *prob = free_columns(2);
  MUST(COPT_ReplaceColObj(prob, 1, INTS(1), DOUBLES(-7)));
  MUST(COPT_AddRow(prob, 2, INTS(0, 1), DOUBLES(1, 1), COPT_GREATER_EQUAL, 8, 0, NULL));
  MUST(COPT_SetQuadObj(prob, 3, INTS(0, 0, 1), INTS(0, 1, 1), DOUBLES(2, 1, 1)));
  say_counts(prob, "a QP");
  MUST(COPT_GetQuadObj(prob, &count, first, second, values));
  say_ints("first", count, first);
  say_ints("second", count, second);
  say_doubles("values", count, values);
  solve_and_say(prob, "solved");
  say_attributes(prob, "  flags", "HasBasis");
  say_row_infos(prob, "Slack Dual");
  say_column_infos(prob, "RedCost");
  MUST(COPT_SetColType(prob, 2, NULL, "II"));
  solve_and_say(prob, "with whole values");
  discard(prob);

  prob = small_lp();
  MUST(COPT_SetQuadObj(prob, 1, INTS(0), INTS(0), DOUBLES(1)));
  MUST(COPT_SetIntParam(prob, "NonConvex", 0));
  CODE(COPT_Solve(prob));
  say_state(prob, "not convex");
  discard(prob);
}

static void quadratic_constraints(void) {
  int first[ROOM] = {0}, second[ROOM] = {0}, columns[ROOM] = {0}, terms = 0, entries = 0, index = 0;
  double term_values[ROOM] = {0}, values[ROOM] = {0}, side = 0;
  char sense = '?', name[ROOM] = "";
  copt_prob *prob = free_columns(2);
  /* A disc of radius 3 around (1, 0). */
  MUST(COPT_AddQConstr(prob, 1, INTS(0), DOUBLES(-2), 2, INTS(0, 1), INTS(0, 1), DOUBLES(1, 1),
                       COPT_LESS_EQUAL, 8, "disc"));
  MUST(COPT_AddQConstr(prob, 0, NULL, NULL, 1, INTS(0), INTS(0), DOUBLES(-1), 'G', -100, "wide"));
  say_counts(prob, "a QCP");
  MUST(COPT_GetQConstr(prob, 0, NULL, NULL, NULL, 0, &terms, NULL, NULL, NULL, NULL, 0, &entries));
  MUST(COPT_GetQConstr(prob, 0, first, second, term_values, terms, NULL, columns, values, &sense,
                       &side, entries, NULL));
  say_ints("first", terms, first);
  say_ints("second", terms, second);
  say_doubles("terms", terms, term_values);
  say("  %d entry: %g in column %d, %c %g", entries, values[0], columns[0], sense, side);
  solve_and_say(prob, "solved");
  MUST(COPT_GetQConstrInfo(prob, "Slack", 2, NULL, values));
  say_doubles("activities", 2, values);
  CODE(COPT_GetQConstrInfo(prob, "Dual", 1, NULL, values));
  say_column_infos(prob, "RedCost");

  MUST(COPT_SetQConstrRhs(prob, 1, INTS(0), DOUBLES(24)));
  say_attributes(prob, "with a new side", "LpStatus HasLpSol");
  MUST(COPT_SetQConstrSense(prob, 1, INTS(0), "L"));
  MUST(COPT_SetQConstrNames(prob, 1, INTS(1), NAMES("strip")));
  solve_and_say(prob, "a larger disc");
  MUST(COPT_DelQConstrs(prob, 1, INTS(0)));
  MUST(COPT_GetQConstrName(prob, 0, name, sizeof name, NULL));
  MUST(COPT_GetQConstrRhs(prob, 1, NULL, &side));
  MUST(COPT_GetQConstrSense(prob, 1, NULL, &sense));
  MUST(COPT_GetQConstrIdx(prob, "strip", &index));
  say("  left: %s at %d, %c %g", name, index, sense, side);
  fix(prob, 1, 0);
  solve_and_say(prob, "without the disc");
  discard(prob);
}

static void cones(void) {
  int types[2] = {0}, starts[3] = {0}, counts[2] = {0}, columns[ROOM] = {0}, needed = 0;
  copt_prob *prob = free_columns(4);
  MUST(COPT_SetColLower(prob, 2, INTS(0, 3), DOUBLES(0, 0)));
  fix(prob, 1, 3);
  fix(prob, 2, 4);
  fix(prob, 3, 1);
  MUST(COPT_AddCones(prob, 2, INTS(COPT_CONE_RQUAD, COPT_CONE_QUAD), INTS(0, 3), INTS(3, 3),
                     INTS(0, 3, 2, 0, 1, 2)));
  say_counts(prob, "two cones");
  MUST(COPT_GetCones(prob, 2, NULL, types, starts, counts, columns, ROOM, &needed));
  say_ints("types", 2, types);
  say_ints("counts", 2, counts);
  say_ints("columns", needed, columns);
  solve_and_say(prob, "solved");
  say_row_infos(prob, "Slack Dual");
  MUST(COPT_DelCones(prob, 1, INTS(0)));
  solve_and_say(prob, "without the rotated one");
  discard(prob);
}

static void exponential_cones(void) {
  int type = 0, columns[ROOM] = {0}, needed = 0;
  copt_prob *prob = free_columns(3);
  fix(prob, 1, 1);
  fix(prob, 2, 1);
  MUST(COPT_AddExpCones(prob, 1, INTS(COPT_EXPCONE_PRIMAL), INTS(0, 1, 2)));
  say_counts(prob, "an exponential cone");
  MUST(COPT_GetExpCones(prob, 1, NULL, &type, columns, ROOM, &needed));
  say("  type %d", type);
  say_ints("columns", needed, columns);
  solve_and_say(prob, "solved");
  MUST(COPT_DelExpCones(prob, 1, INTS(0)));
  MUST(COPT_SetColLower(prob, 1, INTS(0), DOUBLES(-2)));
  solve_and_say(prob, "without it");
  discard(prob);
}

static void sos_sets(void) {
  int types[2] = {0}, starts[3] = {0}, counts[2] = {0}, columns[ROOM] = {0}, needed = 0;
  double weights[ROOM] = {0};
  copt_prob *prob = small_lp();
  MUST(COPT_AddSOSs(prob, 2, INTS(COPT_SOS_TYPE1, COPT_SOS_TYPE2), INTS(0, 2), INTS(2, 3),
                    INTS(0, 1, 0, 1, 2), DOUBLES(1, 2, 1, 2, 3)));
  say_counts(prob, "two sets");
  MUST(COPT_GetSOSs(prob, 2, NULL, types, starts, counts, columns, weights, ROOM, &needed));
  say_ints("types", 2, types);
  say_ints("columns", needed, columns);
  say_doubles("weights", needed, weights);
  solve_and_say(prob, "solved");
  MUST(COPT_DelSOSs(prob, 1, INTS(0)));
  solve_and_say(prob, "without the first");
  MUST(COPT_SolveLp(prob));
  say_attributes(prob, "relaxed", "LpStatus LpObjval");
  discard(prob);
}

/* PyOptInterface gives all members the weight 1, and means the order in which it lists them. */
static void tied_weights(void) {
  const int *const orders[] = {INTS(0, 1, 2, 3), INTS(0, 3, 1, 2), INTS(1, 0, 2, 3)};
  for (int i = 0; i < 3; i++) {
    copt_prob *prob = empty_problem();
    MUST(COPT_AddCols(prob, 4, DOUBLES(-8, -1, -2, -4), NULL, NULL, NULL, NULL, NULL, NULL,
                      DOUBLES(1, 1, 1, 1), NULL));
    MUST(COPT_AddSOSs(prob, 1, INTS(2), INTS(0), INTS(4), orders[i], DOUBLES(1, 1, 1, 1)));
    solve_and_say(prob, "a set with equal weights");
    discard(prob);
  }
}

static void indicators(void) {
  int binary = 0, active = 0, count = 0, columns[ROOM] = {0};
  double values[ROOM] = {0}, side = 0;
  char sense = '?';
  copt_prob *prob = small_lp();
  MUST(COPT_AddCol(prob, -1, 0, NULL, NULL, COPT_BINARY, 0, 1, "open"));
  MUST(COPT_AddIndicator(prob, 3, 0, 2, INTS(0, 1), DOUBLES(1, 1), COPT_LESS_EQUAL, 2));
  MUST(COPT_AddIndicators(prob, 1, INTS(COPT_INDICATOR_IF), INTS(3), INTS(1), INTS(0), INTS(1),
                          INTS(2), DOUBLES(1), "G", DOUBLES(2), NAMES("least")));
  say_counts(prob, "two indicators");
  MUST(COPT_GetIndicator(prob, 0, &binary, &active, &count, columns, values, &sense, &side, ROOM,
                         NULL));
  say("  column %d at %d: %c %g", binary, active, sense, side);
  say_ints("columns", count, columns);
  solve_and_say(prob, "solved");
  MUST(COPT_DelIndicators(prob, 1, INTS(1)));
  solve_and_say(prob, "without the second");
  discard(prob);
}

static void lazy_rows_and_cuts(void) {
  copt_prob *prob = small_mip();
  MUST(COPT_AddLazyConstr(prob, 1, INTS(1), DOUBLES(1), 'L', 3, 0, "lazy"));
  MUST(COPT_AddLazyConstrs(prob, 1, INTS(0), INTS(1), INTS(0), DOUBLES(1), "L", DOUBLES(3.5), NULL,
                           NULL));
  MUST(COPT_AddUserCut(prob, 1, INTS(2), DOUBLES(1), 'L', 5, 0, "cut"));
  MUST(COPT_AddUserCuts(prob, 1, INTS(0), INTS(2), INTS(1, 2), DOUBLES(1, 1), "L", DOUBLES(8), NULL,
                        NULL));
  say_counts(prob, "lazy rows and cuts");
  solve_and_say(prob, "solved");
  say_row_infos(prob, "Slack");
  discard(prob);
}

void extensions(void) {
  quadratic_objective();
  quadratic_constraints();
  cones();
  exponential_cones();
  sos_sets();
  tied_weights();
  indicators();
  lazy_rows_and_cuts();
}
