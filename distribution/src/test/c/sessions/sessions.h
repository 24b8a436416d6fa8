/* What the scenarios share. Each checks its own answers, and SessionsIT watches the server. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

#include "copt.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, 0))
#define OK(call) succeed(__FILE__, __LINE__, #call, (call))

_Noreturn void fail(const char *file, int line, const char *what, int code);
void succeed(const char *file, int line, const char *what, int code);

/* Prints the word, and goes on when the test has typed a line. */
void await_test(const char *word);

copt_env *new_env(void);
copt_prob *new_quiet_prob(copt_env *env);
int int_attr(copt_prob *prob, const char *name);
double double_attr(copt_prob *prob, const char *name);

/* An LP with this optimum, which tells one program's or thread's answer from another's. */
copt_prob *small(copt_env *env, double optimum);
void solve_small(copt_prob *prob, double optimum);

/* A MIP that yields solutions at once, and never ends by itself. */
copt_prob *endless(copt_env *env);
/* Solves such a MIP in a new thread, and returns once it has a solution. */
pthread_t start_endless(copt_prob *prob);
void check_interrupted(copt_prob *prob);

pid_t checked_fork(void);
void await_child(pid_t child);

void first_solve(void);
void many_environments(void);
void exit_when_idle(void);
void exit_during_a_solve(void);
void edit_a_large_model(void);
void solve_in_a_callback(void);
void race_and_tune(void);

void jump_out_of_a_callback(void);

void fork_before_a_solve(void);
void fork_after_a_solve(void);
void fork_beside_solves(void);
void fork_in_a_callback(void);
void fork_a_pool(void);
void fork_and_wait(void);

void leave_signals_alone(void);
void interrupt_from_a_thread(void);
void interrupt_from_a_handler(void);
void interrupt_in_the_queue(void);
