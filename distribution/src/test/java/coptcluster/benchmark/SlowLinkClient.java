package coptcluster.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.kit.RunningSolve;
import coptcluster.link.Connector;
import coptcluster.link.Dialler;
import coptcluster.link.PlainDialler;
import coptcluster.link.SystemClock;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.StopSignal;
import coptcluster.run.JobMonitor;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;

/** The Java client of {@link SlowLinkBenchmark}: it times what each line of its input names. */
public final class SlowLinkClient {
  private SlowLinkClient() {}

  public static void main(String[] arguments) throws IOException {
    ClientSettings settings = ClientSettings.of(Map.of("Cluster", arguments[0]), notice -> {});
    Problem problem = ProductionPlan.withCrossedBounds();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.out.println("ready");
    int turn = 0;
    for (String way = input.readLine(); way != null; way = input.readLine()) {
      Dialler dialler =
          way.equals("plain")
              ? PlainDialler.of(settings.credentials())
              : Connector.dialler(settings.credentials());
      System.out.println("turn " + turn++ + " took " + millis(problem, settings, dialler) + " ms");
    }
  }

  private static double millis(Problem problem, ClientSettings settings, Dialler dialler) {
    StopSignal never = new StopSignal();
    try (ClusterSession session =
            ClusterSession.open(settings, dialler, SystemClock.INSTANCE, notice -> {}, never);
        RemoteModel model = new RemoteModel(session)) {
      long began = System.nanoTime();
      JobResult result = model.run(RunningSolve.task(problem), false, JobMonitor.NONE, never);
      long nanos = System.nanoTime() - began;
      if (result.summary().status() != SolveStatus.INFEASIBLE) {
        throw new IllegalStateException("the status is " + result.summary().status());
      }
      return nanos / 1e6;
    }
  }
}
