package coptcluster.client;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.batch.Submission;
import coptcluster.model.ErrorCode;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.solving.MissingResult;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Batch jobs: solves that the cluster stores and runs while this program is away. It holds no token
 * and no connection, so it needs no closing, and it is safe for many threads. Any program that has
 * a job's id may wait for the job and read it, and so may {@code copt_cmd}. Only the account that
 * submitted it may cancel it.
 */
public final class BatchQueue {
  private final BatchClient client;

  /** Uses {@code client.ini}, and reports on standard error. */
  public BatchQueue() throws CoptException {
    Consumer<Notice> notices = System.err::println;
    client = Calls.get(() -> new BatchClient(ClientSettings.find(Map.of(), notices), notices));
  }

  /** Reads no file. */
  public BatchQueue(EnvrConfig config) throws CoptException {
    Consumer<Notice> notices = System.err::println;
    client = Calls.get(() -> new BatchClient(ClientSettings.of(config.values, notices), notices));
  }

  /** Submits a model file, and returns the job's id once it is on the server's disk. */
  public String submit(Path file, Map<String, Double> parameters) throws CoptException {
    return Calls.get(
        () ->
            submit(
                file.toString(),
                Submission.fileTask(file).withParameters(Parameters.of(parameters))));
  }

  /**
   * Submits a model as it is now, with its parameters and starts. It gets no result itself. One
   * with a callback that steers the search is refused.
   */
  public String submit(Model model) throws CoptException {
    return Calls.get(() -> submit(model.state.name(), model.state.batchTask()));
  }

  private String submit(String name, Task task) {
    List<String> ids = new ArrayList<>();
    client.submit(
        List.of(new Submission(UUID.randomUUID().toString(), name, "", task)),
        (unused, answer) -> ids.add(answer.getJobId()));
    return ids.get(0);
  }

  public BatchStatus getStatus(String jobId) throws CoptException {
    return ask(Wire.JobVerb.JOB_VERB_STATUS, jobId);
  }

  /** Waits until the job has ended or failed, through restarts of the server. */
  public BatchStatus waitFor(String jobId) throws CoptException {
    return ask(Wire.JobVerb.JOB_VERB_WAIT, jobId);
  }

  /** Takes the job out of the queue, or stops it with its best solution. */
  public void cancel(String jobId) throws CoptException {
    ask(Wire.JobVerb.JOB_VERB_CANCEL, jobId);
  }

  /** Hands on each line of the log so far or, with {@code follow}, up to the job's end. */
  public void readLog(String jobId, boolean follow, Consumer<String> listener)
      throws CoptException {
    Calls.run(() -> client.log(BatchIds.clean(jobId), follow, lines -> lines.forEach(listener)));
  }

  /**
   * The solution's values by name, in the model's order. Before the job's end they are those of the
   * best solution so far.
   *
   * @throws NoResultException if there is no solution
   */
  public Map<String, Double> getValues(String jobId) throws CoptException {
    return Calls.get(
        () -> {
          BatchClient.Fetched fetched = client.fetch(BatchIds.clean(jobId));
          if (!BatchReport.hasSolution(fetched.job())) {
            throw new MissingResult(
                "job "
                    + jobId
                    + " has no solution; its status is "
                    + BatchReport.status(fetched.job()));
          }
          Names names = NamePacking.unpack(fetched.arrays());
          DoubleBuffer values = fetched.arrays().get(Section.VALUES);
          Map<String, Double> byName = new LinkedHashMap<>();
          for (int column = 0; column < values.limit(); column++) {
            if (byName.put(names.column(column), values.get(column)) != null) {
              throw new Refusal(
                  ErrorCode.INVALID,
                  "two variables are called "
                      + names.column(column)
                      + "; 'copt_cmd fetch' writes such a solution");
            }
          }
          return byName;
        });
  }

  /**
   * Has the cluster look for constraints and bounds of a job's model that cannot all hold. Returns
   * the id of the job that does so, for {@link #waitFor} and {@link #getExplanation}.
   */
  public String computeIIS(String jobId) throws CoptException {
    return Calls.get(() -> client.explain(BatchIds.clean(jobId), BatchAction.IIS));
  }

  /** The same for the least change of bounds that makes the model feasible. */
  public String feasRelax(String jobId) throws CoptException {
    return Calls.get(() -> client.explain(BatchIds.clean(jobId), BatchAction.RELAX));
  }

  /**
   * What a job from {@link #computeIIS} or {@link #feasRelax} has found.
   *
   * @throws NoResultException for any other job, and for one that waits, runs or has failed
   */
  public BatchExplanation getExplanation(String jobId) throws CoptException {
    return Calls.get(
        () -> {
          BatchClient.Fetched fetched = client.fetchExplanation(BatchIds.clean(jobId));
          return BatchExplanation.of(
              BatchReport.conclusion(fetched.job())
                  .orElseThrow(() -> new MissingResult(BatchReport.noConclusion(fetched.job()))),
              fetched.culprits());
        });
  }

  private BatchStatus ask(Wire.JobVerb verb, String jobId) throws CoptException {
    return Calls.get(() -> new BatchStatus(client.ask(verb, BatchIds.clean(jobId))));
  }
}
