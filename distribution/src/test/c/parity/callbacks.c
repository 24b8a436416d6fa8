/* Callbacks in each context, and interrupts. How often a context comes is the search's affair. */
#include <pthread.h>
#include <semaphore.h>

#include "parity.h"

typedef int (*Callback)(copt_prob *, void *, int, void *);

/* What a callback has seen. */
typedef struct {
  copt_prob *prob;
  int contexts;
  int calls;
  int faults;
  double best;
} Seen;

static Seen *note(void *user_data, int context) {
  Seen *seen = user_data;
  seen->contexts |= context;
  seen->calls++;
  return seen;
}

/* Without presolve and heuristics, even a small search has nodes and several candidates. */
static copt_prob *plain_search(copt_prob *prob) {
  MUST(COPT_SetIntParam(prob, "Presolve", 0));
  MUST(COPT_SetIntParam(prob, "HeurLevel", 0));
  return prob;
}

static Seen search(const char *label, Callback callback, int contexts) {
  Seen seen = {.prob = plain_search(knapsack())};
  MUST(COPT_SetCallback(seen.prob, callback, contexts, &seen));
  solve_and_say(seen.prob, label);
  say("  contexts %d, faults %d", seen.contexts, seen.faults);
  discard(seen.prob);
  return seen;
}

static double info(void *event, const char *name) {
  double value = 0;
  must(COPT_GetCallbackInfo(event, name, &value), name, __FILE__, __LINE__);
  return value;
}

/* Whether a vector of the knapsack is worth what another info says. */
static int agree(void *event, const char *vector, const char *objective) {
  double values[KNAPSACK_ITEMS] = {0};
  must(COPT_GetCallbackInfo(event, vector, values), vector, __FILE__, __LINE__);
  return fabs(knapsack_worth(values) - info(event, objective)) < 0.1;
}

static int watch(copt_prob *prob, void *event, int context, void *user_data) {
  Seen *seen = note(user_data, context);
  int has_incumbent = -1, status = -1;
  double ignored;
  seen->faults += prob == NULL || COPT_GetCallbackInfo(event, "NoSuchInfo", &ignored) == 0;
  MUST(COPT_GetCallbackInfo(event, "HasIncumbent", &has_incumbent));
  if (has_incumbent) {
    seen->faults += !agree(event, "Incumbent", "BestObj");
    seen->faults += info(event, "BestBnd") < info(event, "BestObj") - 1;
    seen->best = fmax(seen->best, info(event, "BestObj"));
  }
  if (context == COPT_CBCONTEXT_MIPSOL) {
    seen->faults += !agree(event, "MipCandidate", "MipCandObj");
  } else if (context == COPT_CBCONTEXT_MIPRELAX) {
    seen->faults += !agree(event, "RelaxSolution", "RelaxSolObj");
  } else if (context == COPT_CBCONTEXT_MIPNODE) {
    MUST(COPT_GetCallbackInfo(event, "NodeStatus", &status));
    seen->faults += status < 0;
  }
  return 0;
}

/* No two neighbours may both be taken. */
static int forbid_neighbours(copt_prob *prob, void *event, int context, void *user_data) {
  double taken[KNAPSACK_ITEMS] = {0};
  (void)prob;
  note(user_data, context);
  MUST(COPT_GetCallbackInfo(event, "MipCandidate", taken));
  for (int item = 0; item + 1 < KNAPSACK_ITEMS; item++) {
    if (taken[item] + taken[item + 1] < 1.5) {
      continue;
    } else if (item % 2 == 0) {
      MUST(COPT_AddCallbackLazyConstr(event, 2, INTS(item, item + 1), DOUBLES(1, 1), 'L', 1));
    } else {
      MUST(COPT_AddCallbackLazyConstrs(event, 1, INTS(0), INTS(2), INTS(item, item + 1),
                                       DOUBLES(1, 1), "L", DOUBLES(1)));
    }
  }
  return 0;
}

static int add_cuts(copt_prob *prob, void *event, int context, void *user_data) {
  int all[KNAPSACK_ITEMS];
  double ones[KNAPSACK_ITEMS];
  (void)prob;
  for (int item = 0; item < KNAPSACK_ITEMS; item++) {
    all[item] = item;
    ones[item] = 1;
  }
  Seen *seen = note(user_data, context);
  if (seen->calls == 1) {
    MUST(COPT_AddCallbackUserCut(event, KNAPSACK_ITEMS, all, ones, COPT_LESS_EQUAL, 19));
    MUST(COPT_AddCallbackUserCuts(event, 1, INTS(0, 20), NULL, all, ones, "L", DOUBLES(19)));
    CODE(COPT_GetCallbackInfo(event, "MipCandObj", &seen->best));
  }
  return 0;
}

static int propose(copt_prob *prob, void *event, int context, void *user_data) {
  const double first_two[KNAPSACK_ITEMS] = {1, 1};
  const double too_many[KNAPSACK_ITEMS] = {[0 ... 19] = 1};
  double worth = 0;
  (void)prob;
  if (note(user_data, context)->calls == 1) {
    CODE(COPT_AddCallbackSolution(event, first_two, &worth));
    say_doubles("a feasible proposal", 1, &worth);
    CODE(COPT_AddCallbackSolution(event, too_many, &worth));
    say_doubles("an infeasible one", 1, &worth);
  }
  return 0;
}

static int interrupt(copt_prob *prob, void *event, int context, void *user_data) {
  (void)event, (void)context, (void)user_data;
  return COPT_Interrupt(prob);
}

static int give_up(copt_prob *prob, void *event, int context, void *user_data) {
  (void)prob, (void)event, (void)context, (void)user_data;
  return 1;
}

static sem_t searching;

static int announce(copt_prob *prob, void *event, int context, void *user_data) {
  (void)prob, (void)event, (void)context, (void)user_data;
  return sem_post(&searching);
}

static void *interrupt_when_searching(void *prob) {
  sem_wait(&searching);
  MUST(COPT_Interrupt(prob));
  return NULL;
}

static void interrupts(void) {
  copt_prob *prob = endless_mip();
  MUST(COPT_SetCallback(prob, interrupt, COPT_CBCONTEXT_INCUMBENT, NULL));
  CODE(COPT_Solve(prob));
  say_attributes(prob, "interrupted by its callback", "Status MipStatus HasMipSol");

  MUST(COPT_SetCallback(prob, give_up, COPT_CBCONTEXT_MIPNODE, NULL));
  CODE(COPT_Solve(prob));
  say_attributes(prob, "a callback that does not return 0", "MipStatus");

  pthread_t other;
  MUST(sem_init(&searching, 0, 0));
  MUST(pthread_create(&other, NULL, interrupt_when_searching, prob));
  MUST(COPT_SetCallback(prob, announce, COPT_CBCONTEXT_MIPNODE, NULL));
  CODE(COPT_Solve(prob));
  sem_post(&searching);
  MUST(pthread_join(other, NULL));
  say_attributes(prob, "interrupted by another thread", "MipStatus");
  discard(prob);

  prob = knapsack();
  MUST(COPT_SetCallback(prob, interrupt, COPT_CBCONTEXT_INCUMBENT, NULL));
  CODE(COPT_SetCallback(prob, NULL, 0, NULL));
  MUST(COPT_Interrupt(prob));
  solve_and_say(prob, "with the callback removed, and an interrupt before the solve");
  discard(prob);
}

void callbacks(void) {
  search("watching candidates", watch, COPT_CBCONTEXT_MIPSOL);
  search("watching relaxations and nodes", watch, COPT_CBCONTEXT_MIPRELAX | COPT_CBCONTEXT_MIPNODE);
  Seen seen = search("watching incumbents", watch, COPT_CBCONTEXT_INCUMBENT);
  say_doubles("the best seen", 1, &seen.best);
  search("with lazy constraints", forbid_neighbours, COPT_CBCONTEXT_MIPSOL);
  search("with cuts", add_cuts, COPT_CBCONTEXT_MIPRELAX);
  search("with proposals", propose, COPT_CBCONTEXT_MIPRELAX);

  seen = (Seen){.prob = small_lp()};
  MUST(COPT_SetCallback(seen.prob, watch, 15, &seen));
  solve_and_say(seen.prob, "an LP with a callback");
  say("  calls: %d", seen.calls);
  discard(seen.prob);
  interrupts();
}
