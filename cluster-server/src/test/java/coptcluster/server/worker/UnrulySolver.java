package coptcluster.server.worker;

import static java.util.stream.Collectors.joining;

import com.sun.jna.NativeLibrary;
import coptcluster.engine.Engine;
import coptcluster.engine.Solver;
import coptcluster.engine.SolverLoader;
import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * A solver for a worker that reports two solutions, and then behaves as its settings say. Before
 * that it gives a provisional answer for each of its {@code searches}, with so many seconds.
 */
public final class UnrulySolver implements SolverLoader, Solver {
  static final EngineVersion VERSION = new EngineVersion("unruly", "1");
  static final String SEARCHING = "searching again";

  private String behaviour = "";
  private String searches = "";

  static Engine engine(WorkerPool pool, String behaviour, double... searches) {
    String seconds = Arrays.stream(searches).mapToObj(Double::toString).collect(joining(" "));
    return pool.engine(
        VERSION,
        UnrulySolver.class,
        Map.of("behaviour", behaviour, "searches", seconds),
        false,
        Map.of());
  }

  @Override
  public Solver load(Map<String, String> settings) {
    behaviour = settings.get("behaviour");
    searches = settings.getOrDefault("searches", "");
    if (behaviour.equals("unlicensed")) {
      throw new Refusal(ErrorCode.LICENSE, "no licence");
    } else if (behaviour.equals("stillborn")) {
      throw new IllegalStateException("a broken installation");
    }
    return this;
  }

  @Override
  public EngineVersion version() {
    return VERSION;
  }

  @Override
  public Optional<ParameterInfo> parameter(String name) {
    return Optional.of(new ParameterInfo(Parameters.TIME_LIMIT, false, 1e20, 0, 1e20))
        .filter(info -> info.name().equalsIgnoreCase(name));
  }

  @Override
  public Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop) {
    monitor.log(List.of(Long.toString(ProcessHandle.current().pid())));
    for (int objective = 0; objective < 2; objective++) {
      DoubleBuffer values = DoubleBuffer.allocate(problem.columns().count()).put(0, objective);
      monitor.incumbent(
          new Progress(0, objective, -1), new Bundle.Builder().put(Section.VALUES, values).build());
    }
    if (!searches.isEmpty()) {
      answerProvisionally(problem, monitor);
    }
    switch (behaviour) {
      case "hang", "repair" -> new Semaphore(0).acquireUninterruptibly();
      case "throw" -> throw new IllegalStateException("a bug in the binding");
      case "abort" -> {
        System.out.println("terminate called after throwing std::bad_alloc");
        NativeLibrary.getProcess().getFunction("abort").invokeVoid(new Object[0]);
      }
      case "leak", "swell" -> {
        long size = WorkerEngine.MAX_IDLE_RESIDENT_BYTES;
        new com.sun.jna.Pointer(com.sun.jna.Native.malloc(size)).setMemory(0, size, (byte) 1);
        if (behaviour.equals("swell")) {
          new Semaphore(0).acquireUninterruptibly();
        }
      }
      default -> {}
    }
    return new Outcome(Summary.of(SolveStatus.UNFINISHED, new Progress(0, 1, -1)), Bundle.EMPTY);
  }

  /** The answers have the objectives -1, -2 and so on. The log says when the last has gone. */
  private void answerProvisionally(Problem problem, Monitor monitor) {
    int objective = 0;
    for (String seconds : searches.split(" ", -1)) {
      objective--;
      DoubleBuffer values = DoubleBuffer.allocate(problem.columns().count()).put(0, objective);
      SolveStatus status = behaviour.equals("repair") ? SolveStatus.NUMERICAL : SolveStatus.OPTIMAL;
      Summary answer =
          Summary.of(status, new Progress(0, objective, objective)).withChecked(Checked.SOLUTION);
      monitor.provisional(
          new Outcome(answer, new Bundle.Builder().put(Section.VALUES, values).build()),
          Double.parseDouble(seconds));
    }
    if (behaviour.equals("repair")) {
      DoubleBuffer values = DoubleBuffer.allocate(problem.columns().count()).put(0, 0.5);
      monitor.incumbent(
          new Progress(0, 0.5, 1), new Bundle.Builder().put(Section.VALUES, values).build());
    }
    monitor.log(List.of(SEARCHING));
  }

  /** Plays a daemon in the middle of a job that hangs, and prints its worker's process id. */
  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    WorkerPool pool = new WorkerPool(new Spool(folder, Runnable::run), folder, Duration.ZERO);
    new SolveRecord()
        .onIncumbent(record -> System.out.println(record.log.get(0)))
        .run(
            engine(pool, "hang"),
            EngineFixture.task(
                Action.SOLVE, SampleProblems.smallLp(), Hints.NONE, Parameters.NONE));
  }
}
