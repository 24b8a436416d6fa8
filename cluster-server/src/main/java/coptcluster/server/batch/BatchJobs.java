package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopReason;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.batch.StoreWire.StoredJob;
import coptcluster.server.history.History;
import coptcluster.server.logging.Audit;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.routine.Routine;
import coptcluster.server.session.JobNumbers;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that can be done with the batch jobs whose home this node is, whichever way it is asked for.
 * A caller in the tool's role is an administrator, and {@link Owner} says what any other may do.
 * Calls block, so none is for an event loop; a future may be completed on a thread that must not
 * block.
 */
public final class BatchJobs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BatchJobs.class);
  private static final long EXPIRY_MILLIS = 600_000;

  private final BatchContext context;
  private final JobStore store;
  private final Dispatcher dispatcher;
  private final SubmissionCheck check;
  private final CompletableFuture<Boolean> recovered = new CompletableFuture<>();
  private final CompletableFuture<Routine> expiry = new CompletableFuture<>();

  public BatchJobs(BatchContext context, Database database, History history) {
    this.context = context;
    store = new JobStore(database, history, context.settings());
    check = new SubmissionCheck(context);
    dispatcher = new Dispatcher(context, store, this::partRefusal);
  }

  /** Recovery would take a new part for one of the daemon's last run. */
  private Optional<String> partRefusal() {
    return recovered.isDone() && !recovered.isCompletedExceptionally()
        ? check.whyNoHome()
        : Optional.of("this node's batch jobs are not running");
  }

  CompoundJobs compounds() {
    return dispatcher.compounds();
  }

  /**
   * Takes up stored jobs in the background. Questions wait for that, and interactive work does not.
   */
  public void start() {
    context.blocking().execute(this::recover);
  }

  private void recover() {
    try {
      if (store.exists()) {
        dispatcher.recover();
      }
      recovered.complete(true);
      startExpiry();
    } catch (RuntimeException | LinkageError e) {
      LOG.error(
          "batch jobs are off until the next start: {}",
          String.valueOf(e.getMessage()).replace("\n", "; "));
      recovered.completeExceptionally(e);
    }
  }

  private void startExpiry() {
    long millis = Math.max(1, Math.min(EXPIRY_MILLIS, context.settings().keepJobs().toMillis()));
    expiry.complete(
        Routine.start("expiry", Duration.ZERO, Duration.ofMillis(millis), this::expire));
  }

  private void expire() {
    try {
      store.expire();
    } catch (Refusal refusal) {
      // The store has logged it, and there is a next time.
    }
  }

  /**
   * Whether this node has the job. Its id alone does not tell: a DataFolder may have been copied.
   */
  public boolean isHome(String jobId) {
    return dispatcher.find(jobId) != null || store.find(jobId).isPresent();
  }

  /** Whether the id says that this node accepted the job. */
  public boolean isNamedIn(String jobId) {
    return BatchIds.home(jobId).equals(context.desk().nodeName());
  }

  /**
   * Whether the job is one of this node's that have not ended, and belongs in the caller's lists.
   */
  public boolean isListedFor(Caller caller, String jobId) {
    LiveJob live = dispatcher.find(jobId);
    return live != null && JobRecords.ownership(live.record()).isListedFor(caller);
  }

  /** Makes this node no job's home. It still leads clients to other homes. */
  public void refuseSubmissions(String why) {
    check.refuseAll(why);
  }

  /** Refuses a model that is too large, before it is received. */
  public void requireRoomFor(long modelBytes) {
    check.requireRoomFor(modelBytes);
  }

  /**
   * Stores and queues a job. The submission's own size and data are ignored. The model is in memory
   * if it is small and else in the spool, and the caller may close it when this returns.
   */
  public CompletableFuture<Wire.Submitted> submit(Caller owner, Wire.Submit submit, Content model) {
    return submit(owner, submit, model, "");
  }

  /** The same for a job that is made from the one with the id {@code origin}. */
  CompletableFuture<Wire.Submitted> submit(
      Caller owner, Wire.Submit submit, Content model, String origin) {
    Database.await(recovered);
    check.require(owner, submit, model.bytes());
    String id = BatchIds.of(context.desk().nodeId(), JobNumbers.next());
    if (!submit.getKey().isEmpty() && !owner.proven() && owner.provenFingerprint().isEmpty()) {
      // Such a key takes in the model's checksum, which is too slow to compute under the lock.
      var unused = model.checksum();
    }
    // A sweep makes many copies of one model, which need not be read for each.
    String checksum =
        Optional.of(origin)
            .filter(named -> !named.isEmpty())
            .flatMap(store::find)
            .map(StoredJob::getModelChecksum)
            .filter(known -> !known.isEmpty())
            .orElseGet(model::checksum);
    StoredJob job = JobRecords.submitted(id, owner, submit, 0);
    return dispatcher.submit(
        job.toBuilder().setOrigin(origin).setModelChecksum(checksum).build(),
        submit.getKey(),
        model);
  }

  /** For the classes beside this one, each of which asks {@link #find} first. */
  JobStore store() {
    return store;
  }

  public Wire.BatchJob status(Caller caller, String jobId) {
    return current(find(caller, jobId));
  }

  /** Completes when the job has ended or failed. */
  public CompletableFuture<Wire.BatchJob> end(Caller caller, String jobId) {
    // A second round is needed only if the job has ended between the two looks at it.
    while (true) {
      Wire.BatchJob status = find(caller, jobId).getStatus();
      LiveJob live = dispatcher.find(jobId);
      if (BatchReport.isOver(status)) {
        return CompletableFuture.completedFuture(status);
      } else if (live != null) {
        return live.end();
      }
    }
  }

  public List<Wire.BatchJob> list(Caller caller, JobSearch search) {
    Database.await(recovered);
    return store.searches().search(search, listedOwner(caller)).stream()
        .map(this::current)
        .toList();
  }

  /** The same, among the jobs that were submitted before a time. */
  List<Wire.BatchJob> listBefore(long millis, Caller caller, JobSearch search) {
    Database.await(recovered);
    return store.searches().searchBefore(millis, search, listedOwner(caller)).stream()
        .map(this::current)
        .toList();
  }

  private static Optional<Caller> listedOwner(Caller caller) {
    return Optional.of(caller).filter(who -> !who.isAdministrator());
  }

  /** The job with its home and, for those who may change it, its origin. */
  JobView view(Caller caller, StoredJob job) {
    boolean own = caller.isAdministrator() || JobRecords.ownership(job).letsChange(caller);
    return JobView.newBuilder()
        .setJob(current(job))
        .setHome(context.desk().address())
        .setOrigin(own ? job.getOrigin() : "")
        .setReruns(job.getReruns())
        .setModelChecksum(job.getModelChecksum())
        .setWantedEngine(job.getWishes().getEngine())
        .build();
  }

  /** Whether a caller without a secret has added jobs to a sweep, which no list will show it. */
  boolean hasUnlisted(Caller caller, String sweep) {
    Database.await(recovered);
    return !sweep.isEmpty()
        && caller.provenFingerprint().isEmpty()
        && store.searches().hasUnlisted(caller, sweep);
  }

  /** Completes when the job will not start again. If it is running, its end follows. */
  public CompletableFuture<?> cancel(Caller caller, String jobId) {
    findToChange(caller, jobId);
    LiveJob live = dispatcher.find(jobId);
    if (live != null) {
      audit(caller, "cancel", jobId);
    }
    return live == null ? recovered.copy() : cancel(caller, live);
  }

  private CompletableFuture<?> cancel(Caller caller, LiveJob job) {
    return job.cancel(
        caller.isAdministrator()
            ? StopReason.by("administrator " + caller.who())
            : StopReason.CLIENT);
  }

  /** For an administrator: cancels the chosen jobs that are not over, and says how many. */
  int cancelAll(Caller administrator, Predicate<StoredJob> chosen) {
    Database.await(recovered);
    List<CompletableFuture<?>> cancelled = new ArrayList<>();
    for (LiveJob job : dispatcher.findAll(chosen)) {
      cancelled.add(cancel(administrator, job));
    }
    cancelled.forEach(Database::await);
    return cancelled.size();
  }

  /** Queues a job again if it failed or was stopped, and leaves any other as it is. */
  public CompletableFuture<?> rerun(Caller caller, String jobId) {
    StoredJob job = findToChange(caller, jobId);
    if (!BatchReport.fellShort(job.getStatus()) || job.getStatus().getPart()) {
      return recovered.copy();
    }
    audit(caller, "rerun", jobId);
    return dispatcher.rerun(job);
  }

  /** Deletes a job if it is over, and leaves any other as it is. Its history stays. */
  public CompletableFuture<?> delete(Caller caller, String jobId) {
    if (!BatchReport.isOver(findToChange(caller, jobId).getStatus())) {
      return recovered.copy();
    }
    audit(caller, "delete", jobId);
    return store.delete(jobId);
  }

  /** The id of a job that may be deleted. */
  public static String requireOver(Wire.BatchJob job) {
    if (!BatchReport.isOver(job)) {
      throw new Refusal(
          ErrorCode.INVALID, "job " + job.getJobId() + " has not ended; cancel it first");
    }
    return job.getJobId();
  }

  /** An administrator's command has been audited already. */
  private static void audit(Caller caller, String change, String jobId) {
    if (!caller.isAdministrator()) {
      Audit.change(caller.audited(), change + " " + Audit.quoted(jobId));
    }
  }

  /** Throws unless the caller may cancel, rerun and delete the job. */
  StoredJob findToChange(Caller caller, String jobId) {
    StoredJob job = find(caller, jobId);
    if (!caller.isAdministrator() && !JobRecords.ownership(job).letsChange(caller)) {
      throw Owner.notYours(jobId);
    }
    return job;
  }

  /** The next part of the log, in UTF-8; empty if there is no more for now. */
  public ByteString log(Caller caller, String jobId, long offset) {
    return store.readLog(find(caller, jobId), offset);
  }

  private Wire.BatchJob current(StoredJob job) {
    LiveJob live =
        BatchReport.isOver(job.getStatus()) ? null : dispatcher.find(job.getStatus().getJobId());
    return live == null ? job.getStatus() : live.status();
  }

  /** A job that is closed to the caller gets the same answer as none. */
  StoredJob find(Caller caller, String jobId) {
    BatchIds.require(jobId);
    Database.await(recovered);
    LiveJob live = dispatcher.find(jobId);
    return (live != null ? Optional.of(live.record()) : store.find(jobId))
        .filter(job -> caller.isAdministrator() || JobRecords.ownership(job).letsRead(caller))
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.NOT_FOUND,
                    "this server has no batch job "
                        + jobId
                        + (caller.isAdministrator() ? "" : " for user " + caller.user())
                        + "; one that has ended is kept for [Batch] KeepDays"));
  }

  @Override
  public void close() {
    var unused = expiry.thenAccept(Routine::close);
    dispatcher.close();
  }
}
