/* Children that inherit environments and problems. */

#include <stdatomic.h>
#include <unistd.h>

#include "sessions.h"

enum { SESSION_ENDED = 138, DEFAULT_TOKENS = 3, WORKERS = 6, FORKS = 40 };

static void set_optimum(copt_prob *prob, double optimum) {
  OK(COPT_SetRowLower(prob, 1, (int[]){0}, &optimum));
}

void fork_before_a_solve(void) {
  copt_prob *prob = small(new_env(), 5);
  pid_t child = checked_fork();
  double optimum = child == 0 ? 6 : 7;
  set_optimum(prob, optimum);
  solve_small(prob, optimum);
  if (child != 0) {
    await_child(child);
  }
}

void fork_after_a_solve(void) {
  enum { SOLVES, FREES, EXITS, WAYS };
  copt_env *env = new_env();
  copt_prob *prob = small(env, 5);
  solve_small(prob, 5);
  for (int way = 0; way < WAYS; way++) {
    pid_t child = checked_fork();
    if (child == 0) {
      if (way == SOLVES) {
        set_optimum(prob, 6);
        solve_small(prob, 6);
      } else if (way == FREES) {
        OK(COPT_DeleteProb(&prob));
        OK(COPT_DeleteEnv(&env));
      }
      exit(0);
    }
    await_child(child);
    solve_small(prob, 5);
  }
}

static atomic_bool has_forked_enough;

static void *open_and_close_sessions(void *unused) {
  while (!has_forked_enough) {
    copt_env *env = new_env();
    copt_prob *prob = small(env, 1);
    solve_small(prob, 1);
    OK(COPT_DeleteProb(&prob));
    OK(COPT_DeleteEnv(&env));
  }
  return unused;
}

void fork_beside_solves(void) {
  copt_env *env = new_env();
  copt_prob *busy = endless(env), *idle = small(env, 5);
  pthread_t solver = start_endless(busy), opener;
  OK(pthread_create(&opener, NULL, open_and_close_sessions, NULL));
  for (int number = 0; number < FORKS; number++) {
    pid_t child = checked_fork();
    if (child == 0) {
      solve_small(idle, 5);
      OK(COPT_DeleteProb(&busy));
      OK(COPT_DeleteEnv(&env));
      exit(0);
    }
    await_child(child);
  }
  has_forked_enough = 1;
  OK(COPT_Interrupt(busy));
  OK(pthread_join(solver, NULL));
  OK(pthread_join(opener, NULL));
  check_interrupted(busy);
}

static int is_child;

static int COPT_CALL fork_and_solve(copt_prob *prob, void *event, int context, void *env) {
  (void)event, (void)context;
  pid_t child = checked_fork();
  is_child = child == 0;
  if (is_child) {
    solve_small(small(env, 5), 5);
  } else {
    await_child(child);
    OK(COPT_Interrupt(prob));
  }
  return 0;
}

/* The child returns from the callback too, into a solve that is not its own. */
void fork_in_a_callback(void) {
  copt_env *env = new_env();
  copt_prob *prob = endless(env);
  OK(COPT_SetCallback(prob, fork_and_solve, COPT_CBCONTEXT_MIPSOL, env));
  int code = COPT_Solve(prob);
  CHECK(code == (is_child ? SESSION_ENDED : 0));
  CHECK(is_child || int_attr(prob, COPT_INTATTR_MIPSTATUS) == COPT_MIPSTATUS_INTERRUPTED);
}

/* The parent holds every token, and no worker ends before all have solved. */
void fork_a_pool(void) {
  copt_prob *prob;
  pid_t workers[WORKERS];
  int solved[2], dismissal[2];
  char letter;
  for (int token = 0; token < DEFAULT_TOKENS; token++) {
    solve_small(prob = small(new_env(), 5), 5);
  }
  CHECK(pipe(solved) == 0 && pipe(dismissal) == 0);
  for (int number = 0; number < WORKERS; number++) {
    if ((workers[number] = checked_fork()) == 0) {
      close(dismissal[1]);
      solve_small(small(new_env(), number), number);
      close(solved[1]);
      CHECK(read(dismissal[0], &letter, 1) == 0);
      /* As Python's workers do, it ends without its exit handlers. */
      _exit(0);
    }
  }
  close(solved[1]);
  CHECK(read(solved[0], &letter, 1) == 0);
  close(dismissal[1]);
  for (int number = 0; number < WORKERS; number++) {
    await_child(workers[number]);
  }
  solve_small(small(new_env(), 8), 8);
  solve_small(prob, 5);
}

/* The test kills the parent. */
void fork_and_wait(void) {
  solve_small(small(new_env(), 5), 5);
  if (checked_fork() == 0) {
    puts("the child waits");
  }
  sleep(120);
}
