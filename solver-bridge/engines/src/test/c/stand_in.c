/*
 * A stand-in with libcopt's ABI, for what the real library will not do on demand. It is not COPT:
 * it solves only problems whose bounds alone decide the answer, and lacks every function that it
 * does not need for that.
 *
 * -DVERSION="8.0.5"   the version in its banner
 * -DRELEASE="/path"   a solve that ignores interrupts ends when this file appears
 * -DLEDGER="/path"    gets a + for each floating or web licence taken, and a - for each returned
 * -DCRASH_ON_LOAD     kills the process that loads it
 * -DCOUNTS_MEMORY=1   has MemLimit and MemPeak
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#ifndef COUNTS_MEMORY
#define COUNTS_MEMORY 0
#endif

enum { OK = 0, INVALID = 3, LICENSE = 4 };
enum { OPTIMAL = 1, INTERRUPTED = 10, MEMLIMIT = 12 };
enum { REAL_PARAMETER, INTEGER_PARAMETER, REAL_ATTRIBUTE, INTEGER_ATTRIBUTE };

/* The values of the parameter Mischief. */
enum { BEHAVE, AWAIT_INTERRUPT, IGNORE_INTERRUPTS, CRASH, GROW, TELL_THREADS, TELL_PROCESS, FAIL,
       SPOIL_IF_FIRST };

typedef struct {
  char text[1000];
  int leased;
} Note;

typedef struct {
  Note *license;
  void (*log)(const char *, void *);
  void *logData;
  int columns, rows, status, mischief, threads;
  double objective, *values, *costs, memLimit, memPeak;
  volatile int interrupted;
} Problem;

#ifdef CRASH_ON_LOAD
__attribute__((constructor)) static void crash(void) { raise(SIGKILL); }
#endif

static int is(const char *name, const char *other) { return strcasecmp(name, other) == 0; }

static void say(Problem *problem, const char *line) { problem->log(line, problem->logData); }

static void enter(char sign) {
#ifdef LEDGER
  FILE *ledger = fopen(LEDGER, "a");
  fputc(sign, ledger);
  fclose(ledger);
#endif
}

int COPT_GetBanner(char *text, int size) {
  snprintf(text, size, "Cardinal Optimizer v%s. A stand-in for tests", VERSION);
  return OK;
}

int COPT_GetRetcodeMsg(int code, char *text, int size) {
  snprintf(text, size, "code %d", code);
  return OK;
}

/* A licence is good if license.dat starts with "good". */
int COPT_CreateEnvWithPath(const char *folder, Note **environment) {
  char path[4096], line[100] = "";
  Note *note = *environment = calloc(1, sizeof(Note));
  snprintf(path, sizeof path, "%s/license.dat", folder);
  FILE *file = fopen(path, "r");
  if (!file) {
    strcpy(note->text, "No license found.");
    return OK;
  }
  int good = fgets(line, sizeof line, file) && strncmp(line, "good", 4) == 0;
  fclose(file);
  snprintf(note->text, sizeof note->text, good ? "License: %s" : "[ERROR] Expired: %s", line);
  return good ? OK : LICENSE;
}

int COPT_CreateEnvConfig(Note **config) {
  *config = calloc(1, sizeof(Note));
  return OK;
}

int COPT_SetEnvConfig(Note *config, const char *name, const char *value) {
  size_t used = strlen(config->text);
  snprintf(config->text + used, sizeof config->text - used, " %s=%s", name, value);
  return OK;
}

int COPT_DeleteEnvConfig(Note **config) {
  free(*config);
  return OK;
}

/* It contacts nobody: a lease is granted unless a setting holds "refuse". */
int COPT_CreateEnvWithConfig(Note *config, Note **environment) {
  Note *note = *environment = calloc(1, sizeof(Note));
  if (strstr(config->text, "refuse")) {
    strcpy(note->text, "[ERROR] The licence server said no");
    return LICENSE;
  }
  snprintf(note->text, sizeof note->text, "License:%.900s", config->text);
  note->leased = 1;
  enter('+');
  return OK;
}

int COPT_GetLicenseMsg(Note *environment, char *text, int size) {
  snprintf(text, size, "%s", environment->text);
  return OK;
}

int COPT_DeleteEnv(Note **environment) {
  if ((*environment)->leased) {
    enter('-');
  }
  free(*environment);
  *environment = NULL;
  return OK;
}

int COPT_CreateProb(Note *environment, Problem **problem) {
  *problem = calloc(1, sizeof(Problem));
  (*problem)->license = environment;
  (*problem)->memLimit = 1e20;
  return OK;
}

int COPT_DeleteProb(Problem **problem) {
  free((*problem)->values);
  free((*problem)->costs);
  free(*problem);
  return OK;
}

int COPT_SetLogCallback(Problem *problem, void (*log)(const char *, void *), void *data) {
  problem->log = log;
  problem->logData = data;
  return OK;
}

int COPT_SearchParamAttr(Problem *problem, const char *name, int *kind) {
  *kind = is(name, "TimeLimit")                                              ? REAL_PARAMETER
          : is(name, "Threads") || is(name, "Mischief")                      ? INTEGER_PARAMETER
          : is(name, "MemLimit") && COUNTS_MEMORY                            ? REAL_PARAMETER
          : is(name, "MemPeak") && COUNTS_MEMORY                             ? REAL_ATTRIBUTE
          : is(name, "LpObjval")                                             ? REAL_ATTRIBUTE
          : is(name, "Cols") || is(name, "LpStatus") || is(name, "HasLpSol") ? INTEGER_ATTRIBUTE
          : is(name, "Rows")                                                 ? INTEGER_ATTRIBUTE
                                                                             : -1;
  return OK;
}

int COPT_GetIntParamDef(Problem *problem, const char *name, int *value) { return *value = 0, OK; }
int COPT_GetIntParamMin(Problem *problem, const char *name, int *value) { return *value = -1, OK; }
int COPT_GetIntParamMax(Problem *problem, const char *name, int *value) { return *value = 128, OK; }
int COPT_GetDblParamDef(Problem *p, const char *name, double *value) { return *value = 1e20, OK; }
int COPT_GetDblParamMin(Problem *p, const char *name, double *value) { return *value = 0, OK; }
int COPT_GetDblParamMax(Problem *p, const char *name, double *value) { return *value = 1e20, OK; }
int COPT_SetDblParam(Problem *problem, const char *name, double value) {
  if (is(name, "MemLimit")) {
    problem->memLimit = value;
  }
  return OK;
}

int COPT_SetIntParam(Problem *problem, const char *name, int value) {
  if (is(name, "Mischief")) {
    problem->mischief = value;
  } else if (is(name, "Threads")) {
    problem->threads = value;
  }
  return OK;
}

int COPT_GetIntAttr(Problem *problem, const char *name, int *value) {
  *value = is(name, "Cols")       ? problem->columns
           : is(name, "Rows")     ? problem->rows
           : is(name, "LpStatus") ? problem->status
                                  : problem->status == OPTIMAL;
  return OK;
}

int COPT_GetDblAttr(Problem *problem, const char *name, double *value) {
  *value = is(name, "MemPeak") ? problem->memPeak : problem->objective;
  return OK;
}

int COPT_LoadProb(Problem *problem, int columns, int rows, int direction, double constant,
                  const double *costs, const int *starts, const int *lengths, const int *indices,
                  const double *entries, const char *types, const double *lower,
                  const double *upper, const char *senses, const double *rowLower,
                  const double *rowUpper, const char **columnNames, const char **rowNames) {
  problem->columns = columns;
  problem->rows = rows;
  problem->values = calloc(columns + 1, sizeof(double));
  problem->costs = calloc(columns + 1, sizeof(double));
  problem->objective = constant;
  for (int i = 0; i < columns; i++) {
    problem->values[i] = direction * costs[i] < 0 ? upper[i] : lower[i];
    problem->costs[i] = costs[i];
    problem->objective += costs[i] * problem->values[i];
  }
  for (int row = 0; row < rows; row++) {
    double activity = 0;
    for (int i = 0; i < columns; i++) {
      for (int entry = starts[i]; entry < starts[i + 1]; entry++) {
        activity += indices[entry] == row ? entries[entry] * problem->values[i] : 0;
      }
    }
    if (!(activity >= rowLower[row] && activity <= rowUpper[row])) {
      say(problem, "The stand-in takes no row that binds");
      return INVALID;
    }
  }
  return OK;
}

/* Every file is the empty problem. */
int COPT_ReadCbf(Problem *problem, const char *file) { return OK; }

int COPT_Interrupt(Problem *problem) {
  problem->interrupted = 1;
  return OK;
}

/* In small blocks, and one outlives the solve, so that freeing them gives the system nothing. */
static void grow(Problem *problem) {
  enum { MOST_MB = 500, BLOCKS_PER_MB = 16, BLOCK_BYTES = (1 << 20) / BLOCKS_PER_MB };
  char *blocks[MOST_MB * BLOCKS_PER_MB], line[100];
  int count = 0;
  while (!problem->interrupted && problem->memPeak < problem->memLimit) {
    if (problem->memPeak < MOST_MB) {
      for (int i = 0; i < BLOCKS_PER_MB; i++) {
        blocks[count++] = memset(malloc(BLOCK_BYTES), 1, BLOCK_BYTES);
      }
      snprintf(line, sizeof line, "holds %.0f MB", ++problem->memPeak);
      say(problem, line);
    }
    usleep(20000);
  }
  for (int i = 0; i < count - 1; i++) {
    free(blocks[i]);
  }
}

int COPT_Solve(Problem *problem) {
  static int solves, spoilt;
  char banner[100];
  /* A call to its own export, which the dynamic linker is free to send to another library. */
  COPT_GetBanner(banner, sizeof banner);
  say(problem, banner);
  say(problem, problem->license->text);
  /* Like libcopt, it forgets an interrupt that came before the search. */
  problem->interrupted = 0;
  if (solves++ == 0 && problem->mischief == SPOIL_IF_FIRST) {
    spoilt = 1;
  } else if (spoilt || problem->mischief == FAIL) {
    spoilt = 1;
    say(problem, "Cannot change instruction set");
    return INVALID;
  } else if (problem->mischief == CRASH) {
    raise(SIGSEGV);
  } else if (problem->mischief == GROW) {
    grow(problem);
  } else if (problem->mischief == TELL_THREADS) {
    snprintf(banner, sizeof banner, "Threads = %d", problem->threads);
    say(problem, banner);
  } else if (problem->mischief == TELL_PROCESS) {
    snprintf(banner, sizeof banner, "Process = %d.", (int)getpid());
    say(problem, banner);
  }
  while ((problem->mischief == AWAIT_INTERRUPT && !problem->interrupted) ||
         (problem->mischief == IGNORE_INTERRUPTS && access(RELEASE, F_OK) != 0)) {
    usleep(5000);
  }
  problem->status = problem->interrupted                    ? INTERRUPTED
                    : problem->memPeak >= problem->memLimit ? MEMLIMIT
                                                            : OPTIMAL;
  return OK;
}

int COPT_GetLpSolution(Problem *problem, double *values, double *activities, double *duals,
                       double *reducedCosts) {
  if (activities) {
    return INVALID;
  }
  if (values) {
    memcpy(values, problem->values, problem->columns * sizeof(double));
  }
  /* No row binds, so the duals stay at zero. */
  if (reducedCosts) {
    memcpy(reducedCosts, problem->costs, problem->columns * sizeof(double));
  }
  return OK;
}

int COPT_GetRowInfo(Problem *problem, const char *name, int count, const int *list, double *out) {
  return INVALID;
}
