/* Building and reading a problem: null arrays, senses, size queries, order and names. */
#include "parity.h"

/* Where a getter's answer goes. What it leaves alone shows as -7. */
enum { SHOWN = 7 };
static int types[ROOM], starts_of[ROOM], counts[ROOM], indices[ROOM], others[ROOM], more[ROOM];
static int needed, also_needed;
static double values[ROOM], sides[ROOM];
static char letters[ROOM];

static void clear_answer(void) {
  for (int i = 0; i < ROOM; i++) {
    types[i] = starts_of[i] = counts[i] = indices[i] = others[i] = more[i] = -7;
    values[i] = sides[i] = -7;
  }
  needed = also_needed = -7;
  memset(letters, '#', ROOM);
}

static void say_answer(const char *call, int code) {
  const struct {
    const char *label;
    const int *numbers;
  } arrays[] = {{"types", types},     {"starts", starts_of}, {"counts", counts},
                {"indices", indices}, {"others", others},    {"more", more}};
  say("%s -> %d, needed %d and %d, letters %.*s", call, code, needed, also_needed, SHOWN, letters);
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
    if (arrays[i].numbers[0] != -7) {
      say_ints(arrays[i].label, SHOWN, arrays[i].numbers);
    }
  }
  if (values[0] != -7 || sides[0] != -7) {
    say_doubles("values", SHOWN, values);
    say_doubles("sides", SHOWN, sides);
  }
}

#define ANSWER(call) (clear_answer(), say_answer(#call, call))

/* Four columns and two rows, with no names. */
static copt_prob *plain(void) {
  copt_prob *prob = empty_problem();
  MUST(COPT_AddCols(prob, 4, DOUBLES(1, 2, 3, 4), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
  MUST(COPT_AddRows(prob, 2, INTS(0, 2, 4), NULL, INTS(1, 0, 1, 2), DOUBLES(2, 1, 3, 4), "LG",
                    DOUBLES(5, 1), NULL, NULL));
  return prob;
}

static void senses_and_defaults(void) {
  copt_prob *prob = plain();
  for (int i = 0; i < 6; i++) {
    MUST(COPT_AddRow(prob, 2, INTS(3, 0), DOUBLES(1, 0), "LGENR"[i], 5, 2, NULL));
  }
  MUST(COPT_AddRow(prob, 0, NULL, NULL, 'R', 5, -2, NULL));
  MUST(COPT_AddRow(prob, 0, NULL, NULL, 'R', 5, COPT_INFINITY, NULL));
  MUST(COPT_AddRows(prob, 2, INTS(2, 0), INTS(1, 2), INTS(0, 1, 2), DOUBLES(1, 2, 3), NULL,
                    DOUBLES(-INFINITY, 1), DOUBLES(3, 1e31), NULL));
  MUST(COPT_AddCols(prob, 3, NULL, NULL, NULL, NULL, NULL, "BIC", NULL, NULL, NULL));
  MUST(COPT_AddCol(prob, 1, 0, NULL, NULL, 'B', -5, 5, NULL));
  MUST(COPT_SetColType(prob, 2, INTS(0, 4), "BC"));
  MUST(COPT_ReplaceColObj(prob, 2, INTS(3, 3), DOUBLES(5, 6)));
  MUST(COPT_SetObjSense(prob, -2));
  say_model(prob, "every sense and default");
  MUST(COPT_LoadProb(prob, 2, 2, COPT_MAXIMIZE, 3, NULL, INTS(0, 2, 3), NULL, INTS(1, 0, 0),
                     DOUBLES(1, 2, 0), "BI", NULL, NULL, "RL", DOUBLES(4, 1), DOUBLES(1, 1), NULL,
                     NAMES("r", "s")));
  say_model(prob, "loaded in its place");
  discard(prob);
}

static void empty_and_wrong_lists(void) {
  copt_prob *prob = plain();
  CODE(COPT_AddRows(prob, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
  CODE(COPT_AddCols(prob, -1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
  CODE(COPT_AddRow(prob, 1, NULL, NULL, 'L', 1, 0, NULL));
  CODE(COPT_SetColObj(prob, 0, NULL, NULL));
  CODE(COPT_SetColObj(prob, 2, INTS(0, 9), DOUBLES(3, 3)));
  CODE(COPT_SetColLower(prob, 0, INTS(0), DOUBLES(1)));
  CODE(COPT_SetRowUpper(prob, 3, NULL, DOUBLES(1, 1, 1)));
  CODE(COPT_SetColType(prob, 2, INTS(1, 2), "IX"));
  CODE(COPT_SetElems(prob, 0, NULL, NULL, NULL));
  CODE(COPT_SetElems(prob, 2, INTS(3, 3), INTS(0, 0), DOUBLES(5, 6)));
  CODE(COPT_DelCols(prob, 0, INTS(0)));
  CODE(COPT_DelCols(prob, 1, NULL));
  CODE(COPT_DelCols(prob, 2, INTS(0, 9)));
  CODE(COPT_DelCols(prob, 2, INTS(1, 1)));
  CODE(COPT_DelSOSs(prob, 1, INTS(0)));
  CODE(COPT_AddMipStart(prob, 0, NULL, NULL));
  CODE(COPT_AddMipStart(prob, 1, NULL, DOUBLES(NAN)));
  CODE(COPT_SetBasis(prob, INTS(0, 0, 5), INTS(1, 1)));
  say_model(prob, "after them all");
  discard(prob);
}

static void size_queries(void) {
  copt_prob *prob = plain();
  ANSWER(COPT_GetRows(prob, 2, NULL, NULL, NULL, NULL, NULL, 0, &needed));
  ANSWER(COPT_GetRows(prob, 2, NULL, NULL, NULL, NULL, NULL, 0, NULL));
  ANSWER(COPT_GetRows(prob, 2, NULL, starts_of, counts, NULL, NULL, 0, &needed));
  ANSWER(COPT_GetRows(prob, 2, NULL, starts_of, counts, indices, values, 3, &needed));
  ANSWER(COPT_GetRows(prob, 2, NULL, starts_of, NULL, indices, values, 4, NULL));
  ANSWER(COPT_GetRows(prob, 3, INTS(1, 1, 0), starts_of, counts, indices, values, 9, &needed));
  ANSWER(COPT_GetRows(prob, 0, NULL, starts_of, counts, indices, values, 9, &needed));
  ANSWER(COPT_GetCols(prob, 1, INTS(3), starts_of, counts, NULL, NULL, 0, &needed));
  MUST(COPT_AddCol(prob, 0, 2, INTS(1, 0), DOUBLES(5, 6), 'C', 0, 1, NULL));
  ANSWER(COPT_GetCols(prob, 5, NULL, starts_of, NULL, indices, values, 9, &needed));
  MUST(COPT_SetElem(prob, 3, 0, 8));
  MUST(COPT_SetElem(prob, 1, 1, 0));
  ANSWER(COPT_GetRows(prob, 2, NULL, starts_of, counts, indices, values, 9, &needed));
  discard(prob);
}

static void names(void) {
  copt_prob *prob = plain();
  MUST(COPT_SetColNames(prob, 2, INTS(3, 1), NAMES(" a\tb", "caf\xe9")));
  ANSWER(COPT_GetColName(prob, 0, letters, 9, &needed));
  ANSWER(COPT_GetColName(prob, 3, NULL, 0, &needed));
  ANSWER(COPT_GetColName(prob, 3, letters, 0, &needed));
  ANSWER(COPT_GetColName(prob, 3, letters, 4, &needed));
  ANSWER(COPT_GetColName(prob, 3, letters, 5, NULL));
  ANSWER(COPT_GetColName(prob, 4, letters, 5, &needed));
  ANSWER(COPT_GetColIdx(prob, "caf\xe9", &needed));
  ANSWER(COPT_GetColIdx(prob, "_a_b", &needed));
  ANSWER(COPT_GetColIdx(prob, "_A_B", &needed));
  ANSWER(COPT_GetColIdx(prob, "", &needed));
  ANSWER(COPT_GetRowIdx(prob, "R0", &needed));
  discard(prob);
}

static void quadratics(void) {
  copt_prob *prob = plain();
  ANSWER(COPT_GetQuadObj(prob, &needed, NULL, NULL, NULL));
  MUST(COPT_SetQuadObj(prob, 5, INTS(2, 0, 1, 0, 3), INTS(1, 3, 2, 0, 3), DOUBLES(1, 2, 3, 4, 0)));
  ANSWER(COPT_GetQuadObj(prob, &needed, indices, others, values));
  MUST(COPT_AddQConstr(prob, 3, INTS(2, 0, 1), DOUBLES(1, 2, 0), 2, INTS(1, 0), INTS(3, 0),
                       DOUBLES(1, 2), 'G', 3, "q"));
  MUST(COPT_AddQConstr(prob, 1, INTS(3), DOUBLES(1), 0, NULL, NULL, NULL, 'G', 3, "linear"));
  say_attributes(prob, "with no terms it is a row", "Rows QConstrs QElems HasQObj");
  CODE(COPT_SetQConstrSense(prob, 1, NULL, "R"));
  MUST(COPT_SetQConstrSense(prob, 1, NULL, "L"));
  MUST(COPT_SetQConstrRhs(prob, 1, NULL, DOUBLES(7)));
  ANSWER(COPT_GetQConstr(prob, 0, NULL, NULL, NULL, 0, &needed, NULL, NULL, NULL, NULL, 0,
                         &also_needed));
  for (int room = 1; room <= 2; room++) {
    ANSWER(COPT_GetQConstr(prob, 0, indices, others, values, room, &needed, more, sides + 1,
                           letters, sides, 2, &also_needed));
  }
  ANSWER(COPT_GetQConstrSense(prob, 1, NULL, letters));
  ANSWER(COPT_GetQConstrRhs(prob, 1, NULL, sides));
  ANSWER(COPT_GetQConstrIdx(prob, "q", &needed));
  discard(prob);
}

static void sets_cones_and_indicators(void) {
  copt_prob *prob = plain();
  MUST(COPT_AddSOSs(prob, 1, INTS(2), INTS(0, 3), NULL, INTS(2, 0, 1), DOUBLES(3, -1, 2)));
  MUST(COPT_AddSOSs(prob, 1, INTS(1), INTS(0, 2), NULL, INTS(3, 1), NULL));
  MUST(COPT_AddSOSs(prob, 1, INTS(1), INTS(0, 0), NULL, INTS(3), DOUBLES(1)));
  MUST(COPT_AddCones(prob, 2, INTS(1, 2), INTS(0, 2, 5), NULL, INTS(2, 0, 1, 3, 0)));
  MUST(COPT_AddExpCones(prob, 2, INTS(4, 3), INTS(2, 0, 1, 1, 2, 3)));
  MUST(COPT_AddIndicator(prob, 0, 1, 2, INTS(3, 1), DOUBLES(1, 2), 'L', 3));
  MUST(COPT_AddIndicators(prob, 2, INTS(2, 3), INTS(0, 1), INTS(1, 0), INTS(0, 2, 3), NULL,
                          INTS(3, 2, 2), DOUBLES(1, 2, 3), "GE", DOUBLES(1, 2), NAMES("i", "j")));
  CODE(COPT_AddIndicator(prob, 0, 2, 1, INTS(3), DOUBLES(1), 'L', 3));
  CODE(COPT_AddCones(prob, 1, INTS(3), INTS(0, 3), NULL, INTS(0, 1, 2)));
  MUST(COPT_SetIndicatorNames(prob, 1, INTS(1), NAMES("middle")));
  ANSWER(COPT_GetIndicatorIdx(prob, "middle", &needed));
  say_attributes(prob, "side constraints", "Soss Cones ExpCones Indicators Bins Rows IsMIP");
  for (int count = 2; count >= 1; count--) {
    ANSWER(COPT_GetSOSs(prob, count, NULL, types, starts_of, counts, indices, values, 9, &needed));
    ANSWER(COPT_GetCones(prob, count, NULL, types, starts_of, NULL, indices, 9, &needed));
    ANSWER(COPT_GetExpCones(prob, count, NULL, types, indices, 9, &needed));
    ANSWER(COPT_GetIndicators(prob, count, NULL, types, others, more, starts_of, counts, indices,
                              values, letters, sides, 9, &needed));
    ANSWER(COPT_GetIndicator(prob, count, others, more, counts, indices, values, letters, sides, 9,
                             &needed));
    ANSWER(COPT_GetIndicatorName(prob, count, letters, 9, &needed));
    MUST(COPT_DelSOSs(prob, 1, INTS(0)));
    MUST(COPT_DelCones(prob, 1, INTS(0)));
    MUST(COPT_DelExpCones(prob, 1, INTS(0)));
    MUST(COPT_DelIndicators(prob, 1, INTS(0)));
  }
  discard(prob);
}

static void objective_definitions(void) {
  copt_prob *prob = plain();
  CODE(COPT_MultiObjSetObjParam(prob, 5, COPT_MULTIOBJ_WEIGHT, 2));
  MUST(COPT_MultiObjSetColObj(prob, 5, 1, INTS(1), DOUBLES(7)));
  MUST(COPT_MultiObjSetColObj(prob, 5, 3, INTS(2, 0, 2), DOUBLES(8, 3, 1)));
  MUST(COPT_MultiObjSetObjSense(prob, 2, COPT_MAXIMIZE));
  MUST(COPT_MultiObjSetObjParam(prob, 5, COPT_MULTIOBJ_ABSTOL, -2));
  say_attributes(prob, "numbers with gaps", "MultiObjs ObjSense");
  ANSWER(COPT_MultiObjGetColObj(prob, 0, 4, NULL, values));
  ANSWER(COPT_MultiObjGetColObj(prob, 5, 4, NULL, values));
  ANSWER(COPT_MultiObjGetObjParam(prob, 5, COPT_MULTIOBJ_ABSTOL, values));
  MUST(COPT_MultiObjDelColObj(prob, 5));
  MUST(COPT_MultiObjResetObjParam(prob, 5));
  ANSWER(COPT_MultiObjGetColObj(prob, 5, 4, NULL, values));
  ANSWER(COPT_MultiObjGetObjParam(prob, 5, COPT_MULTIOBJ_ABSTOL, values));
  say_column_infos(prob, "Obj");
  discard(prob);
}

void building(void) {
  senses_and_defaults();
  empty_and_wrong_lists();
  size_queries();
  names();
  quadratics();
  sets_cones_and_indicators();
  objective_definitions();
}
