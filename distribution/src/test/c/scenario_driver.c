/* The C client as the shared connection scenarios drive it.
 * src/test/resources/connection-scenarios.txt describes the commands and answers. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "copt.h"

#define TRY(call) do { int code = (call); if (code != 0) return code; } while (0)

enum { LINE_SIZE = 1000, MAX_CROWD = 100 };

static copt_env *env;
static copt_prob *prob;
/* Held to replace the problem, and to interrupt it. */
static pthread_mutex_t replacing = PTHREAD_MUTEX_INITIALIZER;
/* What follows "done". */
static char answer[LINE_SIZE];

static void require(int holds, const char *what) {
  if (!holds) {
    printf("driver crashed: %s\n", what);
    exit(1);
  }
}

/* An environment takes its token when it first needs a server. Asking for a name that COPT lacks
 * needs one, and runs no job. */
static int open_env(copt_env **opened) {
  copt_prob *asking;
  int kind;
  TRY(COPT_CreateEnv(opened));
  TRY(COPT_CreateProb(*opened, &asking));
  int code = COPT_SearchParamAttr(asking, "NoSuchName", &kind);
  COPT_DeleteProb(&asking);
  return code;
}

static int new_problem(void) {
  pthread_mutex_lock(&replacing);
  COPT_DeleteProb(&prob);
  int code = COPT_CreateProb(env, &prob);
  pthread_mutex_unlock(&replacing);
  return code;
}

static int build_wide(int size) {
  TRY(new_problem());
  for (int column = 0; column < size; column++) {
    TRY(COPT_AddCol(prob, 1, 0, NULL, NULL, COPT_CONTINUOUS, 0, 1, NULL));
  }
  TRY(COPT_AddRow(prob, 1, (int[]){0}, (double[]){1}, COPT_LESS_EQUAL, 5, 0, NULL));
  return COPT_SetObjSense(prob, COPT_MAXIMIZE);
}

static int COPT_CALL tell_incumbent(copt_prob *solving, void *event, int context, void *data) {
  (void)solving, (void)event, (void)context, (void)data;
  puts("incumbent");
  return 0;
}

static int read_problem(const char *file) {
  TRY(new_problem());
  TRY(COPT_ReadLp(prob, file));
  return COPT_SetCallback(prob, tell_incumbent, COPT_CBCONTEXT_INCUMBENT, NULL);
}

static int describe_outcome(int with_status) {
  int is_mip, status, has_solution;
  double objective;
  TRY(COPT_GetIntAttr(prob, "IsMIP", &is_mip));
  TRY(COPT_GetIntAttr(prob, is_mip ? "MipStatus" : "LpStatus", &status));
  TRY(COPT_GetIntAttr(prob, is_mip ? "HasMipSol" : "HasLpSol", &has_solution));
  TRY(COPT_GetDblAttr(prob, is_mip ? "BestObj" : "LpObjval", &objective));
  char value[LINE_SIZE / 2] = "none";
  if (has_solution) snprintf(value, sizeof value, "%.0f", objective);
  if (with_status) {
    snprintf(answer, sizeof answer, "status %d objective %s job unnamed", status, value);
  } else {
    strcpy(answer, value);
  }
  return 0;
}

static int solve_in_crowd(int size, copt_env **envs, copt_prob **probs) {
  for (int each = 0; each < size; each++) {
    TRY(open_env(&envs[each]));
    TRY(COPT_CreateProb(envs[each], &probs[each]));
    TRY(COPT_AddCol(probs[each], 1, 0, NULL, NULL, COPT_CONTINUOUS, each, COPT_INFINITY, NULL));
  }
  for (int turn = 0; turn < 2 * size; turn++) {
    double objective;
    TRY(COPT_Solve(probs[turn % size]));
    TRY(COPT_GetDblAttr(probs[turn % size], "LpObjval", &objective));
    require(objective == turn % size, "a problem has another's result");
  }
  return 0;
}

static int crowd(int size) {
  copt_env *envs[MAX_CROWD] = {0};
  copt_prob *probs[MAX_CROWD] = {0};
  require(size <= MAX_CROWD, "the crowd is too large");
  int code = solve_in_crowd(size, envs, probs);
  for (int each = 0; each < size; each++) {
    COPT_DeleteProb(&probs[each]);
    COPT_DeleteEnv(&envs[each]);
  }
  return code;
}

static int obey(const char *command, const char *argument) {
  if (strcmp(command, "open") == 0) {
    COPT_DeleteEnv(&env);
    return open_env(&env);
  }
  if (strcmp(command, "solve") == 0) {
    TRY(COPT_Solve(prob));
    return describe_outcome(1);
  }
  if (strcmp(command, "bound") == 0) {
    return COPT_SetColUpper(prob, 1, (int[]){0}, (double[]){atof(argument)});
  }
  if (strcmp(command, "wide") == 0) return build_wide(atoi(argument));
  if (strcmp(command, "read") == 0) return read_problem(argument);
  if (strcmp(command, "objective") == 0) return describe_outcome(0);
  if (strcmp(command, "write") == 0) return COPT_WriteSol(prob, argument);
  if (strcmp(command, "crowd") == 0) return crowd(atoi(argument));
  require(strcmp(command, "close") == 0, command);
  return COPT_DeleteEnv(&env);
}

/* A message is "API call failed: KIND: CAUSE", and the scenarios expect the cause. */
static void print_failure(const char *command, int code) {
  char message[LINE_SIZE];
  COPT_GetRetcodeMsg(code, message, sizeof message);
  const char *kind = strstr(message, ": ");
  const char *cause = kind ? strstr(kind + 2, ": ") : NULL;
  printf("%s failed %d %s\n", command, code, cause ? cause + 2 : message);
}

static void *obey_in_turn(void *commands) {
  char line[LINE_SIZE];
  while (fgets(line, sizeof line, commands)) {
    const char *command = strtok(line, " \n");
    answer[0] = '\0';
    int code = obey(command, strtok(NULL, "\n"));
    if (code == 0) {
      printf("%s done %s\n", command, answer);
    } else {
      print_failure(command, code);
    }
  }
  return NULL;
}

int main(void) {
  char line[LINE_SIZE];
  int queue[2];
  pthread_t worker;
  setvbuf(stdout, NULL, _IOLBF, 0);
  require(pipe(queue) == 0, "no pipe");
  require(pthread_create(&worker, NULL, obey_in_turn, fdopen(queue[0], "r")) == 0, "no thread");
  while (fgets(line, sizeof line, stdin)) {
    if (strcmp(line, "interrupt\n") == 0) {
      pthread_mutex_lock(&replacing);
      COPT_Interrupt(prob);
      pthread_mutex_unlock(&replacing);
    } else {
      dprintf(queue[1], "%s", line);
    }
  }
  close(queue[1]);
  return pthread_join(worker, NULL);
}
