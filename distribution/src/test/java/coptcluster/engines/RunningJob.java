package coptcluster.engines;

import coptcluster.kit.Program;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Summary;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobMonitor;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A solve in a session, which goes on while the test does other things. */
final class RunningJob implements JobMonitor {
  final List<String> log = new CopyOnWriteArrayList<>();
  final StopSignal stop = new StopSignal();
  private final CompletableFuture<JobResult> result;

  RunningJob(ClusterSession session, Problem problem, Parameters parameters) {
    Task task = Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), parameters);
    result =
        CompletableFuture.supplyAsync(
            () -> new RemoteModel(session).run(task, false, this, stop),
            job -> new Thread(job).start());
  }

  /** A solve on the stand-in library, with one of its kinds of mischief or 0. */
  RunningJob(ClusterSession session, int mischief) {
    this(
        session,
        CoptLibraries.withoutRows(),
        Parameters.NONE.with(CoptLibraries.MISCHIEF, mischief));
  }

  @Override
  public void log(List<String> lines) {
    log.addAll(lines);
  }

  RunningJob awaitLog(String text) {
    Program.eventually(text, () -> log.stream().anyMatch(line -> line.contains(text)));
    return this;
  }

  Summary awaitEnd() {
    return result.orTimeout(Program.PATIENCE.toSeconds(), TimeUnit.SECONDS).join().summary();
  }

  Summary interrupt() {
    stop.raise(StopReason.by("the test"));
    return awaitEnd();
  }
}
