package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.LocalSlurm;
import coptcluster.kit.Program;
import coptcluster.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What the same work takes on a private Slurm that is tuned for short jobs. */
final class SlurmBaseline {
  static final int CPUS = Sweep.AT_ONCE;

  private SlurmBaseline() {}

  static LocalSlurm start() {
    return LocalSlurm.start(CPUS);
  }

  static Path highs() {
    return Prerequisites.fromEnvironment("COPTCLUSTER_TEST_HIGHS", "the highs program");
  }

  /** From the first {@code sbatch}, one for each model, to the last output. */
  static double solvesMillis(Path folder, Sweep sweep) throws Exception {
    return sweepMillis(folder.resolve("solves"), sweep, "$1", eachJob(sweep.jobs(), 1));
  }

  /** The same with one {@code sbatch} of a job array. */
  static double arrayMillis(Path folder, Sweep sweep) throws Exception {
    String submit = "sbatch --quiet --array=1-" + sweep.jobs() + " -o %a.out job";
    return sweepMillis(folder.resolve("array"), sweep, "$SLURM_ARRAY_TASK_ID", submit);
  }

  private static double sweepMillis(Path folder, Sweep sweep, String number, String submit)
      throws Exception {
    String script = "exec '" + highs() + "' '" + sweep.folder() + "'/" + number + ".mps";
    try (LocalSlurm slurm = LocalSlurm.start(CPUS, "MaxArraySize=" + (sweep.jobs() + 1))) {
      // A new Slurm keeps its first job waiting for seconds.
      runJobs(slurm, Files.createDirectory(folder).resolve("first"), "true", eachJob(1, 1));
      long start = System.currentTimeMillis();
      runJobs(slurm, folder.resolve("all"), script, submit);
      return sweep.millisUntilSolved(start, folder.resolve("all"));
    }
  }

  /** Submits the jobs one by one, four at a time. Each gets its number as its argument. */
  private static String eachJob(int jobs, int cpusEach) {
    return "seq %d | xargs -P %d -I N sbatch --quiet -c %d -o N.out job N"
        .formatted(jobs, CPUS, cpusEach);
  }

  /** The median time from one job's last command to the next one's first, on a full node. */
  static double gapMillis(Path folder, int gaps) throws Exception {
    List<Long> nanos = new ArrayList<>();
    try (LocalSlurm slurm = start()) {
      Path outputs = folder.resolve("gaps");
      runJobs(slurm, outputs, "date +%s%N; sleep 0.2; date +%s%N", eachJob(gaps + 1, CPUS));
      for (int job = 1; job <= gaps + 1; job++) {
        Path output = outputs.resolve(job + ".out");
        Files.readAllLines(output).forEach(line -> nanos.add(Long.parseLong(line)));
      }
    }
    Collections.sort(nanos);
    return Benchmark.percentile(
        IntStream.rangeClosed(1, gaps)
            .mapToDouble(job -> (nanos.get(2 * job) - nanos.get(2 * job - 1)) / 1e6)
            .toArray(),
        0.5);
  }

  /** Has a command submit the script, as the file "job", and returns once all jobs have ended. */
  private static void runJobs(LocalSlurm slurm, Path folder, String script, String submit)
      throws Exception {
    Files.writeString(Files.createDirectory(folder).resolve("job"), "#!/bin/sh\n" + script + "\n");
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", submit);
    builder.directory(folder.toFile()).environment().putAll(slurm.environment());
    try (Program submitting = new Program(builder)) {
      Program.Ended ended = submitting.awaitEnd(Duration.ofMinutes(10));
      assertThat(ended.code()).as(ended.all()).isZero();
    }
    // Asking costs Slurm time, so it is asked seldom, and the jobs' files say when they ran.
    while (!slurm.queue().isEmpty()) {
      Thread.sleep(2_000);
    }
  }
}
