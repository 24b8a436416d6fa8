/* The banner, environments, and the life of a problem. */
#include <regex.h>

#include "parity.h"

/* It came after COPT 8.0.4. */
#pragma weak COPT_Update

/* COPT.jl's build loads the library, and picks its binding by this pattern. */
static void banner(void) {
  char text[COPT_BUFFSIZE] = "";
  regex_t version;
  regmatch_t found[2] = {{0, 0}, {0, 0}};
  MUST(COPT_GetBanner(text, sizeof text));
  MUST(regcomp(&version, "Cardinal Optimizer v([0-9]+\\.[0-9]+)\\.[0-9]+", REG_EXTENDED));
  MUST(regexec(&version, text, 2, found, 0));
  say("API %.*s", found[1].rm_eo - found[1].rm_so, text + found[1].rm_so);
  regfree(&version);
}

static void solve_in(copt_env **other, const char *label) {
  copt_env *usual = env;
  env = *other;
  copt_prob *prob = small_lp();
  solve_and_say(prob, label);
  MUST(COPT_DeleteProb(&prob));
  MUST(COPT_DeleteEnv(other));
  say("  handles are cleared: %d %d", prob == NULL, *other == NULL);
  env = usual;
}

static void other_environments(void) {
  char text[4 * COPT_BUFFSIZE];
  copt_env_config *config = NULL;
  copt_env *other = NULL;
  MUST(COPT_CreateEnvConfig(&config));
  MUST(COPT_SetEnvConfig(config, "nobanner", "1"));
  MUST(COPT_CreateEnvWithConfig(config, &other));
  MUST(COPT_DeleteEnvConfig(&config));
  MUST(COPT_GetLicenseMsg(other, text, sizeof text));
  solve_in(&other, "with a configuration");

  MUST(COPT_CreateEnvWithPath(".", &other));
  solve_in(&other, "with a folder");

  MUST(COPT_CreateEnv(&other));
  CODE(COPT_CloseEnv(&other));
  say("  the handle is cleared: %d", other == NULL);
  CODE(COPT_DeleteEnv(&other));
}

static void copies(void) {
  copt_prob *prob = small_mip(), *copy = NULL;
  double limit = 0;
  MUST(COPT_SetDblParam(prob, "TimeLimit", 77));
  MUST(COPT_Solve(prob));
  MUST(COPT_CreateCopy(prob, &copy));
  say_state(copy, "a copy of a solved MIP");
  MUST(COPT_GetDblParam(copy, "TimeLimit", &limit));
  say("  its TimeLimit: %g", limit);
  MUST(COPT_SetColUpper(copy, 1, INTS(0), DOUBLES(3)));
  MUST(COPT_Update == NULL ? 0 : COPT_Update(copy));
  solve_and_say(copy, "the copy, edited");
  say_state(prob, "the original");

  MUST(COPT_ClearProb(prob));
  say_attributes(prob, "cleared", "Cols Rows ObjSense ObjConst MipStatus HasMipSol");
  MUST(COPT_GetDblParam(prob, "TimeLimit", &limit));
  say("  its TimeLimit: %g", limit);
  discard(prob);
  say_model(copy, "the copy, alone");
  discard(copy);
}

void environments(void) {
  banner();
  other_environments();
  copies();
}
