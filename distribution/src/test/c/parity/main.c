/* parity REPORT [SUBJECT...] runs the named subjects, or all. It writes files where it runs. */
#include "parity.h"

copt_env *env;

static const struct {
  const char *name;
  void (*run)(void);
} SUBJECTS[] = {
    {"environments", environments},
    {"linear", linear},
    {"building", building},
    {"random_edits", random_edits},
    {"edits", edits},
    {"extensions", extensions},
    {"infeasible", infeasible},
    {"starts", starts},
    {"callbacks", callbacks},
    {"objectives", objectives},
    {"parameters", parameters},
    {"logs", logs},
    {"files", files},
    {"errors", errors},
    {"differences", differences},
};

static int is_wanted(const char *subject, int count, char **wanted) {
  for (int i = 0; i < count; i++) {
    if (strcmp(subject, wanted[i]) == 0) {
      return 1;
    }
  }
  return count == 0;
}

int main(int count, char **arguments) {
  if (count < 2) {
    return 2;
  }
  open_report(arguments[1]);
  MUST(COPT_CreateEnv(&env));
  for (size_t i = 0; i < sizeof SUBJECTS / sizeof *SUBJECTS; i++) {
    if (is_wanted(SUBJECTS[i].name, count - 2, arguments + 2)) {
      say("==== %s", SUBJECTS[i].name);
      SUBJECTS[i].run();
    }
  }
  MUST(COPT_DeleteEnv(&env));
  say("==== the end");
  close_report();
  return 0;
}
