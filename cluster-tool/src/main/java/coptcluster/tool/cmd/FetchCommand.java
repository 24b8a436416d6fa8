package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.packed.NamePacking;
import coptcluster.protocol.Wire;
import coptcluster.settings.Notice;
import coptcluster.tool.terminal.ClusterOption;
import coptcluster.tool.terminal.SolutionTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code copt_cmd fetch}. */
@Command(
    name = "fetch",
    sortOptions = false,
    description = {
      "Write each batch job's solution to ID.sol, or a tuning run's parameters to ID.par.",
      "A running job gives its best so far."
    })
final class FetchCommand implements Runnable {
  @Mixin JobSelection selection = new JobSelection();

  @Option(
      names = "--sol",
      paramLabel = "FILE",
      description = "Write the one job's solution to this file.")
  @Nullable Path solutionFile;

  @Option(
      names = "--par",
      paramLabel = "FILE",
      description = "Write the one tuning run's parameters to this file.")
  @Nullable Path parameterFile;

  @Option(names = "--dir", paramLabel = "FOLDER", description = "Write the files into this folder.")
  Path folder = Path.of("");

  @Mixin BatchOutput output = new BatchOutput();
  @Mixin ClusterOption cluster = new ClusterOption();

  @Override
  public void run() {
    output.check();
    BatchClient client = cluster.client();
    List<String> ids = selection.ids(client);
    if (solutionFile != null && ids.size() > 1) {
      throw new Refusal(
          ErrorCode.INVALID, "--sol takes the solution of one job; for several, use --dir");
    } else if (parameterFile != null && ids.size() > 1) {
      throw new Refusal(
          ErrorCode.INVALID, "--par takes the parameters of one job; for several, use --dir");
    }
    ids.forEach(BatchIds::require); // They become the names of files.
    try {
      Files.createDirectories(folder.toAbsolutePath());
    } catch (IOException e) {
      throw FileNames.failure(folder.toString(), "create", e);
    }
    List<Wire.BatchJob> jobs = new ArrayList<>();
    for (String id : ids) {
      SolutionTarget target =
          SolutionTarget.check(
              folder.resolve(solutionFile != null ? solutionFile : Path.of(id + ".sol")),
              Path.of(""));
      BatchClient.Fetched fetched = client.fetch(id);
      TuningOutput.requireFitting(fetched.job(), solutionFile != null, parameterFile != null);
      if (TuningOutput.tunes(fetched.job())) {
        Path file = folder.resolve(parameterFile != null ? parameterFile : Path.of(id + ".par"));
        new TuningOutput(file, List.of(), false).write(fetched.job(), System.err::println);
      } else {
        save(fetched, target);
      }
      output.print(fetched.job());
      jobs.add(fetched.job());
    }
    output.summarise(jobs);
  }

  /** Without a solution no file is left, not even an older one. */
  static void save(BatchClient.Fetched fetched, SolutionTarget target) {
    Wire.BatchJob job = fetched.job();
    if (!BatchReport.hasSolution(job)) {
      target.deleteOlder();
    } else if (job.getState() != Wire.BatchState.BATCH_STATE_ENDED) {
      System.err.println(
          Notice.warning(
              "job "
                  + job.getJobId()
                  + " is "
                  + BatchReport.status(job)
                  + ", so this is only its best solution so far, unchecked"));
    }
    target.write(
        NamePacking.unpack(fetched.arrays()),
        BatchReport.result(job, fetched.arrays()),
        System.err::println);
  }
}
