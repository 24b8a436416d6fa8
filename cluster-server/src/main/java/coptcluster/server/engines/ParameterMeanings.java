package coptcluster.server.engines;

import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.scip.ScipSolver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What each parameter does, in one line. Which of them exist is for an engine to say. */
final class ParameterMeanings {
  private static final String EFFORT = "-1 automatic, 0 none, 1 little, 2 normal, 3 much";
  private static final String SWITCH = "-1 automatic, 0 no, 1 yes";

  /** The ones that modellers set most often come first, and the rest go by subject. */
  private static final Map<String, String> GENERAL =
      table(
          """
          TimeLimit           Stop after this many seconds, with the best solution so far
          RelGap              Stop once the solution is proved to be within this share of the optimum; 0.01 is 1%
          AbsGap              Stop once the solution is proved to be within this amount of the optimum
          Threads             How many threads the solver may use; -1 takes the job's share of its node
          Presolve            How hard to simplify the model first: -1 automatic, 0 not at all, 1 to 4 ever harder
          LpMethod            How to solve an LP: -1 the usual way, 1 simplex, 2 barrier, 3 crossover alone, 4 several at once, 5 by the model's shape, 6 PDLP
          HeurLevel           Effort on finding good solutions early: EFFORT
          CutLevel            Effort on cuts, which tighten the bound: EFFORT
          RandSeed            Another seed gives another search, which shows how much of a result is luck
          Race                How many variants of the solve may run at once on free tokens; the first to finish wins
          RaceEngines         Which engines may race: the sum of 1 for COPT, 2 for HiGHS and 4 for SCIP; 0 the job's own
          SolTimeLimit        Stop after this many seconds, but not before there is a solution
          NodeLimit           Stop after this many nodes of the search tree; -1 is no limit
          MemLimit            Stop when the solve takes more than this many megabytes
          FeasTol             By how much a solution may miss a row or a bound
          IntTol              How far from a whole number an integer column may be
          DualTol             By how much a reduced cost may have the wrong sign at an optimum
          MatrixTol           Coefficients smaller than this count as zero
          QMatrixTol          Quadratic coefficients smaller than this count as zero
          ConfirmTime         Seconds that the server may spend on checking the verdict: -1 automatic, 0 no second search
          Logging             Whether the solver writes a log: 0 no, 1 yes
          LogLevel            How much the log of a MIP says: 2 the usual, 3 more
          Scaling             Whether to bring rows and columns to similar sizes first: SWITCH
          Dualize             Whether to solve an LP's dual in its place: SWITCH
          DualPrice           How simplex picks its next row: -1 automatic, 0 Devex, 1 steepest edge
          DualPerturb         Whether simplex may nudge the costs to get past a stall: SWITCH
          SimplexThreads      Threads for simplex alone; -1 follows Threads
          Crossover           Whether to turn the barrier's answer into a corner with a basis: -1 if needed, 0 no, 1 yes
          CrossoverThreads    Threads for crossover alone; -1 follows Threads
          BarIterLimit        Stop the barrier method after this many iterations
          BarThreads          Threads for the barrier method alone; -1 follows Threads
          BarHomogeneous      Whether the barrier takes the slower form that detects infeasibility better: SWITCH
          BarOrder            How the barrier orders its matrix: -1 automatic, 0 by least degree, from 1 by dissection
          BarStart            Where the barrier starts: -1 automatic, 0 at a plain point, 1 or 2 at one of Mehrotra's
          PDLPTol             The accuracy at which PDLP stops
          ConcurrentLpMode    What races under LpMethod 4: -1 automatic, 0 CPU methods, 1 also PDLP on a GPU, 2 also barrier there, 3 all
          GPUMode             Whether to compute on a GPU: -1 automatic, 0 no, from 1 yes
          GPUDevice           The number of the GPU to use; -1 automatic
          ReqFarkasRay        With 1, an infeasible or unbounded LP comes with a ray that proves it
          ReqSensitivity      With 1, an LP's optimum comes with the ranges in which costs and bounds may move
          RootCutLevel        Effort on cuts before the search branches: EFFORT
          TreeCutLevel        Effort on cuts after the search has branched: EFFORT
          RootCutRounds       The most rounds of cuts before the search branches; -1 automatic
          NodeCutRounds       The most rounds of cuts at each later node; -1 automatic
          PreRootHeurLevel    Effort on finding a solution before the first LP is solved: EFFORT
          RoundingHeurLevel   Effort on finding solutions by rounding: EFFORT
          DivingHeurLevel     Effort on finding solutions by fixing columns and solving the LP again: EFFORT
          SubMipHeurLevel     Effort on finding solutions in smaller MIPs: EFFORT
          FAPHeurLevel        Effort on finding solutions by fixing columns and following what that forces: EFFORT
          StrongBranching     Effort on trying branches before one is chosen: EFFORT
          ConflictAnalysis    Whether the search learns from its dead ends: SWITCH
          MipTasks            Into how many parallel tasks the search is split; -1 automatic
          MipStartMode        Which starting solutions count: -1 automatic, 0 none, 1 complete ones, 2 partial ones too
          MipStartNodeLimit   The most nodes to spend on completing a partial start; -1 automatic
          MipRepair           Effort on mending a solution that rounding errors spoil: -1 if time is left, 0 none, 1 to 3 ever more
          LazyConstraints     Whether to solve so that lazy rows can still be added: SWITCH
          LinearizeIndicators With 1, indicators are rewritten as plain rows
          LinearizeSos        With 1, SOS sets are rewritten as plain rows
          NonConvex           What to do with a non-convex model: -1 automatic, 0 refuse it, 1 find a local optimum, 2 the global one
          NLPTol              The accuracy at which a nonlinear solve stops
          NLPIterLimit        Stop a nonlinear solve after this many iterations
          MipNLPIterLimit     The most iterations of each nonlinear solve within a search; -1 is no limit
          NLPMuUpdate         How a nonlinear solve lowers its barrier weight: -1 automatic, 0 steadily, 1 as it goes
          NLPLinScale         Whether a nonlinear solve scales its systems of equations: SWITCH
          SDPMethod           How to solve a semidefinite model: -1 automatic, 0 primal and dual together, 1 ADMM, 2 the dual alone
          MultiObjTimeLimit   Seconds for all of a model's objectives together
          MultiObjParamMode   With 1, each of several objectives is solved with its own parameters
          IISMethod           In a search for conflicting rows: -1 automatic, 0 aim for few rows, 1 aim for speed
          FeasRelaxMode       What a relaxation keeps small: 0 the sum of its changes, 2 their number, 4 their squares; 1 more then optimises the model too
          TuneTimeLimit       For tuning only: its seconds in all; 0 automatic
          TuneTokens          For tuning only: the most trials at once; 0 as many as there are free tokens
          TuneTargetTime      For tuning only: a solving time that is good enough
          TuneTargetRelGap    For tuning only: a gap that is good enough
          TuneMethod          For tuning only: -1 automatic, 0 follow the best settings so far, 1 look widely
          TuneMode            For tuning only: what to improve; -1 automatic, 0 time, 1 gap, 2 objective, 3 bound
          TuneMeasure         For tuning only: which of several runs counts; -1 automatic, 0 their mean, 1 the worst
          TunePermutes        For tuning only: how many shuffled copies of the model each setting is tried on; 0 automatic
          TuneOutputLevel     For tuning only: how much its log says, from 0 to 3
          WriteDualProb       For writing files only: with 1, the model's dual is written
          """);

  private static final String ON_FREE_ENGINES =
      """
      LazyConstraints  No effect on this engine, where lazy rows always bind
      FeasRelaxMode    A relaxation keeps the sum of its changes small; with 1 it then optimises the model too
      """;

  /** Where an engine does something else than the general line says. */
  private static final Map<String, Map<String, String>> BY_ENGINE =
      Map.of(
          HighsSolver.NAME,
          table(
              ON_FREE_ENGINES
                  + """
                  Presolve         Whether to simplify the model first: 0 no, any other value yes
                  LpMethod         How to solve an LP: -1 or 5 automatic, 1 simplex, 2 barrier, 6 PDLP
                  NonConvex        HiGHS takes no non-convex model; if the job goes on to SCIP, 0 has it refused there too
                  BarThreads       No effect on HiGHS, where an LP takes one thread
                  SimplexThreads   No effect on HiGHS, where an LP takes one thread
                  CrossoverThreads No effect on HiGHS, where an LP takes one thread
                  """),
          ScipSolver.VERSION.name(),
          table(
              ON_FREE_ENGINES
                  + """
                  NonConvex        With 0 a non-convex model is refused; otherwise its global optimum is sought
                  LpMethod         No effect on SCIP, which has only simplex
                  BarIterLimit     No effect on SCIP, which has only simplex
                  Crossover        No effect on SCIP, which has only simplex
                  Dualize          No effect on SCIP, which has only simplex
                  PDLPTol          No effect on SCIP, which has only simplex
                  Threads          No effect on SCIP, which takes one thread
                  BarThreads       No effect on SCIP, which takes one thread
                  SimplexThreads   No effect on SCIP, which takes one thread
                  CrossoverThreads No effect on SCIP, which takes one thread
                  LogLevel         No effect on SCIP, which has one level of log
                  """));

  private ParameterMeanings() {}

  /** In the order in which they are shown. */
  static Stream<String> names() {
    return GENERAL.keySet().stream();
  }

  /** The meaning of one of {@link #names} on the engine with this name, such as {@code highs}. */
  static String of(String name, String engine) {
    return BY_ENGINE
        .getOrDefault(engine, Map.of())
        .getOrDefault(name, Objects.requireNonNull(GENERAL.get(name), name));
  }

  private static Map<String, String> table(String lines) {
    Map<String, String> meanings = new LinkedHashMap<>();
    for (String line : lines.lines().toList()) {
      List<String> parts = List.of(line.split(" +", 2));
      meanings.put(parts.get(0), parts.get(1).replace("EFFORT", EFFORT).replace("SWITCH", SWITCH));
    }
    return meanings;
  }
}
