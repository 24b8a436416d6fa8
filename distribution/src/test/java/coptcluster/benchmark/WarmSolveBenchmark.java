package coptcluster.benchmark;

import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobMonitor;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.solving.ModelSource;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a remote solve costs over the same solve called in this process. */
final class WarmSolveBenchmark implements Benchmark {
  private static final int FIRST_SOLVES = 200;
  private static final int LATER_FROM = 2_000;

  /** So many solves make one side's turn. */
  private static final int TURN = 20;

  @Override
  public String name() {
    return "solve";
  }

  /** A daemon as users run it, rather than with the tests' quicker start. */
  static TestDaemon daemon(Path folder, String javaOptions, String... lines) {
    return TestDaemon.start(folder, Map.of("COPT_JAVA_OPTS", javaOptions), lines);
  }

  static Problem publicModel(String name) {
    return ModelFiles.read(Prerequisites.publicModels().resolve(name)).problem();
  }

  /** All that a client does for a new model: pack, send, solve with the log streamed, and check. */
  static void solve(ClusterSession session, Problem problem) {
    solve(session, problem, Parameters.NONE);
  }

  private static void solve(ClusterSession session, Problem problem, Parameters parameters) {
    ModelSource source = new ModelSource.Parsed(problem, Hints.NONE, Names.NONE);
    Task task = source.task(Action.SOLVE, parameters, List.of());
    try (RemoteModel model = new RemoteModel(session)) {
      Summary summary =
          source
              .checked(model.run(task, false, JobMonitor.NONE, new StopSignal()), task, List.of())
              .summary();
      if (summary.status() != SolveStatus.OPTIMAL || !summary.warnings().isEmpty()) {
        throw new IllegalStateException("not solved: " + summary);
      }
    }
  }

  @Override
  public void run(Path folder) throws Exception {
    try (TestDaemon daemon =
            daemon(folder, "", "NumToken = " + Runtime.getRuntime().availableProcessors());
        ClusterSession session = daemon.open()) {
      Benchmark.letDaemonSettle();
      Problem afiro = publicModel("afiro.mps");
      Work ours = () -> solve(session, afiro);
      Work local = () -> InProcessHighs.solve(afiro);
      double[] first = Benchmark.medians(FIRST_SOLVES / TURN, TURN, ours, local);
      Benchmark.report(
          "afiro, the first 200 solves of a new daemon and a new client",
          first[0],
          "in-process",
          first[1],
          "none");
      Benchmark.medians(1, LATER_FROM - FIRST_SOLVES, ours);
      double[] later = Benchmark.medians(LATER_FROM / TURN, TURN, ours, local);
      Benchmark.report(
          "afiro, solves 2,001 to 4,000", later[0], "in-process", later[1], "at most 3");

      Problem slow = publicModel("dcmulti.mps");
      // The checks benchmark has the cost of the second search.
      Parameters once = Parameters.NONE.with(Parameters.CONFIRM_TIME.name(), 0);
      double[] large =
          Benchmark.medians(
              25, 1, () -> solve(session, slow, once), () -> InProcessHighs.solve(slow));
      Benchmark.report(
          "dcmulti with its log streamed and no second search",
          large[0],
          "in-process",
          large[1],
          "at most 1.05");
    }
  }
}
