#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sessions.h"

enum { ITEMS = 70, SPLITS = 8 };

static int found_a_solution[2];

void fail(const char *file, int line, const char *what, int code) {
  char message[1000] = "";
  if (code != 0) {
    COPT_GetRetcodeMsg(code, message, sizeof message);
  }
  fprintf(stderr, "%s:%d: failed: %s %s\n", file, line, what, message);
  _exit(1);
}

void succeed(const char *file, int line, const char *what, int code) {
  if (code != 0) {
    fail(file, line, what, code);
  }
}

void await_test(const char *word) {
  char letter = 0;
  puts(word);
  while (letter != '\n' && read(STDIN_FILENO, &letter, 1) == 1) {
  }
}

copt_env *new_env(void) {
  copt_env *env;
  OK(COPT_CreateEnv(&env));
  return env;
}

copt_prob *new_quiet_prob(copt_env *env) {
  copt_prob *prob;
  OK(COPT_CreateProb(env, &prob));
  OK(COPT_SetIntParam(prob, COPT_INTPARAM_LOGTOCONSOLE, 0));
  return prob;
}

int int_attr(copt_prob *prob, const char *name) {
  int value;
  OK(COPT_GetIntAttr(prob, name, &value));
  return value;
}

double double_attr(copt_prob *prob, const char *name) {
  double value;
  OK(COPT_GetDblAttr(prob, name, &value));
  return value;
}

copt_prob *small(copt_env *env, double optimum) {
  copt_prob *prob = new_quiet_prob(env);
  OK(COPT_AddCol(prob, 1, 0, NULL, NULL, COPT_CONTINUOUS, 0, COPT_INFINITY, NULL));
  OK(COPT_AddRow(prob, 1, (int[]){0}, (double[]){1}, COPT_GREATER_EQUAL, optimum, 0, NULL));
  return prob;
}

void solve_small(copt_prob *prob, double optimum) {
  OK(COPT_Solve(prob));
  CHECK(int_attr(prob, COPT_INTATTR_LPSTATUS) == COPT_LPSTATUS_OPTIMAL);
  CHECK(fabs(double_attr(prob, COPT_DBLATTR_LPOBJVAL) - optimum) < 1e-6);
}

/* A market split problem. */
copt_prob *endless(copt_env *env) {
  copt_prob *prob = new_quiet_prob(env);
  unsigned dice = 1;
  for (int item = 0; item < ITEMS; item++) {
    OK(COPT_AddCol(prob, 0, 0, NULL, NULL, COPT_BINARY, 0, 1, NULL));
  }
  for (int split = 0; split < SPLITS; split++) {
    int columns[ITEMS];
    double weights[ITEMS], sum = 0;
    for (int item = 0; item < ITEMS; item++) {
      columns[item] = item;
      sum += weights[item] = rand_r(&dice) % 100;
    }
    OK(COPT_AddRow(prob, ITEMS, columns, weights, COPT_EQUAL, floor(sum / 2), 0, NULL));
    for (double side = -1; side <= 1; side += 2) {
      OK(COPT_AddCol(prob, 1, 1, &split, &side, COPT_CONTINUOUS, 0, COPT_INFINITY, NULL));
    }
  }
  return prob;
}

static int COPT_CALL tell_of_solution(copt_prob *prob, void *event, int context, void *data) {
  (void)prob, (void)event, (void)context, (void)data;
  CHECK(write(found_a_solution[1], "!", 1) == 1);
  return 0;
}

static void *solve(void *prob) {
  COPT_Solve(prob);
  close(found_a_solution[1]);
  return NULL;
}

pthread_t start_endless(copt_prob *prob) {
  pthread_t thread;
  char letter;
  CHECK(pipe(found_a_solution) == 0);
  OK(COPT_SetCallback(prob, tell_of_solution, COPT_CBCONTEXT_INCUMBENT, NULL));
  OK(pthread_create(&thread, NULL, solve, prob));
  CHECK(read(found_a_solution[0], &letter, 1) == 1);
  return thread;
}

void check_interrupted(copt_prob *prob) {
  CHECK(int_attr(prob, COPT_INTATTR_MIPSTATUS) == COPT_MIPSTATUS_INTERRUPTED);
  CHECK(int_attr(prob, COPT_INTATTR_HASMIPSOL));
}

pid_t checked_fork(void) {
  pid_t child = fork();
  CHECK(child >= 0);
  return child;
}

void await_child(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}
