/* Uses environments as programs do: for life, in threads, across forks and under signals. */

#include <string.h>

#include "sessions.h"

#define SCENARIO(name) {#name, name}

static const struct {
  const char *name;
  void (*run)(void);
} SCENARIOS[] = {
    SCENARIO(first_solve),
    SCENARIO(many_environments),
    SCENARIO(exit_when_idle),
    SCENARIO(exit_during_a_solve),
    SCENARIO(edit_a_large_model),
    SCENARIO(solve_in_a_callback),
    SCENARIO(race_and_tune),
    SCENARIO(jump_out_of_a_callback),
    SCENARIO(fork_before_a_solve),
    SCENARIO(fork_after_a_solve),
    SCENARIO(fork_beside_solves),
    SCENARIO(fork_in_a_callback),
    SCENARIO(fork_a_pool),
    SCENARIO(fork_and_wait),
    SCENARIO(leave_signals_alone),
    SCENARIO(interrupt_from_a_thread),
    SCENARIO(interrupt_from_a_handler),
    SCENARIO(interrupt_in_the_queue),
};

int main(int count, char **arguments) {
  setvbuf(stdout, NULL, _IONBF, 0);
  for (size_t at = 0; count == 2 && at < sizeof SCENARIOS / sizeof *SCENARIOS; at++) {
    if (strcmp(arguments[1], SCENARIOS[at].name) == 0) {
      SCENARIOS[at].run();
      return 0;
    }
  }
  fail(__FILE__, __LINE__, "the argument names a scenario", 0);
}
