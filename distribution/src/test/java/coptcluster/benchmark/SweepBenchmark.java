package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchFixtures;
import coptcluster.batch.Submission;
import coptcluster.kit.TestDaemon;
import coptcluster.model.format.ModelFiles;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Many small jobs, in a session each and as durable batch jobs, beside the same on Slurm. */
final class SweepBenchmark implements Benchmark {
  private static final int JOBS = 2_000;
  private static final int TOKENS = SlurmBaseline.CPUS;
  private static final double AFIRO_OPTIMUM = -464.7531428571;

  @Override
  public String name() {
    return "sweep";
  }

  @Override
  public void run(Path folder) throws Exception {
    Path afiro = Prerequisites.publicModels().resolve("afiro.mps");
    double[] first;
    double[] warm;
    try (TestDaemon daemon = WarmSolveBenchmark.daemon(folder, "", "NumToken = " + TOKENS)) {
      Work[] works = {() -> sessions(daemon, afiro), () -> batch(daemon, afiro)};
      first = Benchmark.medians(1, 1, works);
      Benchmark.medians(4, 1, works); // On few cores, the JVMs compile for this long.
      warm = Benchmark.medians(3, 1, works);
    }
    String sessions = JOBS + " afiro jobs in a session each";
    String batch = JOBS + " afiro jobs as durable batch jobs";
    Benchmark.report(batch, warm[1], "in a session each", warm[0], "none");
    Benchmark.report("sessions on a daemon just started", first[0], "warm", warm[0], "none");
    Benchmark.report("its first batch", first[1], "warm", warm[1], "none");

    double slurm = SlurmBaseline.solvesMillis(folder, afiro, JOBS);
    Benchmark.reportGain(sessions, warm[0], "sbatch of highs", slurm, 20);
    Benchmark.reportGain(batch, warm[1], "sbatch of highs", slurm, 10);
  }

  private static void batch(TestDaemon daemon, Path model) {
    BatchClient client = BatchFixtures.client(daemon);
    List<Submission> jobs =
        Stream.generate(
                () ->
                    new Submission(
                        UUID.randomUUID().toString(), "afiro", "sweep", Submission.fileTask(model)))
            .limit(JOBS)
            .toList();
    List<Double> optima = new ArrayList<>();
    client.ask(
        Wire.JobVerb.JOB_VERB_WAIT,
        BatchFixtures.submit(client, jobs),
        job -> optima.add(job.getSummary().getFigures().getObjective()));
    assertThat(optima)
        .hasSize(JOBS)
        .allSatisfy(optimum -> assertThat(optimum).isCloseTo(AFIRO_OPTIMUM, within(1e-6)));
  }

  /** Each job reads the file anew, as the baseline's does. */
  private static void sessions(TestDaemon daemon, Path model) throws Exception {
    Runnable job =
        () -> {
          try (ClusterSession session = daemon.open("WaitTime=60")) {
            WarmSolveBenchmark.solve(session, ModelFiles.read(model).problem());
          }
        };
    ExecutorService clients = Executors.newFixedThreadPool(TOKENS);
    try {
      for (Future<?> done : clients.invokeAll(Collections.nCopies(JOBS, Executors.callable(job)))) {
        done.get();
      }
    } finally {
      clients.shutdown();
    }
  }
}
