package coptcluster.kit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobMonitor;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A solve on a thread of its own, with what it has reported so far. */
public final class RunningSolve implements JobMonitor {
  private final StopSignal stop = new StopSignal();
  private final CompletableFuture<JobResult> result = new CompletableFuture<>();
  private final List<String> jobs = new CopyOnWriteArrayList<>();
  private final List<Double> incumbents = new CopyOnWriteArrayList<>();
  private final Queue<String> log = new ConcurrentLinkedQueue<>();

  private RunningSolve() {}

  public static Task task(Problem problem) {
    return Task.of(Action.SOLVE, ProblemPacking.pack(problem, Hints.NONE), Parameters.NONE);
  }

  public static RunningSolve start(RemoteModel model, Task task) {
    RunningSolve solve = new RunningSolve();
    Thread thread =
        new Thread(
            () -> {
              try {
                solve.result.complete(model.run(task, false, solve, solve.stop));
              } catch (RuntimeException e) {
                solve.result.completeExceptionally(e);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return solve;
  }

  /** Starts a MIP that never ends by itself, and returns once it has a solution. */
  public static RunningSolve endless(ClusterSession session) {
    RunningSolve solve = start(new RemoteModel(session), task(SampleProblems.endlessMip()));
    solve.awaitIncumbent();
    return solve;
  }

  /** Solves a small LP, checks the answer, and returns the result. */
  public static JobResult solveSmall(ClusterSession session) {
    try (RemoteModel model = new RemoteModel(session)) {
      JobResult result =
          model.run(task(SampleProblems.smallLp()), false, JobMonitor.NONE, new StopSignal());
      assertThat(result.summary().status()).isEqualTo(SolveStatus.OPTIMAL);
      assertThat(result.summary().figures().objective()).isCloseTo(36, within(1e-9));
      return result;
    }
  }

  @Override
  public void started(String jobId) {
    jobs.add(jobId);
  }

  @Override
  public boolean wantsIncumbents() {
    return true;
  }

  @Override
  public void incumbent(Progress progress, Payload solution) {
    incumbents.add(progress.objective());
  }

  @Override
  public void log(List<String> lines) {
    log.addAll(lines);
  }

  public void awaitIncumbent() {
    Program.eventually("a solution", () -> !incumbents.isEmpty() || result.isDone());
    assertThat(result).isNotCompletedExceptionally();
  }

  /** The id of each attempt. */
  public List<String> jobs() {
    return jobs;
  }

  public List<Double> incumbents() {
    return List.copyOf(incumbents);
  }

  public List<String> logLines() {
    return List.copyOf(log);
  }

  public boolean hasEnded() {
    return result.isDone();
  }

  public JobResult interrupt() {
    stop.raise(StopReason.CLIENT);
    return result();
  }

  /** Waits for the result, or throws the solve's refusal. */
  public JobResult result() {
    try {
      return result.orTimeout(Program.PATIENCE.toSeconds(), SECONDS).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : e;
    }
  }
}
