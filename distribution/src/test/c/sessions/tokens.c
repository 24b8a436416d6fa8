/* When a program takes its tokens, and when it gives them back. */

#include <math.h>

#include "sessions.h"

enum { NO_TOKEN = 129, DEFAULT_TOKENS = 3, ENVIRONMENTS = 100, LARGE = 50000 };

void first_solve(void) {
  copt_env *env = new_env();
  copt_prob *prob = small(env, 5);
  OK(COPT_SetDblParam(prob, COPT_DBLPARAM_TIMELIMIT, 100));
  await_test("built");
  CHECK(COPT_Solve(prob) == NO_TOKEN);
  await_test("refused");
  solve_small(prob, 5);
  await_test("solved");
  OK(COPT_DeleteProb(&prob));
  OK(COPT_DeleteEnv(&env));
  await_test("deleted");
}

static void *solve_in_new_environments(void *count) {
  copt_prob *first = small(new_env(), 0);
  solve_small(first, 0);
  for (int number = 1; number < *(int *)count; number++) {
    solve_small(small(new_env(), number), number);
  }
  solve_small(first, 0);
  return NULL;
}

void many_environments(void) {
  int count = ENVIRONMENTS;
  pthread_t threads[DEFAULT_TOKENS];
  solve_in_new_environments(&count);
  count /= DEFAULT_TOKENS;
  for (int at = 0; at < DEFAULT_TOKENS; at++) {
    OK(pthread_create(&threads[at], NULL, solve_in_new_environments, &count));
  }
  for (int at = 0; at < DEFAULT_TOKENS; at++) {
    OK(pthread_join(threads[at], NULL));
  }
}

void exit_when_idle(void) {
  for (int number = 0; number < DEFAULT_TOKENS; number++) {
    solve_small(small(new_env(), number), number);
  }
}

void exit_during_a_solve(void) {
  OK(pthread_detach(start_endless(endless(new_env()))));
}

void edit_a_large_model(void) {
  copt_prob *prob = small(new_env(), 5);
  for (int column = 1; column < LARGE; column++) {
    OK(COPT_AddCol(prob, column, 0, NULL, NULL, COPT_CONTINUOUS, 0, 1, NULL));
  }
  solve_small(prob, 5);
  await_test("solved");
  OK(COPT_SetColObj(prob, 1, (int[]){LARGE / 2}, (double[]){-2}));
  solve_small(prob, 3);
  OK(COPT_AddRow(prob, 1, (int[]){LARGE - 1}, (double[]){1}, COPT_GREATER_EQUAL, 1, 0, NULL));
  solve_small(prob, 3 + LARGE - 1);
}

/* Allows column 0 only up to the optimum of a subproblem. */
static int COPT_CALL ask_a_subproblem(copt_prob *prob, void *event, int context, void *env) {
  (void)prob, (void)context;
  double candidate[2];
  copt_prob *subproblem = small(env, 4);
  solve_small(subproblem, 4);
  double limit = double_attr(subproblem, COPT_DBLATTR_LPOBJVAL);
  OK(COPT_DeleteProb(&subproblem));
  OK(COPT_GetCallbackInfo(event, COPT_CBINFO_MIPCANDIDATE, candidate));
  if (candidate[0] > limit + 0.5) {
    OK(COPT_AddCallbackLazyConstr(event, 1, (int[]){0}, (double[]){1}, COPT_LESS_EQUAL, limit));
  }
  return 0;
}

void solve_in_a_callback(void) {
  copt_env *env = new_env();
  copt_prob *prob = new_quiet_prob(env);
  OK(COPT_AddCol(prob, -2, 0, NULL, NULL, COPT_INTEGER, 0, 10, NULL));
  OK(COPT_AddCol(prob, -1, 0, NULL, NULL, COPT_INTEGER, 0, 10, NULL));
  OK(COPT_AddRow(prob, 2, (int[]){0, 1}, (double[]){1, 1}, COPT_LESS_EQUAL, 10, 0, NULL));
  OK(COPT_SetCallback(prob, ask_a_subproblem, COPT_CBCONTEXT_MIPSOL, env));
  OK(COPT_Solve(prob));
  CHECK(fabs(double_attr(prob, COPT_DBLATTR_BESTOBJ) + 14) < 1e-6);
}

void race_and_tune(void) {
  copt_prob *prob = small(new_env(), 5);
  solve_small(prob, 5);
  CHECK(int_attr(prob, "RaceWinner") == 0);
  OK(COPT_SetIntParam(prob, "Race", 2));
  solve_small(prob, 5);
  CHECK(int_attr(prob, "RaceWinner") > 0);

  OK(COPT_SetDblParam(prob, COPT_DBLPARAM_TUNETIMELIMIT, 0.5));
  OK(COPT_SetIntParam(prob, "TuneTokens", 1));
  OK(COPT_Tune(prob));
  CHECK(int_attr(prob, COPT_INTATTR_TUNERESULTS) > 0);
  OK(COPT_WriteTuneParam(prob, 0, "best.par"));
  OK(COPT_LoadTuneParam(prob, 0));
  OK(COPT_ReadParam(prob, "best.par"));
  solve_small(prob, 5);
}
