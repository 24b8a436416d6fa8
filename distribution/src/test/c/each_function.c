/*
 * Calls every function with a null handle, and then with a real one and null arrays. A test writes
 * calls.h from the header. Each line of output has a function, a code and its message.
 */
#include <copt.h>
#include <stdio.h>
#include <string.h>

static char last_logged[COPT_BUFFSIZE];

static void remember(char *line, void *user_data) {
  (void)user_data;
  snprintf(last_logged, sizeof last_logged, "%s", line);
}

static void tell(const char *round, const char *function, int code) {
  char message[COPT_BUFFSIZE] = "";
  COPT_GetRetcodeMsg(code, message, sizeof message);
  message[strcspn(message, "\n")] = 0;
  printf("%s\t%s\t%d\t%s\t%s\n", round, function, code, message, last_logged);
  last_logged[0] = 0;
}

static copt_prob *two_columns(copt_env *env) {
  copt_prob *prob = NULL;
  COPT_CreateProb(env, &prob);
  COPT_SetIntParam(prob, "LogToConsole", 0);
  COPT_AddCols(prob, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
  COPT_AddRow(prob, 0, NULL, NULL, COPT_FREE, 0, 0, NULL);
  COPT_SetLogCallback(prob, remember, NULL);
  last_logged[0] = 0;
  return prob;
}

int main(void) {
  copt_env *env = NULL;
  copt_prob *prob = NULL;
#define CALL(function, ...) tell("null", #function, function(__VA_ARGS__));
#include "calls.h"
#undef CALL

  if (COPT_CreateEnv(&env) != 0) {
    return 1;
  }
#define CALL(function, ...)                       \
  prob = two_columns(env);                        \
  tell("real", #function, function(__VA_ARGS__)); \
  COPT_DeleteProb(&prob);
#include "calls.h"
  return COPT_DeleteEnv(&env);
}
