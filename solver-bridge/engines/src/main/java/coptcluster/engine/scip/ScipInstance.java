package coptcluster.engine.scip;

import static coptcluster.engine.scip.ScipApi.check;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.engine.common.SolverRun;
import coptcluster.model.SolveStatus;
import java.util.Map;

/** One native SCIP object, for one solve. One thread makes, runs and closes it. */
final class ScipInstance implements AutoCloseable {
  private static final int PRESOLVING_STAGE = 5;
  private static final int PRESOLVED_STAGE = 7;
  private static final int SOLVING_STAGE = 9;
  private static final int SOLVED_STAGE = 10;

  /** An object keeps the memory that it has used, so only one that has used little is kept. */
  private static final long MAX_SPARE_BYTES = 8 << 20;

  /** An object without a problem or settings, or 0. Making one takes longer than a small solve. */
  @GuardedBy("ScipInstance.class")
  private static long spare;

  private final long scip;
  private boolean hasOwnPlugin;
  private boolean reusable;

  ScipInstance() {
    long taken = takeSpare();
    scip = taken == 0 ? create() : taken;
    set("misc/catchctrlc", false);
    check(ScipApi.SCIPcreateProbBasic(scip, "model"));
  }

  private static synchronized long takeSpare() {
    long taken = spare;
    spare = 0;
    return taken;
  }

  private static long create() {
    long[] made = {0};
    check(ScipApi.SCIPcreate(made));
    check(ScipApi.SCIPincludeDefaultPlugins(made[0]));
    ScipEvents.install(made[0]);
    return made[0];
  }

  long address() {
    return scip;
  }

  void set(String name, boolean value) {
    check(ScipApi.SCIPsetBoolParam(scip, name, value ? 1 : 0));
  }

  void set(String name, int value) {
    check(ScipApi.SCIPsetIntParam(scip, name, value));
  }

  void set(String name, char value) {
    check(ScipApi.SCIPsetCharParam(scip, name, (byte) value));
  }

  void set(String name, double value) {
    check(ScipApi.SCIPsetRealParam(scip, name, value));
  }

  /** -1 is no limit. */
  void setNodeLimit(long nodes) {
    check(ScipApi.SCIPsetLongintParam(scip, "limits/totalnodes", nodes));
  }

  void setCutoff(double objective) {
    check(ScipApi.SCIPsetObjlimit(scip, ScipModel.finite(objective)));
  }

  /** SCIP cannot take a plug-in out again, so the object will not serve another solve. */
  void notePlugin() {
    hasOwnPlugin = true;
  }

  /** Turns off what takes the constraints that SCIP can see for all there are, despite locks. */
  void expectHiddenConstraints() {
    set("misc/usesymmetry", 0);
    set("constraints/components/maxprerounds", 0);
    set("constraints/components/propfreq", -1);
  }

  void silence() {
    set("display/verblevel", 0);
    ScipApi.SCIPsetMessagehdlrQuiet(scip, 1);
  }

  /** Solves in the time that the run has left. */
  SolveStatus solve(SolverRun run, ScipEvents.Listener listener) {
    // This makes the LP solver, which another thread may interrupt only once it is whole.
    int returned = ScipEvents.during(listener, () -> ScipApi.SCIPtransformProb(scip));
    if (returned == ScipApi.OKAY) {
      set("limits/time", run.secondsLeft());
      returned =
          Interrupter.during(
              run.stop(),
              () -> ScipApi.SCIPinterruptLP(scip, 1),
              () -> ScipEvents.during(listener, () -> ScipApi.SCIPsolve(scip)));
    }
    if (returned == ScipApi.NO_MEMORY) {
      return SolveStatus.MEMLIMIT;
    } else if (returned != ScipApi.OKAY) {
      run.warn("SCIP failed: " + ScipEvents.takeError(returned));
      return SolveStatus.NUMERICAL;
    }
    reusable = !hasOwnPlugin;
    return switch (ScipApi.SCIPgetStatus(scip)) {
      // 25 is a search that has reached the gap.
      case 1, 25 -> SolveStatus.OPTIMAL;
      case 2 -> SolveStatus.INFEASIBLE;
      case 3 -> SolveStatus.UNBOUNDED;
      case 4 -> SolveStatus.INF_OR_UNB;
      case 10, 11 -> SolveStatus.INTERRUPTED;
      case 20, 21, 22 -> SolveStatus.NODELIMIT;
      case 23 -> SolveStatus.TIMEOUT;
      case 24 -> SolveStatus.MEMLIMIT;
      default -> SolveStatus.UNFINISHED;
    };
  }

  /** 0 if there is none. */
  long bestSolution() {
    return hasFigures() ? ScipApi.SCIPgetBestSol(scip) : 0;
  }

  /** NaN while it is unknown. */
  double bound() {
    double bound = hasFigures() ? ScipApi.SCIPgetDualbound(scip) : Double.NaN;
    return Math.abs(bound) < SolverRun.INFINITY ? bound : Double.NaN;
  }

  long nodes() {
    return hasFigures() ? ScipApi.SCIPgetNTotalNodes(scip) : 0;
  }

  Map<String, Double> counts() {
    return Map.of(
        "SimplexIter",
        hasFigures() ? (double) ScipApi.SCIPgetNLPIterations(scip) : 0,
        "NodeCnt",
        (double) nodes());
  }

  /** Between these stages, SCIP's figures may lie in memory that it has freed. */
  private boolean hasFigures() {
    int stage = ScipApi.SCIPgetStage(scip);
    return stage == PRESOLVING_STAGE
        || stage == PRESOLVED_STAGE
        || stage == SOLVING_STAGE
        || stage == SOLVED_STAGE;
  }

  @Override
  public void close() {
    if (!(reusable && clear() && offerAsSpare(scip))) {
      ScipApi.SCIPfree(new long[] {scip});
    }
  }

  private boolean clear() {
    ScipApi.SCIPsetMessagehdlrQuiet(scip, 0);
    return ScipApi.SCIPgetMemTotal(scip) <= MAX_SPARE_BYTES
        && ScipApi.SCIPfreeProb(scip) == ScipApi.OKAY
        && ScipApi.SCIPresetParams(scip) == ScipApi.OKAY;
  }

  private static synchronized boolean offerAsSpare(long cleared) {
    boolean wanted = spare == 0;
    spare = wanted ? cleared : spare;
    return wanted;
  }
}
