package coptcluster.engine.copt;

import coptcluster.engine.ChildJvm;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.check.ParameterNames;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts a library in a process of its own. Loading a damaged one can raise a signal that no Java
 * code can catch, so only a library that has passed is loaded anywhere else.
 */
public final class CoptTrial {
  /** Long enough for a licence server to answer or to be given up. */
  static final Duration MAX_DURATION = Duration.ofSeconds(60);

  private static final String VERDICT = "verdict: ";
  private static final String PARAMETER = "parameter: ";
  private static final String PASSED = "PASSED";
  private static final int MAX_OUTPUT_BYTES = 1 << 16;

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
    Path output = folder.path().resolve("trial.log");
    Process process =
        ChildJvm.of(folder.path(), CoptTrial.class, folder.path())
            .redirectOutput(output.toFile())
            .start();
    try (InputStream written = Files.newInputStream(output)) {
      if (!process.waitFor(MAX_DURATION.toSeconds(), TimeUnit.SECONDS)) {
        throw unusable("did not start within " + MAX_DURATION.toSeconds() + " s");
      }
      return judge(new String(written.readNBytes(MAX_OUTPUT_BYTES), StandardCharsets.UTF_8));
    } finally {
      process.destroyForcibly().onExit().join();
      Files.deleteIfExists(output);
    }
  }

  private static Passed judge(String output) {
    String[] verdict =
        output
            .lines()
            .filter(line -> line.startsWith(VERDICT))
            .findFirst()
            .orElseThrow(() -> unusable("crashed as it started; it is damaged or half copied"))
            .substring(VERDICT.length())
            .split(" ", 2);
    if (verdict[0].equals(PASSED)) {
      String[] facts = verdict[1].split(" ", 2);
      return new Passed(
          new EngineVersion(CoptSolver.NAME, facts[0]),
          Boolean.parseBoolean(facts[1]),
          parameters(output));
    }
    // libcopt tells of trouble with a server on the console alone.
    Stream<String> told =
        CoptEnvironment.errorLines(output).stream().filter(line -> !verdict[1].contains(line));
    throw new Refusal(
        ErrorCode.valueOf(verdict[0]),
        Stream.concat(Stream.of(verdict[1]), told).collect(Collectors.joining("; ")));
  }

  private static Map<String, Optional<ParameterInfo>> parameters(String output) {
    Map<String, Optional<ParameterInfo>> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ParameterNames.KNOWN.forEach(name -> all.put(name, Optional.empty()));
    output
        .lines()
        .filter(line -> line.startsWith(PARAMETER))
        .map(line -> parseParameter(line.substring(PARAMETER.length()).split(" ", -1)))
        .forEach(info -> all.put(info.name(), Optional.of(info)));
    return Collections.unmodifiableMap(all);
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
    return "%s%s %s %s %s %s\n"
        .formatted(
            PARAMETER,
            info.name(),
            info.integer(),
            info.defaultValue(),
            info.minimum(),
            info.maximum());
  }

  private static Refusal unusable(String fault) {
    return new Refusal(ErrorCode.ENGINE_UNAVAILABLE, CoptFolder.LIBRARY_NAME + " " + fault);
  }

  /** The trial's own process, which is given the folder. */
  public static void main(String[] arguments) {
    Thread orphanGuard = new Thread(CoptTrial::haltWithParent);
    orphanGuard.setDaemon(true);
    orphanGuard.start();
    String verdict;
    StringBuilder report = new StringBuilder("\n");
    try (CoptSolver solver = new CoptSolver(new CoptFolder(Path.of(arguments[0])))) {
      solveOneColumn(solver);
      for (String name : ParameterNames.KNOWN) {
        solver.parameter(name).ifPresent(info -> report.append(parameterLine(info)));
      }
      verdict = PASSED + " " + solver.version().version() + " " + solver.isSizeLimited();
    } catch (Refusal e) {
      verdict = e.code() + " " + e.getMessage();
    } catch (LinkageError e) {
      verdict = ErrorCode.ENGINE_UNAVAILABLE + " " + e.getMessage();
    }
    System.out.writeBytes((report + VERDICT + verdict + "\n").getBytes(StandardCharsets.UTF_8));
    System.out.flush();
    Runtime.getRuntime().halt(0);
  }

  private static void solveOneColumn(CoptSolver solver) {
    Task task = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.NONE);
    Outcome outcome =
        solver.run(task, CoptWarmUp.tinyLp(), Hints.NONE, Monitor.NONE, new StopSignal());
    if (outcome.summary().figures().objective() != 1) {
      throw unusable("gave a wrong answer to a problem with one variable");
    }
  }

  private static void haltWithParent() {
    try {
      System.in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
