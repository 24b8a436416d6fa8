package coptcluster.solving;

import coptcluster.editing.EditableProblem;
import coptcluster.editing.InputChecks;
import coptcluster.editing.Snapshots;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.Summary;
import coptcluster.model.packed.Section;
import coptcluster.run.JobResult;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Set;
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
    boolean real = REAL.contains(name.toLowerCase(Locale.ROOT));
    double value = real ? Double.NaN : number(state, name);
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
      case "ismip" -> flag(Snapshots.problem(problem).isMip());
      case "objsense" -> problem.maximize() ? -1 : 1;
      case "objconst" -> problem.constant();
      default -> null;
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
      case "objval", "lpobjval", "bestobj" -> results.objective();
      case "objbound", "bestbnd" -> bound(state);
      case "bestgap" -> orInfinity(results.solve().figures().gap(), 1);
      case "solvingtime" ->
          results.last().map(run -> run.summary().figures().seconds()).orElse(0.0);
      case "simplexiter", "barrieriter", "nodecnt" -> count(results, Action.SOLVE, key);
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

  private static double bound(ModelState state) {
    Summary solve = state.results().solve();
    boolean maximize =
        state.isEngineFile()
            ? solve.attributes().getOrDefault("ObjSense", 1.0) < 0
            : state.readable().maximize();
    return orInfinity(solve.figures().bound(), maximize ? 1 : -1);
  }

  private static double orInfinity(double figure, int sign) {
    return Double.isNaN(figure) ? sign * Problem.INFINITE_BOUND : PartInfo.written(figure);
  }

  private static double count(RunResults results, Action kind, String key) {
    return results.of(kind).map(run -> run.summary().attributes().get(key)).orElse(0.0);
  }

  private static long members(
      RunResults results, Section<ByteBuffer> lower, Section<ByteBuffer> upper) {
    int parts = results.hasIis() ? results.iis().get(lower).limit() : 0;
    return IntStream.range(0, parts)
        .filter(index -> results.inIis(lower, index) + results.inIis(upper, index) > 0)
        .count();
  }

  private static long countTypes(EditableProblem problem, String types) {
    return problem.variables.all().stream().filter(part -> types.indexOf(part.type()) >= 0).count();
  }

  private static int flag(boolean holds) {
    return holds ? 1 : 0;
  }
}
