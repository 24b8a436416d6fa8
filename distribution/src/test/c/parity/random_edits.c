/* Seeded sequences of edits of a linear problem, with reads between them. */
#include "parity.h"

enum { SEEDS = 8, STEPS = 300, MOST = 12 };

static unsigned state;
static int names_given;

/* C leaves the order of a call's arguments open, so no call has two of these among them. */
static int below(int limit) {
  state = state * 1664525u + 1013904223u;
  return (int)(state >> 8) % limit;
}

static double number(void) { return below(9) - 4; }

/* COPT does not keep two parts of one name apart. */
static const char *fresh_name(char name[ROOM]) {
  snprintf(name, ROOM, "n%d", names_given++);
  return name;
}

/* In any order and with zeros, but with no index twice, since COPT would not add those up. */
static int random_vector(int size, int *indices, double *values) {
  int count = 0;
  for (int index = 0; index < size; index++) {
    if (below(3) == 0) {
      int place = below(count + 1);
      indices[count] = indices[place];
      indices[place] = index;
      values[count++] = number();
    }
  }
  return count;
}

static void add_column(copt_prob *prob, int rows) {
  int indices[ROOM] = {0};
  double values[ROOM] = {0}, cost = number(), lower = number();
  char name[ROOM], type = "CCIB"[below(4)];
  int count = random_vector(rows, indices, values);
  MUST(COPT_AddCol(prob, cost, count, indices, values, type, lower, 5, fresh_name(name)));
}

static void add_row(copt_prob *prob, int columns) {
  int indices[ROOM] = {0};
  double values[ROOM] = {0}, side = number(), other = number();
  char name[ROOM], sense = "LGENR"[below(6)];
  int count = random_vector(columns, indices, values);
  MUST(COPT_AddRow(prob, count, indices, values, sense, side, other, fresh_name(name)));
}

typedef int (*VectorGetter)(copt_prob *, int, const int *, int *, int *, int *, double *, int,
                            int *);

/* Spread out, since the order in COPT depends on when it last transposed the matrix. */
static void say_vector(copt_prob *prob, VectorGetter get, int which, int size) {
  int start = 0, count = 0, indices[ROOM] = {0};
  double values[ROOM] = {0}, spread[ROOM] = {0};
  MUST(get(prob, 1, &which, &start, &count, indices, values, ROOM, NULL));
  for (int i = 0; i < count; i++) {
    spread[indices[i]] = values[i];
  }
  say("%s %d has %d entries", get == COPT_GetRows ? "row" : "column", which, count);
  say_doubles("values", size, spread);
}

static void say_search(copt_prob *prob) {
  int column = 0, row = 0;
  char name[ROOM];
  snprintf(name, sizeof name, "n%d", names_given - 1 - below(2 * MOST));
  MUST(COPT_GetColIdx(prob, name, &column));
  MUST(COPT_GetRowIdx(prob, name, &row));
  say("%s is column %d and row %d", name, column, row);
}

static void step(copt_prob *prob) {
  int columns = int_attribute(prob, "Cols"), rows = int_attribute(prob, "Rows");
  int column = below(columns), row = below(rows);
  double value = number();
  char name[ROOM];
  switch (below(16)) {
    case 0:
    case 1:
      columns < MOST ? add_column(prob, rows)
                     : MUST(COPT_DelCols(prob, 2, INTS(column, (column + 5) % MOST)));
      break;
    case 2:
    case 3:
      rows < MOST ? add_row(prob, columns)
                  : MUST(COPT_DelRows(prob, 2, INTS(row, (row + 5) % MOST)));
      break;
    case 4:
      columns > 1 ? MUST(COPT_DelCols(prob, 1, &column)) : add_column(prob, rows);
      break;
    case 5:
      rows > 1 ? MUST(COPT_DelRows(prob, 1, &row)) : add_row(prob, columns);
      break;
    case 6:
    case 7:
      MUST(COPT_SetElem(prob, column, row, value));
      break;
    case 8:
      MUST((below(2) ? COPT_SetColLower : COPT_SetColObj)(prob, 1, &column, &value));
      break;
    case 9:
      MUST((below(2) ? COPT_SetRowLower : COPT_SetRowUpper)(prob, 1, &row, &value));
      break;
    case 10:
      MUST(COPT_SetColType(prob, 1, &column, &"CIB"[below(3)]));
      break;
    case 11:
      MUST(COPT_SetColNames(prob, 1, &column, NAMES(fresh_name(name))));
      break;
    case 12:
      say_vector(prob, COPT_GetRows, row, columns);
      break;
    case 13:
      say_vector(prob, COPT_GetCols, column, rows);
      break;
    case 14:
      say_search(prob);
      break;
    default:
      MUST(COPT_GetElem(prob, column, row, &value));
      say("%g at %d and %d, of %d", value, column, row, int_attribute(prob, "Elems"));
  }
}

void random_edits(void) {
  for (unsigned seed = 1; seed <= SEEDS; seed++) {
    copt_prob *prob = empty_problem();
    say("seed %u", seed);
    state = seed;
    add_column(prob, 0);
    add_row(prob, 1);
    for (int i = 1; i <= STEPS; i++) {
      step(prob);
      if (i % 100 == 0) {
        say_model(prob, "so far");
      }
    }
    discard(prob);
  }
}
