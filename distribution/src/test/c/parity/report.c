/* The report has a file of its own, since a library may write to the console. */
#include <stdarg.h>
#include <stdlib.h>

#include "parity.h"

typedef int (*InfoGetter)(copt_prob *, const char *, int, const int *, double *);

static FILE *report;

void open_report(const char *file) {
  report = fopen(file, "w");
  if (report == NULL) {
    perror(file);
    exit(2);
  }
  setvbuf(report, NULL, _IOLBF, 0);
}

void close_report(void) { fclose(report); }

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(report, format, arguments);
  va_end(arguments);
  fputc('\n', report);
}

void must(int code, const char *call, const char *file, int line) {
  if (code != 0) {
    char message[COPT_BUFFSIZE] = "";
    COPT_GetRetcodeMsg(code, message, sizeof message);
    const char *slash = strrchr(file, '/');
    say("UNEXPECTED %s:%d: %s -> %d: %s", slash ? slash + 1 : file, line, call, code, message);
  }
}

/* Three decimals, which a barrier method gets right too. Adding zero turns -0 into 0. */
static void print_number(double value) { fprintf(report, "%.9g", round(value * 1e3) / 1e3 + 0.0); }

void say_ints(const char *label, int count, const int *values) {
  fprintf(report, "  %s:", label);
  for (int i = 0; i < count; i++) {
    fprintf(report, " %d", values[i]);
  }
  fputc('\n', report);
}

void say_doubles(const char *label, int count, const double *values) {
  fprintf(report, "  %s:", label);
  for (int i = 0; i < count; i++) {
    fputc(' ', report);
    print_number(values[i]);
  }
  fputc('\n', report);
}

int int_attribute(copt_prob *prob, const char *name) {
  int value = 0;
  must(COPT_GetIntAttr(prob, name, &value), name, __FILE__, __LINE__);
  return value;
}

double double_attribute(copt_prob *prob, const char *name) {
  double value = 0;
  must(COPT_GetDblAttr(prob, name, &value), name, __FILE__, __LINE__);
  return value;
}

/* Takes the next of the names, which are separated by blanks. */
static int next_name(const char **names, char name[ROOM]) {
  int length = 0;
  int found = sscanf(*names, "%63s%n", name, &length) == 1;
  *names += length;
  return found;
}

void say_attributes(copt_prob *prob, const char *label, const char *names) {
  enum { DOUBLE_ATTRIBUTE = 2 };
  fprintf(report, "%s:", label);
  for (char name[ROOM]; next_name(&names, name);) {
    int kind = -1, whole = 0;
    double value = 0;
    MUST(COPT_SearchParamAttr(prob, name, &kind));
    int code = kind == DOUBLE_ATTRIBUTE ? COPT_GetDblAttr(prob, name, &value)
                                        : COPT_GetIntAttr(prob, name, &whole);
    fprintf(report, " %s=", name);
    if (code == 0) {
      print_number(value + whole);
    } else {
      fprintf(report, "(error %d)", code);
    }
  }
  fputc('\n', report);
}

static void say_infos(copt_prob *prob, const char *names, const char *counted, InfoGetter get) {
  int count = int_attribute(prob, counted);
  for (char name[ROOM]; next_name(&names, name);) {
    char label[2 * ROOM];
    double values[ROOM] = {0};
    int code = get(prob, name, count, NULL, values);
    snprintf(label, sizeof label, "%s of %s", name, counted);
    if (code == 0) {
      say_doubles(label, count, values);
    } else {
      say("  %s: error %d", label, code);
    }
  }
}

void say_column_infos(copt_prob *prob, const char *names) {
  say_infos(prob, names, "Cols", COPT_GetColInfo);
}

void say_row_infos(copt_prob *prob, const char *names) {
  say_infos(prob, names, "Rows", COPT_GetRowInfo);
}

void say_state(copt_prob *prob, const char *label) {
  double values[ROOM];
  say_attributes(prob, label, "IsMIP Status LpStatus MipStatus HasSol HasLpSol HasMipSol");
  /* An LP without an optimum has whatever objective the last iteration left. */
  if (int_attribute(prob, "LpStatus") <= COPT_LPSTATUS_OPTIMAL) {
    say_attributes(prob, "  figures", "ObjVal ObjBound LpObjval BestObj BestBnd BestGap");
  }
  fprintf(report, "  codes: GetSolution %d", COPT_GetSolution(prob, values));
  fprintf(report, " GetLpSolution %d", COPT_GetLpSolution(prob, values, NULL, NULL, NULL));
  fprintf(report, " Value %d", COPT_GetColInfo(prob, "Value", 1, NULL, values));
  fprintf(report, " RedCost %d", COPT_GetColInfo(prob, "RedCost", 1, NULL, values));
  fprintf(report, " Slack %d", COPT_GetRowInfo(prob, "Slack", 1, NULL, values));
  fprintf(report, " Dual %d", COPT_GetRowInfo(prob, "Dual", 1, NULL, values));
  fprintf(report, " GetPoolObjVal %d\n", COPT_GetPoolObjVal(prob, 0, values));
}

void say_solution(copt_prob *prob) {
  double values[ROOM] = {0};
  MUST(int_attribute(prob, "IsMIP") ? COPT_GetSolution(prob, values)
                                    : COPT_GetLpSolution(prob, values, NULL, NULL, NULL));
  say_doubles("solution", int_attribute(prob, "Cols"), values);
}

void solve_and_say(copt_prob *prob, const char *label) {
  MUST(COPT_Solve(prob));
  int is_mip = int_attribute(prob, "IsMIP");
  if (int_attribute(prob, is_mip ? "HasMipSol" : "HasLpSol")) {
    say_attributes(prob, label, is_mip ? "MipStatus BestObj" : "LpStatus LpObjval");
    say_solution(prob);
  } else {
    say_attributes(prob, label, is_mip ? "MipStatus" : "LpStatus");
  }
}

void say_model(copt_prob *prob, const char *label) {
  int columns = int_attribute(prob, "Cols"), rows = int_attribute(prob, "Rows");
  char name[ROOM] = "", types[ROOM] = "";
  say_attributes(prob, label, "Cols Rows Elems Bins Ints ObjSense ObjConst");
  say_column_infos(prob, "Obj LB UB");
  say_row_infos(prob, "LB UB");
  MUST(COPT_GetColType(prob, columns, NULL, types));
  fprintf(report, "  types %s, columns", types);
  for (int column = 0; column < columns; column++) {
    MUST(COPT_GetColName(prob, column, name, sizeof name, NULL));
    fprintf(report, " %s", name);
  }
  fputc('\n', report);
  for (int row = 0; row < rows; row++) {
    double entries[ROOM] = {0};
    for (int column = 0; column < columns; column++) {
      MUST(COPT_GetElem(prob, column, row, &entries[column]));
    }
    MUST(COPT_GetRowName(prob, row, name, sizeof name, NULL));
    say_doubles(name, columns, entries);
  }
}
