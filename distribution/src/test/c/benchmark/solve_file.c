/* solve_file MODEL.mps does what "highs MODEL.mps" does: it reads, solves and prints the log. */
#include <copt.h>
#include <stddef.h>

int main(int count, char **arguments) {
  copt_env *env = NULL;
  copt_prob *prob = NULL;
  int status = COPT_LPSTATUS_UNSTARTED;
  return count != 2 || COPT_CreateEnv(&env) || COPT_CreateProb(env, &prob) ||
         COPT_ReadMps(prob, arguments[1]) || COPT_Solve(prob) ||
         COPT_GetIntAttr(prob, COPT_INTATTR_LPSTATUS, &status) || COPT_DeleteProb(&prob) ||
         COPT_DeleteEnv(&env) || status != COPT_LPSTATUS_OPTIMAL;
}
