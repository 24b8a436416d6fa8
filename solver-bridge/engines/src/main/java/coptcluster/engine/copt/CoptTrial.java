package coptcluster.engine.copt;

import coptcluster.engine.local.LibraryTrial;
import coptcluster.engine.local.TinyProblem;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Refusal;
import coptcluster.model.check.ParameterNames;
import coptcluster.model.run.EngineVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The {@link LibraryTrial} of a libcopt. */
public final class CoptTrial {
  /** libcopt tells of trouble with a server on the console alone. */
  private static final LibraryTrial TRIAL =
      new LibraryTrial(CoptFolder.LIBRARY_NAME, CoptEnvironment::errorLines);

  /**
   * What a library that started says of itself.
   *
   * @param sizeLimited it found no licence, and takes only small, non-commercial problems
   * @param parameters its answer for each of {@link ParameterNames#KNOWN}, in any letter case. To
   *     ask libcopt later would take a licence
   */
  public record Passed(
      EngineVersion version,
      boolean sizeLimited,
      Map<String, Optional<ParameterInfo>> parameters) {}

  private CoptTrial() {}

  /**
   * Blocks until the trial has ended.
   *
   * @throws Refusal that says why the library cannot be used
   */
  public static Passed run(CoptFolder folder) throws IOException, InterruptedException {
    List<String> facts = TRIAL.run(folder.path(), CoptTrial.class);
    Map<String, Optional<ParameterInfo>> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ParameterNames.KNOWN.forEach(name -> parameters.put(name, Optional.empty()));
    facts.stream()
        .skip(2)
        .map(line -> parseParameter(line.split(" ", -1)))
        .forEach(info -> parameters.put(info.name(), Optional.of(info)));
    return new Passed(
        new EngineVersion(CoptSolver.NAME, facts.get(0)),
        Boolean.parseBoolean(facts.get(1)),
        Collections.unmodifiableMap(parameters));
  }

  private static ParameterInfo parseParameter(String[] words) {
    return new ParameterInfo(
        words[0],
        Boolean.parseBoolean(words[1]),
        Double.parseDouble(words[2]),
        Double.parseDouble(words[3]),
        Double.parseDouble(words[4]));
  }

  private static String parameterLine(ParameterInfo info) {
    return "%s %s %s %s %s"
        .formatted(
            info.name(), info.integer(), info.defaultValue(), info.minimum(), info.maximum());
  }

  /** The trial's own process, which is given the folder. */
  public static void main(String[] arguments) {
    LibraryTrial.perform(() -> facts(new CoptFolder(Path.of(arguments[0]))));
  }

  /** The version, whether it is size-limited, and then the parameters. */
  private static List<String> facts(CoptFolder folder) {
    try (CoptSolver solver = new CoptSolver(folder)) {
      TRIAL.requireSolves(solver, TinyProblem.lp());
      List<String> facts = new ArrayList<>();
      facts.add(solver.version().version());
      facts.add(Boolean.toString(solver.isSizeLimited()));
      for (String name : ParameterNames.KNOWN) {
        solver.parameter(name).ifPresent(info -> facts.add(parameterLine(info)));
      }
      return facts;
    }
  }
}
