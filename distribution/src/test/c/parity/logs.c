/* Where the log goes. Its words are not compared, beyond one line of the solver's. */
#include <fcntl.h>
#include <unistd.h>

#include "parity.h"

#define SOLVERS_WORDS "3 rows, 3 columns"

typedef struct {
  int lines;
  int with_newline;
  int from_solver;
} Heard;

static void hear(char *line, void *user_data) {
  Heard *heard = user_data;
  heard->lines++;
  heard->with_newline += strchr(line, '\n') != NULL;
  heard->from_solver += strstr(line, SOLVERS_WORDS) != NULL;
}

static int file_has_log(const char *name) {
  char line[COPT_BUFFSIZE];
  int found = 0;
  FILE *file = fopen(name, "r");
  while (file != NULL && fgets(line, sizeof line, file) != NULL) {
    found |= strstr(line, SOLVERS_WORDS) != NULL;
  }
  if (file != NULL) {
    fclose(file);
  }
  return found;
}

/* Sends standard output to a file, and returns where it went before. */
static int divert_console(const char *name) {
  fflush(stdout);
  int console = dup(STDOUT_FILENO), file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  dup2(file, STDOUT_FILENO);
  close(file);
  return console;
}

static void restore_console(int console) {
  fflush(stdout);
  dup2(console, STDOUT_FILENO);
  close(console);
}

static void solve_with(int logging, int to_console) {
  Heard heard = {0};
  copt_prob *prob = small_lp();
  int console = divert_console("console.txt");
  remove("solve.log");
  MUST(COPT_SetIntParam(prob, "LogToConsole", to_console));
  MUST(COPT_SetIntParam(prob, "Logging", logging));
  MUST(COPT_SetLogCallback(prob, hear, &heard));
  MUST(COPT_SetLogFile(prob, "solve.log"));
  MUST(COPT_Solve(prob));
  int in_file = file_has_log("solve.log");
  discard(prob);
  restore_console(console);
  say("Logging %d, LogToConsole %d: callback %d, file %d, console %d, newlines %d", logging,
      to_console, heard.from_solver > 0, in_file, file_has_log("console.txt"), heard.with_newline);
}

void logs(void) {
  for (int both = 0; both < 4; both++) {
    solve_with(both / 2, both % 2);
  }

  Heard heard = {0};
  copt_prob *prob = small_lp();
  MUST(COPT_SetIntParam(prob, "LogToConsole", 0));
  MUST(COPT_SetIntParam(prob, "Logging", 1));
  MUST(COPT_SetLogFile(prob, "solve.log"));
  say("an earlier log is kept: %d", file_has_log("solve.log"));
  CODE(COPT_SetLogFile(prob, "no/such/folder.log"));
  CODE(COPT_SetLogFile(prob, NULL));
  MUST(COPT_SetLogCallback(prob, hear, &heard));
  CODE(COPT_SetLogCallback(prob, NULL, NULL));
  MUST(COPT_Solve(prob));
  say("a removed callback is called: %d", heard.from_solver > 0);
  discard(prob);
}
