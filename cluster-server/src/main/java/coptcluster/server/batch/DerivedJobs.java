package coptcluster.server.batch;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchReport;
import coptcluster.model.Parameters;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes jobs on the model that another job has. They share its stored bytes, and belong to the
 * caller, who needs only the right to read the original.
 */
final class DerivedJobs {
  /**
   * What an explanation takes over: the limits, and what decides whether a point is feasible. A gap
   * or a cutoff was meant for the model's own objective.
   */
  private static final List<String> INHERITED =
      List.of(
          Parameters.TIME_LIMIT,
          Parameters.THREADS,
          Parameters.MEM_LIMIT,
          "FeasTol",
          "IntTol",
          "MatrixTol");

  private final BatchJobs jobs;

  DerivedJobs(BatchJobs jobs) {
    this.jobs = jobs;
  }

  /**
   * A solve, or a tuning run, with the key, sweep, engine and parameters that are {@code wanted}.
   */
  Wire.Submitted copy(Caller caller, String jobId, Wire.Submit wanted) {
    boolean tunes = wanted.getOrder().getAction() == Wire.JobAction.JOB_ACTION_TUNE;
    JobStore.Kept original = open(caller, jobId, tunes);
    Wire.JobAction action =
        tunes
            ? Wire.JobAction.JOB_ACTION_TUNE
            : BatchReport.action(original.job().getStatus()) == BatchAction.SOLVE
                ? original.job().getOrder().getAction()
                : Wire.JobAction.JOB_ACTION_SOLVE;
    Wire.Submit.Builder submit = like(original.job(), action, wanted.getOrder().getParameters());
    submit
        .setKey(wanted.getKey())
        .setSweep(wanted.getSweep())
        .setWishes(submit.getWishes().toBuilder().setEngine(wanted.getWishes().getEngine()));
    return submit(caller, submit.build(), original);
  }

  /** The caller's job that explains this one. A new one replaces one that failed or was stopped. */
  Wire.Submitted explain(Caller caller, String jobId, BatchAction action) {
    JobStore.Kept original = open(caller, jobId, false);
    Parameters given = Messages.fromWire(original.job().getOrder().getParameters());
    Map<String, Double> inherited = new HashMap<>();
    INHERITED.forEach(name -> given.get(name).ifPresent(value -> inherited.put(name, value)));
    Wire.Submit submit =
        like(original.job(), action.toWire(), Messages.toWire(Parameters.of(inherited)))
            .setKey(key(jobId, action))
            .build();
    Wire.Submitted earlier = submit(caller, submit, original);
    if (!earlier.getRepeatedKey()
        || !BatchReport.fellShort(jobs.status(caller, earlier.getJobId()))) {
      return earlier;
    }
    Database.await(jobs.store().releaseKey(earlier.getJobId()));
    return submit(caller, submit, original);
  }

  /** The id that {@link #explain} last gave the caller; empty if none of its lists has that job. */
  String explaining(Caller caller, String jobId, BatchAction action) {
    return jobs.store().searches().listedWithKey(caller, key(jobId, action)).orElse("");
  }

  /** As a retry key it belongs to one owner, and gives one job however many ask at once. */
  private static String key(String jobId, BatchAction action) {
    return "\n" + action.label() + " " + jobId;
  }

  private JobStore.Kept open(Caller caller, String jobId, boolean severalWillDo) {
    PartRecords.requireOwnModel(jobs.find(caller, jobId), severalWillDo);
    return jobs.store().open(jobId);
  }

  /** The time that the original expected to take came from its own TimeLimit. */
  private static Wire.Submit.Builder like(
      StoredJob original, Wire.JobAction action, Wire.ParameterSet parameters) {
    return Wire.Submit.newBuilder()
        .setName(original.getStatus().getName())
        .setWishes(original.getWishes().toBuilder().clearHoldMillis())
        .setOrder(original.getOrder().toBuilder().setAction(action).setParameters(parameters));
  }

  private Wire.Submitted submit(Caller caller, Wire.Submit submit, JobStore.Kept original) {
    return Database.await(
        jobs.submit(
            caller.inRole(Wire.Role.ROLE_CLIENT),
            submit,
            original.sharedModel(),
            original.job().getStatus().getJobId()));
  }
}
