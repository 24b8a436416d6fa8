#include "parity.h"

copt_prob *empty_problem(void) {
  copt_prob *prob = NULL;
  MUST(COPT_CreateProb(env, &prob));
  MUST(COPT_SetIntParam(prob, "Logging", 0));
  MUST(COPT_SetIntParam(prob, "Threads", 1));
  return prob;
}

void discard(copt_prob *prob) { MUST(COPT_DeleteProb(&prob)); }

/*
 * Maximise 3x + 2y + 3z + 1, with x <= 4, x + y + 2z <= 10, x - y >= -1 and 1 <= y + z <= 9.
 * The optimum is 24.5 at (4, 5, 0.5), and is not degenerate.
 */
copt_prob *small_lp(void) {
  copt_prob *prob = empty_problem();
  MUST(COPT_LoadProb(prob, 3, 3, COPT_MAXIMIZE, 1, DOUBLES(3, 2, 3), INTS(0, 2, 5, 7), NULL,
                     INTS(0, 1, 0, 1, 2, 0, 2), DOUBLES(1, 1, 1, -1, 1, 2, 1), NULL,
                     DOUBLES(0, 0, 0), DOUBLES(4, COPT_INFINITY, COPT_INFINITY), NULL,
                     DOUBLES(-COPT_INFINITY, -1, 1), DOUBLES(10, COPT_INFINITY, 9),
                     NAMES("x", "y", "z"), NAMES("hours", "balance", "band")));
  return prob;
}

/* The same with a whole z. The optimum is 24 at (4, 4, 1). */
copt_prob *small_mip(void) {
  copt_prob *prob = small_lp();
  MUST(COPT_SetColType(prob, 1, INTS(2), "I"));
  return prob;
}

/* Its only conflict is between x <= 4, x - y >= -1 and the new row y >= 6. */
copt_prob *infeasible_lp(void) {
  copt_prob *prob = small_lp();
  MUST(COPT_SetRowUpper(prob, 2, INTS(0, 2), DOUBLES(100, 90)));
  MUST(COPT_AddRow(prob, 1, INTS(1), DOUBLES(1), COPT_GREATER_EQUAL, 6, 0, "demand"));
  return prob;
}

static int next_random(unsigned *state, int limit) {
  *state = *state * 1103515245 + 12345;
  return 1 + (*state >> 16) % limit;
}

static double item_worth(int item) { return 1000 + item * item * item % 997; }

double knapsack_worth(const double *taken) {
  double worth = 0;
  for (int item = 0; item < KNAPSACK_ITEMS; item++) {
    worth += item_worth(item) * taken[item];
  }
  return worth;
}

/* Hard enough to need a search. Any three items fit, and no twenty do. */
copt_prob *knapsack(void) {
  copt_prob *prob = empty_problem();
  unsigned random = 3;
  for (int row = 0; row < 4; row++) {
    MUST(COPT_AddRow(prob, 0, NULL, NULL, COPT_LESS_EQUAL, 5000, 0, NULL));
  }
  for (int item = 0; item < KNAPSACK_ITEMS; item++) {
    double sizes[4];
    for (int row = 0; row < 4; row++) {
      sizes[row] = 300 + next_random(&random, 600);
    }
    MUST(COPT_AddCol(prob, item_worth(item), 4, INTS(0, 1, 2, 3), sizes, COPT_BINARY, 0, 1, NULL));
  }
  MUST(COPT_SetObjSense(prob, COPT_MAXIMIZE));
  MUST(COPT_SetDblParam(prob, "RelGap", 0));
  return prob;
}

int is_in_exact_split(int item) { return item * item % 7 < 2; }

/* A market split: solutions are easy to find, and the best would take hours. */
copt_prob *endless_mip(void) {
  copt_prob *prob = empty_problem();
  char name[ROOM];
  for (int item = 0; item < MARKET_ITEMS; item++) {
    snprintf(name, sizeof name, "item%d", item);
    MUST(COPT_AddCol(prob, 0, 0, NULL, NULL, COPT_BINARY, 0, 1, name));
  }
  unsigned random = 1;
  for (int market = 0; market < MARKETS; market++) {
    int columns[MARKET_ITEMS];
    double shares[MARKET_ITEMS], total = 0;
    for (int item = 0; item < MARKET_ITEMS; item++) {
      columns[item] = item;
      shares[item] = next_random(&random, 99);
      total += shares[item] * is_in_exact_split(item);
    }
    MUST(COPT_AddRow(prob, MARKET_ITEMS, columns, shares, COPT_EQUAL, total, 0, NULL));
    for (double sign = -1; sign <= 1; sign += 2) {
      snprintf(name, sizeof name, "%s%d", sign < 0 ? "over" : "under", market);
      MUST(COPT_AddCol(prob, 1, 1, &market, &sign, COPT_CONTINUOUS, 0, COPT_INFINITY, name));
    }
  }
  return prob;
}
