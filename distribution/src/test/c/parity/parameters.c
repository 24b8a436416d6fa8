/* Parameters, their kinds and ranges, and tuning. */
#include "parity.h"

enum { DOUBLE_PARAMETER, INT_PARAMETER };

static void describe(copt_prob *prob, const char *name) {
  int kind = 99, whole[4] = {0};
  double real[4] = {0};
  MUST(COPT_SearchParamAttr(prob, name, &kind));
  if (kind == DOUBLE_PARAMETER) {
    MUST(COPT_GetDblParam(prob, name, &real[0]));
    MUST(COPT_GetDblParamDef(prob, name, &real[1]));
    MUST(COPT_GetDblParamMin(prob, name, &real[2]));
    MUST(COPT_GetDblParamMax(prob, name, &real[3]));
    say("%s is %g, by default %g, from %g to %g", name, real[0], real[1], real[2], real[3]);
  } else if (kind == INT_PARAMETER) {
    MUST(COPT_GetIntParam(prob, name, &whole[0]));
    MUST(COPT_GetIntParamDef(prob, name, &whole[1]));
    MUST(COPT_GetIntParamMin(prob, name, &whole[2]));
    MUST(COPT_GetIntParamMax(prob, name, &whole[3]));
    say("%s is %d, by default %d, from %d to %d", name, whole[0], whole[1], whole[2], whole[3]);
  } else {
    say("%s is of kind %d", name, kind);
  }
}

static void kinds_and_ranges(void) {
  static const char *const NAMED[] = {
      "LogToConsole", "Logging",    "Threads",     "TimeLimit",    "RelGap",        "AbsGap",
      "FeasTol",      "DualTol",    "IntTol",      "MatrixTol",    "NodeLimit",     "Presolve",
      "LpMethod",     "Crossover",  "Scaling",     "BarIterLimit", "HeurLevel",     "CutLevel",
      "MipStartMode", "RandSeed",   "IISMethod",   "NonConvex",    "FeasRelaxMode", "ReqFarkasRay",
      "SolTimeLimit", "TuneMethod", "timelimit",   "THREADS",      "Cols",          "ismip",
      "LpObjVal",     "BestObj",    "SolvingTime", "Value",        "NoSuchName",    ""};
  copt_prob *prob = empty_problem();
  for (size_t i = 0; i < sizeof NAMED / sizeof *NAMED; i++) {
    describe(prob, NAMED[i]);
  }
  discard(prob);
}

static void wrong_values(void) {
  int whole = 0;
  double real = 0;
  copt_prob *prob = small_lp();
  CODE(COPT_SetIntParam(prob, "Presolve", 99));
  describe(prob, "Presolve");
  CODE(COPT_SetIntParam(prob, "Threads", -7));
  describe(prob, "Threads");
  CODE(COPT_SetDblParam(prob, "FeasTol", 1));
  describe(prob, "FeasTol");
  CODE(COPT_SetDblParam(prob, "TimeLimit", -1));
  describe(prob, "TimeLimit");
  CODE(COPT_SetDblParam(prob, "TimeLimit", COPT_INFINITY));
  describe(prob, "TimeLimit");
  CODE(COPT_SetDblParam(prob, "TimeLimit", INFINITY));
  describe(prob, "TimeLimit");
  CODE(COPT_SetIntParam(prob, "TimeLimit", 10));
  CODE(COPT_SetDblParam(prob, "Threads", 2));
  CODE(COPT_GetIntParam(prob, "TimeLimit", &whole));
  CODE(COPT_GetDblParam(prob, "Threads", &real));
  CODE(COPT_GetIntParamDef(prob, "TimeLimit", &whole));
  CODE(COPT_SetIntParam(prob, "NoSuchName", 1));
  CODE(COPT_GetDblParam(prob, "NoSuchName", &real));
  CODE(COPT_SetIntParam(prob, "Cols", 1));
  CODE(COPT_GetIntParam(prob, "Cols", &whole));
  CODE(COPT_GetIntAttr(prob, "Threads", &whole));
  CODE(COPT_GetIntAttr(prob, "ObjConst", &whole));
  CODE(COPT_GetDblAttr(prob, "Cols", &real));
  CODE(COPT_GetIntAttr(prob, "NoSuchName", &whole));
  solve_and_say(prob, "it still solves");
  discard(prob);
}

static void in_text_and_files(void) {
  char text[COPT_BUFFSIZE] = "";
  int needed = 0;
  copt_prob *prob = empty_problem(), *other = empty_problem();
  MUST(COPT_SetDblParam(prob, "relgap", 0.25));
  MUST(COPT_SetIntParam(prob, "Presolve", 2));
  MUST(COPT_WriteParam(prob, "saved.par"));
  MUST(COPT_SetIntParam(other, "HeurLevel", 1));
  MUST(COPT_ReadParam(other, "saved.par"));
  describe(other, "RelGap");
  describe(other, "Presolve");
  describe(other, "HeurLevel");

  MUST(COPT_WriteParamStr(prob, NULL, 0, &needed));
  MUST(COPT_WriteParamStr(prob, text, sizeof text, NULL));
  say("room beyond the text: %d", needed - (int)strlen(text));
  MUST(COPT_ResetParam(prob));
  describe(prob, "RelGap");
  describe(prob, "Logging");
  MUST(COPT_ReadParamStr(prob, text));
  describe(prob, "RelGap");
  discard(prob);
  discard(other);
}

static void tuning(void) {
  copt_prob *prob = knapsack();
  CODE(COPT_LoadTuneParam(prob, 0));
  MUST(COPT_SetDblParam(prob, "TuneTimeLimit", 0.5));
  MUST(COPT_SetIntParam(prob, "TuneOutputLevel", 0));
  MUST(COPT_Tune(prob));
  int results = int_attribute(prob, "TuneResults");
  say_attributes(prob, "after tuning", "MipStatus HasMipSol");
  /* Whether it finds anything better depends on the clock. */
  int expected = results > 0 ? 0 : COPT_RETCODE_INVALID;
  say("  the best is written if there is one: %d",
      COPT_WriteTuneParam(prob, 0, "tuned.par") == expected);
  say("  and loaded: %d", COPT_LoadTuneParam(prob, 0) == expected);
  CODE(COPT_LoadTuneParam(prob, results));
  solve_and_say(prob, "tuned");
  discard(prob);
}

void parameters(void) {
  kinds_and_ranges();
  wrong_values();
  in_text_and_files();
  tuning();
}
