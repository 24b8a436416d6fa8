package coptcluster.solving;

import coptcluster.editing.EditableObjectives;
import coptcluster.editing.EditableProblem;
import coptcluster.editing.InputChecks;
import coptcluster.editing.Snapshots;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.run.JobResult;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A model's attributes by COPT's names, in any letter case. All that can be worked out from the
 * problem and the arrays is, so that it means the same on every engine and agrees with what can be
 * read; the rest is the engine's word.
 */
public final class ModelAttributes {
  private static final Set<String> REAL =
      Set.of(
          "objconst",
          "objval",
          "lpobjval",
          "bestobj",
          "objbound",
          "bestbnd",
          "bestgap",
          "solvingtime",
          "feasrelaxobj");

  private ModelAttributes() {}

  public static int integer(ModelState state, String name) {
    return whole(name, () -> number(state, name));
  }

  /** An integer attribute of a numbered objective. */
  public static int integer(ModelState state, int objective, String name) {
    return whole(name, () -> number(state, objective, name));
  }

  private static int whole(String name, DoubleSupplier number) {
    String key = name.toLowerCase(Locale.ROOT);
    double value =
        REAL.contains(key) || CoefficientRanges.has(key) ? Double.NaN : number.getAsDouble();
    InputChecks.require(value == Math.rint(value), name + " is not an integer; use getDblAttr");
    return (int) value;
  }

  public static double number(ModelState state, String name) {
    String key = name.toLowerCase(Locale.ROOT);
    Number value = ofResults(state, key);
    if (value == null && !state.isEngineFile()) {
      value = ofProblem(state.readable(), key);
    }
    return value != null ? value.doubleValue() : ofEngine(state.results(), name);
  }

  /** An attribute of a numbered objective. */
  public static double number(ModelState state, int objective, String name) {
    EditableObjectives.Entry entry = state.readable().objectives.get(objective);
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "objsense" -> entry.maximize() ? -1 : 1;
      case "objconst" -> entry.constant();
      case "hasqobj" -> 0;
      case "objval", "lpobjval", "bestobj" -> state.results().objective(objective);
      default ->
          throw new Refusal(
              ErrorCode.INVALID,
              "an objective has no attribute \"" + name + "\"; use ObjSense, ObjConst or ObjVal");
    };
  }

  private static @Nullable Number ofProblem(EditableProblem problem, String key) {
    return switch (key) {
      case "cols" -> problem.variables.size();
      case "rows" -> problem.rows.size();
      case "elems" -> problem.matrix().byColumn().entryCount();
      case "bins" -> countTypes(problem, "B");
      case "ints" -> countTypes(problem, "IN");
      case "soss" -> problem.sets.size();
      case "qconstrs" -> problem.quadraticRows.size();
      case "indicators" -> problem.indicators.size();
      case "cones" -> problem.cones.all().stream().filter(cone -> !cone.isExponential()).count();
      case "expcones" -> problem.cones.all().stream().filter(cone -> cone.isExponential()).count();
      case "qelems" -> Snapshots.quadraticObjective(problem).count();
      case "hasqobj" -> flag(Snapshots.quadraticObjective(problem).count() > 0);
      case "ismip" -> flag(Snapshots.visibleProblem(problem).isMip());
      case "objsense" -> problem.maximize() ? -1 : 1;
      case "objconst" -> problem.constant();
      case "multiobjs" -> problem.objectives.count();
      default -> CoefficientRanges.has(key) ? CoefficientRanges.get(problem, key) : null;
    };
  }

  private static @Nullable Number ofResults(ModelState state, String key) {
    RunResults results = state.results();
    return switch (key) {
      case "status" -> status(results);
      case "lpstatus" -> results.searched() ? 0 : status(results);
      case "mipstatus" -> results.searched() ? status(results) : 0;
      case "hassol" -> flag(results.hasSolution());
      case "haslpsol" -> flag(results.hasSolution() && !results.searched());
      case "hasmipsol" -> flag(results.hasSolution() && results.searched());
      case "hasbasis" -> flag(results.hasBasis());
      case "hasdualfarkas" -> flag(results.has(Action.SOLVE, Section.DUAL_RAY));
      case "hasprimalray" -> flag(results.has(Action.SOLVE, Section.PRIMAL_RAY));
      case "hassensitivity" -> flag(results.has(Action.SOLVE, Section.SA_COST_LOW));
      case "objval" -> results.objective();
      case "lpobjval" -> objective(results, false, "LpObjVal", "solveLp");
      case "bestobj" -> objective(results, true, "BestObj", "solve");
      case "objbound" -> bound(results.solve());
      case "bestbnd" -> bound(search(results));
      case "bestgap" -> orInfinity(search(results).summary().figures().gap(), 1);
      case "solvingtime" ->
          results.last().map(run -> run.summary().figures().seconds()).orElse(0.0);
      case "simplexiter", "barrieriter", "pdlpiter", "nodecnt", "racewinner" ->
          count(results, Action.SOLVE, key);
      case "poolsols" -> results.poolSize();
      case "hasiis" -> flag(results.hasIis());
      case "isminiis" -> count(results, Action.COMPUTE_IIS, key);
      case "iiscols" -> members(results, Section.IIS_COLUMN_LOWER, Section.IIS_COLUMN_UPPER);
      case "iisrows" -> members(results, Section.IIS_ROW_LOWER, Section.IIS_ROW_UPPER);
      case "iissoss" -> members(results, Section.IIS_SOS_SETS, Section.IIS_SOS_SETS);
      case "iisindicators" -> members(results, Section.IIS_INDICATORS, Section.IIS_INDICATORS);
      case "hasfeasrelaxsol" -> flag(results.hasRelaxation());
      case "feasrelaxobj" -> results.relaxation().summary().attributes().get(key);
      case "tuneresults" -> results.tunedCount();
      default -> null;
    };
  }

  private static double ofEngine(RunResults results, String name) {
    JobResult last =
        results
            .last()
            .orElseThrow(
                () ->
                    new MissingResult(
                        "\"" + name + "\" is no attribute that is known before a solve"));
    Double value = last.summary().attributes().get(name);
    if (value == null) {
      throw new Refusal(
          ErrorCode.INVALID,
          "%s gave no attribute \"%s\"; check the name, or call requestAttr before solving"
              .formatted(last.engine(), name));
    }
    return PartInfo.written(value);
  }

  private static int status(RunResults results) {
    return results.of(Action.SOLVE).map(run -> run.summary().status().code()).orElse(0);
  }

  private static double objective(RunResults results, boolean search, String name, String call) {
    KeptRun run =
        results
            .solveOfKind(search)
            .orElseThrow(
                () ->
                    new MissingResult(
                        "a MIP has %s only after %s(); ObjVal is that of the last solve"
                            .formatted(name, call)));
    return run.solved().summary().figures().objective();
  }

  private static KeptRun search(RunResults results) {
    return results.solveOfKind(true).orElseGet(results::solve);
  }

  private static double bound(KeptRun run) {
    return orInfinity(run.summary().figures().bound(), run.maximize() ? 1 : -1);
  }

  private static double orInfinity(double figure, int sign) {
    return Double.isNaN(figure) ? sign * Problem.INFINITE_BOUND : PartInfo.written(figure);
  }

  private static double count(RunResults results, Action kind, String key) {
    return results.of(kind).map(run -> run.summary().attributes().get(key)).orElse(0.0);
  }

  private static long members(
      RunResults results, Section<ByteBuffer> lower, Section<ByteBuffer> upper) {
    Bundle arrays = results.hasIis() ? results.iis().arrays() : Bundle.EMPTY;
    ByteBuffer lowers = arrays.get(lower);
    ByteBuffer uppers = arrays.get(upper);
    return IntStream.range(0, Math.max(lowers.limit(), uppers.limit()))
        .filter(index -> isMarked(lowers, index) || isMarked(uppers, index))
        .count();
  }

  private static boolean isMarked(ByteBuffer marks, int index) {
    return index < marks.limit() && marks.get(index) != 0;
  }

  private static long countTypes(EditableProblem problem, String types) {
    return problem.variables.all().stream().filter(part -> types.indexOf(part.type()) >= 0).count();
  }

  private static int flag(boolean holds) {
    return holds ? 1 : 0;
  }
}
