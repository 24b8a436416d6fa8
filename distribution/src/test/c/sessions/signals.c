/* A program's signals stay its own, and it may stop a solve from anywhere. */

#include <dirent.h>
#include <signal.h>
#include <unistd.h>

#include "sessions.h"

static copt_prob *volatile solving;

/* A bit for each signal, as a line of Linux's status of a thread has them. */
static unsigned long long signals_of(int thread, const char *format) {
  char line[200];
  unsigned long long signals;
  snprintf(line, sizeof line, "/proc/self/task/%d/status", thread);
  FILE *status = fopen(line, "r");
  CHECK(status != NULL);
  do {
    CHECK(fgets(line, sizeof line, status) != NULL);
  } while (sscanf(line, format, &signals) != 1);
  fclose(status);
  /* The C library keeps the two above these for its threads. */
  return signals & ~(3ULL << 31);
}

void leave_signals_alone(void) {
  const unsigned long long usual = 1 << (SIGINT - 1) | 1 << (SIGPIPE - 1) | 1 << (SIGTERM - 1);
  unsigned long long ignored = signals_of(getpid(), "SigIgn: %llx");
  unsigned long long blocked = signals_of(getpid(), "SigBlk: %llx");
  solve_small(small(new_env(), 5), 5);
  CHECK(signals_of(getpid(), "SigCgt: %llx") == 0);
  CHECK(signals_of(getpid(), "SigIgn: %llx") == ignored);
  CHECK(signals_of(getpid(), "SigBlk: %llx") == blocked);

  int others = 0;
  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *entry; (entry = readdir(threads)) != NULL;) {
    int thread = atoi(entry->d_name);
    if (thread != 0 && thread != getpid()) {
      CHECK((signals_of(thread, "SigBlk: %llx") & usual) == usual);
      others++;
    }
  }
  CHECK(others > 0);
}

void interrupt_from_a_thread(void) {
  copt_env *env = new_env();
  copt_prob *prob = endless(env);
  pthread_t solver = start_endless(prob);
  OK(COPT_Interrupt(prob));
  OK(pthread_join(solver, NULL));
  check_interrupted(prob);
  solve_small(small(env, 5), 5);
}

static void interrupt(int signal) {
  (void)signal;
  COPT_Interrupt(solving);
}

/* Without SA_RESTART, so that the signal also breaks off whatever call the library is in. */
static void interrupt_on_sigint(copt_prob *prob) {
  solving = prob;
  OK(sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt}, NULL));
}

void interrupt_from_a_handler(void) {
  copt_prob *prob = endless(new_env());
  interrupt_on_sigint(prob);
  pthread_t solver = start_endless(prob);
  OK(pthread_kill(solver, SIGINT));
  OK(pthread_join(solver, NULL));
  check_interrupted(prob);
}

void interrupt_in_the_queue(void) {
  copt_prob *prob = small(new_env(), 5);
  interrupt_on_sigint(prob);
  OK(COPT_Solve(prob));
  CHECK(int_attr(prob, COPT_INTATTR_LPSTATUS) == COPT_LPSTATUS_INTERRUPTED);
  await_test("interrupted");
  solve_small(prob, 5);
}
