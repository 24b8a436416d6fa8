/* Callbacks that never return, as COPT.jl's do when the user's code fails. */

#include <setjmp.h>

#include "sessions.h"

static jmp_buf way_out;

static int COPT_CALL stop_and_jump(copt_prob *prob, void *event, int context, void *data) {
  (void)event, (void)context, (void)data;
  COPT_Interrupt(prob);
  longjmp(way_out, 1);
}

static copt_prob *after_a_jump(copt_env *env) {
  copt_prob *volatile prob = endless(env);
  OK(COPT_SetCallback(prob, stop_and_jump, COPT_CBCONTEXT_MIPSOL, NULL));
  if (setjmp(way_out) == 0) {
    COPT_Solve(prob);
    CHECK(!"the solve returns");
  }
  return prob;
}

/* The test leaves it one token. */
void jump_out_of_a_callback(void) {
  copt_env *env = new_env();
  copt_prob *prob = after_a_jump(env);
  OK(COPT_SetCallback(prob, NULL, 0, NULL));
  /* Nobody has judged the candidate. */
  CHECK(int_attr(prob, COPT_INTATTR_MIPSTATUS) == COPT_MIPSTATUS_INTERRUPTED);
  CHECK(!int_attr(prob, COPT_INTATTR_HASMIPSOL));
  OK(COPT_SetIntParam(prob, COPT_INTPARAM_NODELIMIT, 1));
  OK(COPT_Solve(prob));
  CHECK(int_attr(prob, COPT_INTATTR_MIPSTATUS) == COPT_MIPSTATUS_NODELIMIT);

  after_a_jump(env);
  solve_small(small(env, 5), 5);
  after_a_jump(env);
  solve_small(small(new_env(), 6), 6);
}
