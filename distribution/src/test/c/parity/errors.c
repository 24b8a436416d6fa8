/* Wrong arguments to the getters of results, and buffers that are too small. */
#include "parity.h"

static void wrong_arguments(void) {
  double values[ROOM];
  int whole[ROOM];
  copt_prob *prob = small_lp();
  MUST(COPT_Solve(prob));
  CODE(COPT_GetColInfo(prob, "NoSuchInfo", 1, NULL, values));
  CODE(COPT_GetColInfo(prob, "Value", 1, INTS(3), values));
  CODE(COPT_GetColInfo(prob, "Value", 1, INTS(-1), values));
  CODE(COPT_GetColInfo(prob, "Value", 4, NULL, values));
  CODE(COPT_GetColInfo(prob, "Value", 0, NULL, values));
  CODE(COPT_GetColInfo(prob, "Value", -1, NULL, values));
  CODE(COPT_GetRowInfo(prob, "Dual", 1, INTS(3), values));
  CODE(COPT_GetQConstrInfo(prob, "Slack", 1, INTS(0), values));
  CODE(COPT_GetColBasis(prob, 1, INTS(3), whole));
  CODE(COPT_GetRowBasis(prob, 1, INTS(3), whole));
  CODE(COPT_GetLpSolution(prob, NULL, NULL, NULL, NULL));
  CODE(COPT_GetBasis(prob, NULL, NULL));
  CODE(COPT_AddMipStart(prob, 1, INTS(3), DOUBLES(1)));
  CODE(COPT_DeleteProb(&(copt_prob *){NULL}));
  CODE(COPT_DeleteEnv(&(copt_env *){NULL}));
  say_state(prob, "after them all");
  discard(prob);
}

static void say_buffer(const char *label, int code, const char *text, int room) {
  say("%s: code %d, ended %d, overrun %d", label, code, memchr(text, 0, room) != NULL,
      text[room] != '#');
}

static void small_buffers(void) {
  enum { SMALL = 4 };
  char text[COPT_BUFFSIZE];
  int needed = 0;
  copt_prob *prob = small_lp();
#define INTO_SMALL(call) (memset(text, '#', sizeof text), say_buffer(#call, call, text, SMALL))
  INTO_SMALL(COPT_GetBanner(text, SMALL));
  INTO_SMALL(COPT_GetRetcodeMsg(COPT_RETCODE_INVALID, text, SMALL));
  INTO_SMALL(COPT_GetLicenseMsg(env, text, SMALL));
  INTO_SMALL(COPT_WriteParamStr(prob, text, SMALL, &needed));
  INTO_SMALL(COPT_WriteMpsStr(prob, text, SMALL, &needed));
  INTO_SMALL(COPT_GetRowName(prob, 1, text, SMALL, &needed));
#undef INTO_SMALL
  say("  the name needs %d", needed);
  discard(prob);
}

static void messages(void) {
  for (int code = -1; code <= 10; code++) {
    char text[COPT_BUFFSIZE] = "";
    int outcome = COPT_GetRetcodeMsg(code, text, sizeof text);
    say("the message for %d: code %d, has words %d", code, outcome, text[0] != 0);
  }
}

void errors(void) {
  wrong_arguments();
  small_buffers();
  messages();
}
