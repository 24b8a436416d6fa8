/* What each edit does to the results of the last solve, and what the next solve gives. */
#include "parity.h"

/* A line of the table is its own label. */
#define EDITS(EACH)                                                                                \
  EACH(COPT_SetColUpper(prob, 1, INTS(0), DOUBLES(3)))                                             \
  EACH(COPT_SetColLower(prob, 1, INTS(2), DOUBLES(2)))                                             \
  EACH(COPT_SetRowUpper(prob, 1, INTS(0), DOUBLES(12)))                                            \
  EACH(COPT_SetRowLower(prob, 1, INTS(1), DOUBLES(1)))                                             \
  EACH(COPT_SetColObj(prob, 1, INTS(2), DOUBLES(5)))                                               \
  EACH(COPT_ReplaceColObj(prob, 2, INTS(0, 2), DOUBLES(1, 1)))                                     \
  EACH(COPT_SetColType(prob, 1, INTS(0), "I"))                                                     \
  EACH(COPT_SetColType(prob, 1, INTS(2), "C"))                                                     \
  EACH(COPT_AddCol(prob, 9, 1, INTS(0), DOUBLES(1), 'C', 0, 1, "w"))                               \
  EACH(COPT_AddCols(prob, 1, DOUBLES(1), NULL, NULL, NULL, NULL, "C", NULL, DOUBLES(2), NULL))     \
  EACH(COPT_AddRow(prob, 1, INTS(1), DOUBLES(1), 'L', 2, 0, "cap"))                                \
  EACH(COPT_AddRows(prob, 1, INTS(0), INTS(1), INTS(1), DOUBLES(1), "L", DOUBLES(2), NULL, NULL))  \
  EACH(COPT_DelCols(prob, 1, INTS(1)))                                                             \
  EACH(COPT_DelRows(prob, 1, INTS(1)))                                                             \
  EACH(COPT_SetQuadObj(prob, 1, INTS(2), INTS(2), DOUBLES(-2)))                                    \
  EACH(COPT_DelQuadObj(prob))                                                                      \
  EACH(COPT_AddSOSs(prob, 1, INTS(1), INTS(0), INTS(2), INTS(0, 1), DOUBLES(1, 2)))                \
  EACH(COPT_SetObjConst(prob, 7))                                                                  \
  EACH(COPT_SetObjSense(prob, COPT_MINIMIZE))                                                      \
  EACH(COPT_SetElem(prob, 2, 0, 4))                                                                \
  EACH(COPT_SetElems(prob, 2, INTS(2, 0), INTS(0, 1), DOUBLES(4, 0.5)))                            \
  EACH(COPT_SetColNames(prob, 1, INTS(0), NAMES("first")))                                         \
  EACH(COPT_SetRowNames(prob, 1, INTS(0), NAMES("first")))                                         \
  EACH(COPT_SetColUpper(prob, 1, INTS(0), DOUBLES(4)))                                             \
  EACH(COPT_SetColUpper(prob, 1, INTS(99), DOUBLES(4)))                                            \
  EACH(COPT_SetDblParam(prob, "FeasTol", 1e-7))                                                    \
  EACH(COPT_AddMipStart(prob, 3, NULL, DOUBLES(1, 1, 1)))                                          \
  EACH(COPT_Reset(prob, 0))                                                                        \
  EACH(COPT_Reset(prob, 1))

static copt_prob *solved(copt_prob *prob) {
  MUST(COPT_Solve(prob));
  return prob;
}

static void edit_each(copt_prob *(*model)(void), const char *kind) {
  copt_prob *prob;
#define TRY(label, edit, look)            \
  prob = solved(model());                 \
  say("%s: %s -> %d", kind, label, edit); \
  look;                                   \
  solve_and_say(prob, "  solved again");  \
  discard(prob);
#define TRY_AND_LOOK(edit) TRY(#edit, edit, say_state(prob, "  after it"))
  EDITS(TRY_AND_LOOK)
  /* Only COPT drops the old solution for this; see differences.c. */
  TRY("a slack basis", COPT_SetSlackBasis(prob), )
}

static void say_vectors(const char *label, int count, const int *starts, const int *counts,
                        const int *indices, const double *values) {
  for (int i = 0; i < count; i++) {
    say_ints(label, counts[i], indices + starts[i]);
    say_doubles("  with", counts[i], values + starts[i]);
  }
}

/* One problem through many edits, as in column generation. */
static void one_after_another(void) {
  int starts[ROOM] = {0}, counts[ROOM] = {0}, indices[ROOM] = {0}, needed = 0, index = 0;
  double values[ROOM] = {0};
  copt_prob *prob = solved(small_lp());
  for (int round = 1; round <= 3; round++) {
    MUST(COPT_AddCol(prob, 2 + round, 2, INTS(0, 2), DOUBLES(1, round), 'C', 0, 0.3, NULL));
    solve_and_say(prob, "with one more column");
    say_row_infos(prob, "Dual");
  }
  MUST(COPT_DelCols(prob, 2, INTS(4, 0)));
  MUST(COPT_DelRows(prob, 1, INTS(1)));
  MUST(COPT_SetColNames(prob, 2, INTS(2, 3), NAMES("third", "fourth")));
  solve_and_say(prob, "after deletions");
  say_model(prob, "what is left");

  MUST(COPT_GetCols(prob, 2, INTS(3, 0), NULL, NULL, NULL, NULL, 0, &needed));
  MUST(COPT_GetCols(prob, 2, INTS(3, 0), starts, counts, indices, values, needed, NULL));
  say_vectors("a column's rows", 2, starts, counts, indices, values);
  MUST(COPT_GetRows(prob, 2, NULL, NULL, NULL, NULL, NULL, 0, &needed));
  MUST(COPT_GetRows(prob, 2, NULL, starts, counts, indices, values, needed, NULL));
  say_vectors("a row's columns", 2, starts, counts, indices, values);
  MUST(COPT_GetColIdx(prob, "fourth", &index));
  say("  fourth is column %d", index);
  MUST(COPT_GetRowIdx(prob, "band", &index));
  say("  band is row %d", index);
  discard(prob);
}

void edits(void) {
  edit_each(small_lp, "LP");
  edit_each(small_mip, "MIP");
  one_after_another();
}
