package coptcluster.engine.local;

import coptcluster.engine.ChildJvm;
import coptcluster.engine.Solver;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts a library in a process of its own. Loading a damaged one can raise a signal that no Java
 * code can catch, so only a library that has passed is loaded anywhere else.
 */
public final class LibraryTrial {
  /** Long enough for a licence server to answer or to be given up. */
  private static final Duration MAX_DURATION = Duration.ofSeconds(60);

  private static final String VERDICT = "verdict: ";
  private static final String FACT = "fact: ";
  private static final String PASSED = "PASSED";
  private static final int MAX_OUTPUT_BYTES = 1 << 16;

  private final String library;
  private final Function<String, List<String>> complaints;

  /**
   * Starts nothing yet.
   *
   * @param library the name of the library's file
   * @param complaints picks from the process's output what the library said of its own trouble
   */
  public LibraryTrial(String library, Function<String, List<String>> complaints) {
    this.library = library;
    this.complaints = complaints;
  }

  /**
   * Blocks until the trial has ended, and returns the facts that it found.
   *
   * @param program has a {@code main} that is given the folder, and calls {@link #perform}
   * @throws Refusal that says why the library cannot be used
   */
  public List<String> run(Path folder, Class<?> program) throws IOException, InterruptedException {
    Path output = folder.resolve("trial.log");
    Process process = ChildJvm.of(folder, program, folder).redirectOutput(output.toFile()).start();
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

  private List<String> judge(String output) {
    String[] verdict =
        linesAfter(VERDICT, output)
            .findFirst()
            .orElseThrow(() -> unusable("crashed as it started; it is damaged or half copied"))
            .split(" ", 2);
    if (verdict[0].equals(PASSED)) {
      return linesAfter(FACT, output).toList();
    }
    Stream<String> told =
        complaints.apply(output).stream().filter(line -> !verdict[1].contains(line));
    throw new Refusal(
        ErrorCode.valueOf(verdict[0]),
        Stream.concat(Stream.of(verdict[1]), told).collect(Collectors.joining("; ")));
  }

  private static Stream<String> linesAfter(String prefix, String output) {
    return output
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()));
  }

  /** In the trial's own process: runs the test, reports its facts, one to a line, and halts. */
  public static void perform(Supplier<List<String>> test) {
    Thread orphanGuard = new Thread(LibraryTrial::haltWithParent);
    orphanGuard.setDaemon(true);
    orphanGuard.start();
    String verdict = PASSED;
    StringBuilder report = new StringBuilder("\n");
    try {
      test.get().forEach(fact -> report.append(FACT).append(fact).append('\n'));
    } catch (Refusal e) {
      verdict = e.code() + " " + e.getMessage().replace('\n', ' ');
    } catch (LinkageError e) {
      verdict = ErrorCode.ENGINE_UNAVAILABLE + " " + e.getMessage();
    }
    System.out.writeBytes((report + VERDICT + verdict + "\n").getBytes(StandardCharsets.UTF_8));
    System.out.flush();
    Runtime.getRuntime().halt(0);
  }

  /** In the trial's own process: has the solver solve a {@link TinyProblem}. */
  public void requireSolves(Solver solver, Problem tiny) {
    Task task = Task.of(Action.SOLVE, Bundle.EMPTY, Parameters.NONE);
    Outcome outcome = solver.run(task, tiny, Hints.NONE, Monitor.NONE, new StopSignal());
    if (outcome.summary().figures().objective() != TinyProblem.OPTIMUM) {
      throw unusable("gave a wrong answer to a problem with one variable");
    }
  }

  /** Deletes what it can of a library's copy: Windows keeps a loaded one until its process ends. */
  public static void discard(Path folder) {
    File[] files = folder.toFile().listFiles();
    if (files != null) {
      Arrays.stream(files).forEach(File::delete);
    }
    folder.toFile().delete();
  }

  private Refusal unusable(String fault) {
    return new Refusal(ErrorCode.ENGINE_UNAVAILABLE, library + " " + fault);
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
