/* add_rows COUNT [named] adds rows of five entries one by one, and prints the milliseconds last. */
#include <copt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COLUMNS = 10000, ENTRIES = 5 };

static double now_millis(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int count, char **arguments) {
  copt_env *env = NULL;
  copt_prob *prob = NULL;
  if (count < 2 || COPT_CreateEnv(&env) || COPT_CreateProb(env, &prob) ||
      COPT_AddCols(prob, COLUMNS, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) {
    return 1;
  }
  int rows = atoi(arguments[1]), is_named = count > 2, entries = 0;
  const double values[ENTRIES] = {1, -2, 3, 0.5, 7};

  double start = now_millis();
  for (int row = 0; row < rows; row++) {
    int columns[ENTRIES];
    char name[16];
    for (int entry = 0; entry < ENTRIES; entry++) {
      columns[entry] = (row + 1999 * entry) % COLUMNS;
    }
    if (is_named) {
      snprintf(name, sizeof name, "row%d", row);
    }
    if (COPT_AddRow(prob, ENTRIES, columns, values, 'L', row, 0, is_named ? name : NULL)) {
      return 1;
    }
  }
  /* Asked within the time, in case a library puts work off until somebody looks. */
  if (COPT_GetIntAttr(prob, COPT_INTATTR_ELEMS, &entries) || entries != rows * ENTRIES) {
    return 1;
  }
  printf("%f\n", now_millis() - start);
  return COPT_DeleteProb(&prob) || COPT_DeleteEnv(&env);
}
