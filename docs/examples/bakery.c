/* How many trays of bread and of cake earn the most? It solves wherever client.ini says. */
#include <copt.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int code) {
  if (code != COPT_RETCODE_OK) {
    char message[COPT_BUFFSIZE];
    COPT_GetRetcodeMsg(code, message, sizeof message);
    fprintf(stderr, "error %d: %s\n", code, message);
    exit(1);
  }
}

int main(void) {
  copt_env *env;
  copt_prob *prob;
  check(COPT_CreateEnv(&env));
  check(COPT_CreateProb(env, &prob));

  int both[] = {0, 1};
  double flour[] = {5, 3}, oven[] = {1, 2};
  check(COPT_AddCol(prob, 30, 0, NULL, NULL, COPT_INTEGER, 0, COPT_INFINITY, "bread"));
  check(COPT_AddCol(prob, 45, 0, NULL, NULL, COPT_INTEGER, 0, COPT_INFINITY, "cake"));
  check(COPT_AddRow(prob, 2, both, flour, COPT_LESS_EQUAL, 60, 0, "flour"));
  check(COPT_AddRow(prob, 2, both, oven, COPT_LESS_EQUAL, 19, 0, "oven"));
  check(COPT_SetObjSense(prob, COPT_MAXIMIZE));
  check(COPT_SetDblParam(prob, COPT_DBLPARAM_TIMELIMIT, 10));
  check(COPT_Solve(prob));

  int status;
  check(COPT_GetIntAttr(prob, COPT_INTATTR_MIPSTATUS, &status));
  if (status == COPT_MIPSTATUS_OPTIMAL) {
    double trays[2], profit;
    check(COPT_GetSolution(prob, trays));
    check(COPT_GetDblAttr(prob, COPT_DBLATTR_BESTOBJ, &profit));
    printf("%.0f of bread and %.0f of cake earn %.0f\n", trays[0], trays[1], profit);
  }

  check(COPT_DeleteProb(&prob));
  check(COPT_DeleteEnv(&env));
  return 0;
}
