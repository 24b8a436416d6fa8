/*
 * One program for two libraries: its report must be the same with COPT's libcopt and with ours.
 * So it reports only what any correct solver must agree on, and its models have one optimum each.
 */
#ifndef PARITY_H
#define PARITY_H

#include <copt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* More than any model here has of columns, rows or entries in one answer. */
#define ROOM 64

#define INTS(...) ((const int[]){__VA_ARGS__})
#define DOUBLES(...) ((const double[]){__VA_ARGS__})
#define NAMES(...) ((const char *const[]){__VA_ARGS__})

/* A call that must succeed. A failure is reported with the word UNEXPECTED. */
#define MUST(call) must(call, #call, __FILE__, __LINE__)

/* A call whose code is reported, whatever it is. */
#define CODE(call) say("%s -> %d", #call, call)

extern copt_env *env;

/* report.c */
void open_report(const char *file);
void close_report(void);
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void must(int code, const char *call, const char *file, int line);
void say_ints(const char *label, int count, const int *values);
void say_doubles(const char *label, int count, const double *values);
int int_attribute(copt_prob *prob, const char *name);
double double_attribute(copt_prob *prob, const char *name);

/* The names are separated by blanks. Each is reported with its value, or with its error code. */
void say_attributes(copt_prob *prob, const char *label, const char *names);
void say_column_infos(copt_prob *prob, const char *names);
void say_row_infos(copt_prob *prob, const char *names);

/* The statuses, the flags for solutions, and which getters of results answer. */
void say_state(copt_prob *prob, const char *label);

void say_solution(copt_prob *prob);

/* Solves, and reports the status and any objective and values. */
void solve_and_say(copt_prob *prob, const char *label);

/* The counts, objective, columns, rows and their names. */
void say_model(copt_prob *prob, const char *label);

/* models.c. Each problem is quiet and has one thread. */
copt_prob *empty_problem(void);
copt_prob *small_lp(void);
copt_prob *small_mip(void);
copt_prob *infeasible_lp(void);
copt_prob *knapsack(void);
copt_prob *endless_mip(void);
void discard(copt_prob *prob);

enum { KNAPSACK_ITEMS = 24, MARKET_ITEMS = 50, MARKETS = 6 };
double knapsack_worth(const double *taken);

/* The one choice of endless_mip's items, hard to find, that meets every market exactly. */
int is_in_exact_split(int item);

/* The subjects, in the order of main.c. */
void environments(void);
void linear(void);
void building(void);
void random_edits(void);
void edits(void);
void extensions(void);
void infeasible(void);
void starts(void);
void callbacks(void);
void objectives(void);
void parameters(void);
void logs(void);
void files(void);
void errors(void);
void differences(void);

#endif
