/* Each library reads back what it wrote, and both read the same given texts. */
#include <unistd.h>

#include "parity.h"

typedef int (*FileFunction)(copt_prob *, const char *);

static void write_text(const char *name, const char *text) {
  FILE *file = fopen(name, "w");
  fputs(text, file);
  fclose(file);
}

static void say_if_written(const char *name) {
  FILE *file = fopen(name, "r");
  say("  %s has content: %d", name, file != NULL && fgetc(file) != EOF);
  if (file != NULL) {
    fclose(file);
  }
}

/* The pairs of a name and a number, without the comments. */
static void say_pairs(const char *name) {
  char line[COPT_BUFFSIZE], word[ROOM];
  double value;
  FILE *file = fopen(name, "r");
  say("%s:", name);
  while (file != NULL && fgets(line, sizeof line, file) != NULL) {
    if (line[0] != '#' && sscanf(line, "%63s %lf", word, &value) == 2) {
      say_doubles(word, 1, &value);
    }
  }
  if (file != NULL) {
    fclose(file);
  }
}

static void round_trip(const char *name, FileFunction write, FileFunction read) {
  copt_prob *prob = small_mip(), *other = knapsack();
  /* Writers of the LP format differ over ranges and constants. */
  MUST(COPT_SetObjConst(prob, 0));
  MUST(COPT_SetRowLower(prob, 1, INTS(2), DOUBLES(-COPT_INFINITY)));
  MUST(write(prob, name));
  MUST(COPT_Solve(other));
  MUST(read(other, name));
  say_attributes(other, name, "MipStatus HasMipSol");
  solve_and_say(other, "  solved");
  say_attributes(other, "  size", "Cols Rows Elems Ints ObjSense");
  discard(prob);
  discard(other);
}

static void given_texts(void) {
  copt_prob *prob = empty_problem();
  write_text("given.lp",
             "Minimize\n cost: 2 a + 3 b - c\nSubject To\n need: a + b >= 3.5\n"
             " link: c - 2 a <= 0.5\nBounds\n a <= 2\n -1 <= c <= 9\nGenerals\n b\nEnd\n");
  MUST(COPT_ReadLp(prob, "given.lp"));
  say_model(prob, "given.lp");
  MUST(COPT_SetColUpper(prob, 1, INTS(2), DOUBLES(2)));
  solve_and_say(prob, "edited and solved");

  write_text("given.mps",
             "NAME GIVEN\nROWS\n N cost\n G need\n E same\nCOLUMNS\n a cost 2 need 1\n a same 1\n"
             " b cost 3 need 1\n b same -2\nRHS\n rhs need 3 cost -4\nRANGES\n rng need 2\n"
             "BOUNDS\n UP bnd a 8\nQUADOBJ\n a a 2\nENDATA\n");
  MUST(COPT_ReadMps(prob, "given.mps"));
  say_model(prob, "given.mps");
  solve_and_say(prob, "solved");

  write_text("broken.mps", "NAME BROKEN\nROWS\n ? what\nCOLUMNS\n a b c\n");
  CODE(COPT_ReadMps(prob, "broken.mps"));
  say_attributes(prob, "  after it", "Cols LpStatus");
  CODE(COPT_ReadMps(prob, "absent.mps"));
  CODE(COPT_ReadLp(prob, "absent.lp"));
  CODE(COPT_ReadBin(prob, "absent.bin"));
  CODE(COPT_ReadCbf(prob, "absent.cbf"));
  CODE(COPT_ReadSDPA(prob, "absent.dat-s"));
  CODE(COPT_ReadParam(prob, "absent.par"));
  discard(prob);
}

static void results(void) {
  copt_prob *prob = small_mip();
  CODE(COPT_WriteSol(prob, "none.sol"));
  CODE(COPT_WriteMst(prob, "none.mst"));
  CODE(COPT_WriteIIS(prob, "none.iis"));
  CODE(COPT_WriteRelax(prob, "none.relax"));
  CODE(COPT_WritePoolSol(prob, 0, "none.sol"));
  say("  a file was left: %d", access("none.sol", F_OK) == 0);
  CODE(COPT_ReadSol(prob, "absent.sol"));
  CODE(COPT_ReadMst(prob, "absent.mst"));
  CODE(COPT_ReadBasis(prob, "absent.bas"));
  CODE(COPT_WriteMps(prob, "no/such/folder.mps"));
  MUST(COPT_Solve(prob));
  MUST(COPT_WriteSol(prob, "mip.sol"));
  say_pairs("mip.sol");
  MUST(COPT_WriteMst(prob, "mip.mst"));
  say_pairs("mip.mst");
  MUST(COPT_WritePoolSol(prob, 0, "pool.sol"));
  say_if_written("pool.sol");
  discard(prob);

  prob = small_lp();
  MUST(COPT_Solve(prob));
  MUST(COPT_WriteSol(prob, "lp.sol"));
  say_pairs("lp.sol");
  discard(prob);

  prob = infeasible_lp();
  MUST(COPT_ComputeIIS(prob));
  MUST(COPT_WriteIIS(prob, "conflict.iis"));
  MUST(COPT_FeasRelax(prob, NULL, DOUBLES(1, 1, 1), NULL, NULL));
  MUST(COPT_WriteRelax(prob, "eased.relax"));
  say_if_written("eased.relax");
  MUST(COPT_ReadLp(prob, "conflict.iis"));
  say_attributes(prob, "conflict.iis", "Rows");
  solve_and_say(prob, "  solved");
  discard(prob);
}

static void as_text(void) {
  char text[4 * COPT_BUFFSIZE] = "";
  int needed = 0;
  copt_prob *prob = small_lp();
  MUST(COPT_WriteMpsStr(prob, NULL, 0, &needed));
  MUST(COPT_WriteMpsStr(prob, text, sizeof text, NULL));
  say("room beyond an MPS text: %d", needed - (int)strlen(text));
  write_text("text.mps", text);
  MUST(COPT_ReadMps(prob, "text.mps"));
  say_model(prob, "text.mps");
  discard(prob);
}

static void conic_file(void) {
  copt_prob *prob = small_lp();
  MUST(COPT_WriteCbf(prob, "small.cbf"));
  MUST(COPT_ReadCbf(prob, "small.cbf"));
  MUST(COPT_Solve(prob));
  say_attributes(prob, "small.cbf", "LpStatus LpObjval");
  discard(prob);
}

void files(void) {
  round_trip("small.mps", COPT_WriteMps, COPT_ReadMps);
  round_trip("small.lp", COPT_WriteLp, COPT_ReadLp);
  round_trip("small.bin", COPT_WriteBin, COPT_ReadBin);
  round_trip("small.mps.gz", COPT_WriteMps, COPT_ReadMps);
  round_trip("mps with no extension", COPT_WriteMps, COPT_ReadMps);
  round_trip("lp with no extension", COPT_WriteLp, COPT_ReadLp);
  conic_file();
  given_texts();
  results();
  as_text();
}
