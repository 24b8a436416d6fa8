package coptcluster.engine.copt;

import com.sun.jna.Native;
import coptcluster.engine.common.Ranges;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Penalties;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out a task's action on a native problem that holds its model. */
final class CoptRun {
  private static final String LOGGING = "Logging";
  private static final String LOG_TO_CONSOLE = "LogToConsole";

  /** Returned with every result, as far as the library has them. */
  private static final List<String> ATTRIBUTES =
      List.of(
          """
          Cols Rows Elems QElems Bins Ints Soss Cones QConstrs Indicators ExpCones AffineCones
          PSDCols PSDElems PSDConstrs SymMats LMIConstrs NLElems NLConstrs MultiObjs ObjSense
          ObjConst IsMIP HasQObj HasPSDObj HasNLObj HasBranchFactor MinElem MaxElem MinBound
          MaxBound MinCost MaxCost MinRHS MaxRHS MinQElem MaxQElem MinQLElem MaxQLElem MinQRHS
          MaxQRHS MinQCost MaxQCost Status LpStatus MipStatus ObjVal ObjBound LpObjval BestObj
          BestBnd BestGap SolvingTime SimplexIter BarrierIter PDLPIter NodeCnt MemPeak HasSol
          HasLpSol HasMipSol HasBasis PoolSols HasIIS
          IsMinIIS IISCols IISRows IISSOSs IISIndicators HasFeasRelaxSol FeasRelaxObj TuneResults
          """
              .strip()
              .split("\\s+"));

  private final CoptProblem target;
  private final CoptApi api;
  private final Task task;
  private final StopSignal stop;
  private final Bundle.Builder arrays = new Bundle.Builder();
  private final long startNanos = System.nanoTime();
  private @Nullable CoptCallback callback;

  CoptRun(CoptProblem target, Task task, StopSignal stop) {
    this.target = target;
    this.task = task;
    this.stop = stop;
    api = target.api;
    if (task.parameters().get(LOGGING).orElse(1) == 0) {
      target.events().mute();
    }
  }

  /** Whether every run asks for this attribute, even of a version that lacks it. */
  static boolean alwaysReads(String attribute) {
    return ATTRIBUTES.contains(attribute);
  }

  Outcome run(Problem problem, Hints hints, Monitor monitor) {
    // MatrixTol acts while the arrays are loaded.
    applyParameters();
    CoptLoader loader = new CoptLoader(target);
    loader.load(problem);
    if (task.isSteered()) {
      callback = new CoptCallback(target, task, monitor);
      loader.loadStarts(callback.withhold(hints));
    } else if (task.action() != Action.COMPUTE_IIS && task.action() != Action.FEAS_RELAX) {
      loader.loadStarts(hints);
    }
    return act(problem, hints.penalties());
  }

  Outcome run(Path file) {
    new CoptLoader(target).read(file, FileFormat.of(file).kind());
    // A .bin file carries parameters, and the server's limits must win over them.
    applyParameters();
    readColumnNames();
    return act(null, Penalties.NONE);
  }

  private void applyParameters() {
    solverParameters().asMap().forEach(target::set);
  }

  private Parameters solverParameters() {
    return target.own(task.parameters().without(LOGGING).without(LOG_TO_CONSOLE));
  }

  private Outcome act(@Nullable Problem problem, Penalties penalties) {
    Summary summary =
        stop.isRaised()
            ? withoutSolution(SolveStatus.INTERRUPTED)
            : switch (task.action()) {
              case SOLVE, SOLVE_LP -> solve(problem);
              case COMPUTE_IIS -> computeIis(problem);
              case FEAS_RELAX -> relax(problem, penalties);
              case TUNE -> tune();
              case READ, WRITE, FIND_CONFLICT, FIND_RELAXATION ->
                  throw new IllegalStateException(task.action() + " reached the solver");
            };
    Map<String, Double> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Stream.concat(ATTRIBUTES.stream(), task.attributes().stream())
        .forEach(name -> target.attribute(name).ifPresent(value -> attributes.put(name, value)));
    // These say what a client can read, and only the checks hand on a ray.
    Stream.of("HasDualFarkas", "HasPrimalRay", Ranges.ATTRIBUTE)
        .forEach(name -> attributes.put(name, 0.0));
    attributes.putAll(summary.attributes());
    return new Outcome(
        new Summary(
            summary.status(), summary.figures(), attributes, summary.tuned(), summary.warnings()),
        arrays.build());
  }

  private Summary solve(@Nullable Problem problem) {
    boolean relaxed = task.action() == Action.SOLVE_LP;
    if (!relaxed && target.count("IsMIP") != 0) {
      target.events().watchSearch(target, callback);
    }
    int code =
        target.run(() -> relaxed ? api.solveLp(target.handle) : api.solve(target.handle), stop);
    if (code == ErrorCode.INTERNAL.number() && target.count("HasMipSol") != 0) {
      // The search broke down, as when a node's LP fails. Another can go on from its solution.
      return new CoptSolution(target, problem, arrays).read().withStatus(SolveStatus.NUMERICAL);
    }
    // Whatever the code, a solve that reached its memory limit may have a solution worth keeping.
    if (code != ErrorCode.OUT_OF_MEMORY.number()
        || CoptSolution.status(target) != SolveStatus.MEMLIMIT) {
      target.check(code, "solve the problem");
    }
    return new CoptSolution(target, problem, arrays).read();
  }

  private Summary computeIis(@Nullable Problem problem) {
    if (problem != null
        && problem.extensions().quadraticRows().count() + problem.extensions().cones().count()
            > 0) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          target.library.version() + " has no IIS for quadratic constraints or cones");
    }
    CoptIis iis = new CoptIis(target, arrays);
    new CoptLoader(target).fillEmptyMatrix();
    if (target.count("IsMIP") != 0) {
      SolveStatus status = iis.proveInfeasible(stop);
      if (status != SolveStatus.INFEASIBLE) {
        return withoutSolution(status);
      }
      solverParameters()
          .afterSpending(seconds())
          .get(Parameters.TIME_LIMIT)
          .ifPresent(left -> target.set(Parameters.TIME_LIMIT, left));
    }
    iis.compute(stop);
    if (target.count("HasIIS") == 0) {
      return ended(SolveStatus.UNFINISHED);
    }
    return iis.read(ended(SolveStatus.INFEASIBLE), problem, solverParameters(), stop);
  }

  private Summary relax(@Nullable Problem problem, Penalties penalties) {
    if (problem == null) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a ." + task.fileFormat() + " file has no penalties to relax it by; use .mps or .lp");
    }
    CoptRelaxation relaxation = new CoptRelaxation(target, problem, penalties);
    int code = relaxation.run(stop);
    if (!stop.isRaised()) {
      target.check(code, "relax the problem");
    }
    boolean found = target.count("HasFeasRelaxSol") != 0;
    if (found) {
      relaxation.read(arrays);
    }
    return ended(found ? SolveStatus.OPTIMAL : SolveStatus.INFEASIBLE)
        .withAttribute("Rows", problem.rows().count())
        .withAttribute("Elems", problem.matrix().entryCount());
  }

  private Summary tune() {
    target.library.require("Tune", "tuner");
    Parameters given = changedParameters();
    target.check(target.run(() -> api.tune(target.handle), stop), "tune the problem");
    Summary ended = ended(SolveStatus.OPTIMAL);
    target.events().mute();
    List<Parameters> results = new ArrayList<>();
    for (int i = 0, count = target.count("TuneResults"); i < count; i++) {
      target.check(api.loadTuneParam(target.handle, i), "return a tuning result");
      Map<String, Double> found = new HashMap<>(changedParameters().asMap());
      found.entrySet().removeAll(given.asMap().entrySet());
      results.add(Parameters.of(found));
      // A result is loaded on top of the parameters as they stand, so take this one off again.
      for (String name : found.keySet()) {
        double usual = target.parameter(name).orElseThrow().defaultValue();
        target.set(name, given.get(name).orElse(usual));
      }
    }
    return new Summary(ended.status(), ended.figures(), Map.of(), results, List.of());
  }

  /** The parameters that differ from their defaults. */
  private Parameters changedParameters() {
    String text =
        text((buffer, size, needed) -> api.writeParamStr(target.handle, buffer, size, needed));
    Map<String, Double> values = new HashMap<>();
    text.lines()
        .map(line -> line.strip().split("\\s+"))
        .filter(words -> words.length == 2 && target.parameter(words[0]).isPresent())
        .forEach(words -> values.put(words[0], Double.valueOf(words[1])));
    return Parameters.of(values).without(LOGGING).without(LOG_TO_CONSOLE);
  }

  private void readColumnNames() {
    StringBuilder names = new StringBuilder();
    for (int i = 0, count = target.count("Cols"); i < count; i++) {
      int column = i;
      names.append(
          text(
              (buffer, size, needed) ->
                  api.getColName(target.handle, column, buffer, size, needed)));
      names.append('\0');
    }
    arrays.put(
        Section.COLUMN_NAMES, ByteBuffer.wrap(names.toString().getBytes(StandardCharsets.UTF_8)));
  }

  @FunctionalInterface
  private interface TextGetter {
    int get(byte @Nullable [] buffer, int size, int[] neededSize);
  }

  private String text(TextGetter getter) {
    int[] needed = new int[1];
    target.check(getter.get(null, 0, needed), "return a text");
    byte[] buffer = new byte[needed[0] + 1];
    target.check(getter.get(buffer, buffer.length, needed), "return a text");
    return Native.toString(buffer, "UTF-8");
  }

  /** Only a solve sets a status in libcopt, so for the rest we tell what cut them short. */
  private Summary ended(SolveStatus ifComplete) {
    boolean timedOut =
        task.action() != Action.TUNE
            && seconds() >= task.parameters().get(Parameters.TIME_LIMIT).orElse(Double.MAX_VALUE);
    return withoutSolution(
        stop.isRaised() ? SolveStatus.INTERRUPTED : timedOut ? SolveStatus.TIMEOUT : ifComplete);
  }

  private Summary withoutSolution(SolveStatus status) {
    return Summary.of(status, new Progress(seconds(), Double.NaN, Double.NaN))
        .withAttribute("HasBasis", 0);
  }

  private double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
