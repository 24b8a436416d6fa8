package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Inbox;
import coptcluster.server.network.Peer;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a client's connection that is about batch jobs, one request after another. */
final class BatchConversation implements Conversation {
  private static final Logger LOG = LoggerFactory.getLogger(BatchConversation.class);
  private static final long LOG_POLL_MILLIS = 100;

  /** How long a cancellation and the like wait for a store that cannot write. */
  private static final long CHANGE_SECONDS = 30;

  private static final Set<Wire.JobVerb> CHANGES =
      EnumSet.of(
          Wire.JobVerb.JOB_VERB_CANCEL, Wire.JobVerb.JOB_VERB_RERUN, Wire.JobVerb.JOB_VERB_DELETE);

  private final Peer peer;
  private final BatchJobs jobs;
  private final BatchService service;
  private final Inbox inbox;
  private final Replies replies;
  private final Submissions submissions;

  BatchConversation(Peer peer, BatchJobs jobs, BatchService service, BatchContext context) {
    this.peer = peer;
    this.jobs = jobs;
    this.service = service;
    inbox = new Inbox(context.blocking(), peer::setReading);
    peer.gatherFlushes();
    replies = new Replies(peer);
    submissions = new Submissions(peer, jobs, context.spool());
  }

  @Override
  public void onFrame(Wire.Frame frame) {
    inbox.submit(
        () -> true,
        () -> {
          try {
            serve(frame.getRequestId(), frame);
          } catch (RuntimeException e) {
            Wire.Frame failure = failure(frame.getRequestId(), e);
            peer.execute(() -> peer.send(failure));
          }
        });
  }

  static Wire.Frame failure(long requestId, Throwable thrown) {
    Throwable cause =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (cause instanceof Refusal refusal) {
      return Messages.failure(requestId, refusal);
    } else if (cause instanceof TimeoutException) {
      return Messages.failure(
          requestId,
          new Refusal(
              ErrorCode.STORAGE,
              "the server has not been able to store the change yet; ask for the status later"));
    }
    LOG.error("internal error in a request about batch jobs: {}", cause.toString(), cause);
    return Messages.failure(
        requestId, new Refusal(ErrorCode.INTERNAL, "internal error; see the server's log"));
  }

  private void serve(long id, Wire.Frame frame) {
    switch (frame.getBodyCase()) {
      case SUBMIT -> submissions.begin(id, frame.getSubmit());
      case DATA -> submissions.add(id, frame.getData().getData());
      case ASK_JOBS -> ask(id, frame.getAskJobs());
      case LIST_JOBS -> list(id, frame.getListJobs());
      case READ_LOG ->
          atHome(
              id,
              frame.getReadLog().getJobId(),
              () -> service.whileFollowing(() -> log(id, frame.getReadLog())));
      case FETCH_SOLUTION ->
          atHome(
              id,
              frame.getFetchSolution().getJobId(),
              () -> service.whileFollowing(() -> fetch(id, frame.getFetchSolution())));
      default ->
          throw new Refusal(
              ErrorCode.FORBIDDEN,
              "a connection about batch jobs may not send " + frame.getBodyCase());
    }
  }

  private void atHome(long id, String jobId, Runnable answer) {
    BatchIds.require(jobId);
    Optional<String> elsewhere = service.otherHome(jobId, peer.caller());
    if (elsewhere.isEmpty()) {
      answer.run();
      done(id);
    } else {
      redirect(id, elsewhere.get());
    }
  }

  private void redirect(long id, String address) {
    replies.send(Messages.frame(id).setRedirect(Wire.Redirect.newBuilder().setAddress(address)));
  }

  private void done(long id) {
    replies.send(Messages.done(id).toBuilder());
  }

  private void send(long id, Wire.BatchJob job) {
    replies.send(Messages.frame(id).setBatchJob(job));
  }

  private void ask(long id, Wire.AskJobs request) {
    List<String> ids = request.getJobIdsList().stream().distinct().toList();
    if (ids.isEmpty() || ids.size() > BatchIds.MAX_PER_REQUEST) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "a request names from 1 to " + BatchIds.MAX_PER_REQUEST + " jobs");
    }
    ids.forEach(BatchIds::require);
    if (ids.stream().map(BatchIds::home).distinct().count() > 1) {
      throw new Refusal(ErrorCode.INVALID, "the jobs of one request must have the same home");
    }
    atHome(id, ids.get(0), () -> carryOut(id, request.getVerb(), ids));
  }

  private void carryOut(long id, Wire.JobVerb verb, List<String> ids) {
    Caller caller = peer.caller();
    // A wait looks its jobs up itself, and a sweep has thousands.
    List<Wire.BatchJob> before =
        verb == Wire.JobVerb.JOB_VERB_WAIT
            ? List.of()
            : ids.stream().map(job -> jobs.status(caller, job)).toList();
    if (CHANGES.contains(verb)) {
      // All first, so that one job of somebody else's leaves the others as they are.
      ids.forEach(job -> jobs.findToChange(caller, job));
    }
    switch (verb) {
      case JOB_VERB_STATUS -> before.forEach(job -> send(id, job));
      case JOB_VERB_WAIT -> service.whileFollowing(() -> await(id, ids));
      case JOB_VERB_CANCEL -> {
        // Waiting jobs first, or they would take the tokens that running ones give up.
        change(
            before.stream()
                .sorted(Comparator.comparingInt(Wire.BatchJob::getStateValue))
                .map(job -> jobs.cancel(caller, job.getJobId())));
        ids.forEach(job -> send(id, jobs.status(caller, job)));
      }
      case JOB_VERB_RERUN -> {
        change(ids.stream().map(job -> jobs.rerun(caller, job)));
        ids.forEach(job -> send(id, jobs.status(caller, job)));
      }
      case JOB_VERB_DELETE -> {
        change(
            before.stream()
                .filter(BatchReport::isOver)
                .map(job -> jobs.delete(caller, job.getJobId())));
        before.forEach(job -> send(id, job));
      }
      case JOB_VERB_FIND_CONFLICT -> before.forEach(job -> explain(id, job, BatchAction.IIS));
      case JOB_VERB_FIND_RELAXATION -> before.forEach(job -> explain(id, job, BatchAction.RELAX));
      case UNRECOGNIZED ->
          throw new Refusal(
              ErrorCode.UNSUPPORTED, "this server does not know the request; upgrade it");
    }
  }

  private void explain(long id, Wire.BatchJob job, BatchAction action) {
    Wire.Submitted explaining =
        new DerivedJobs(jobs).explain(peer.caller(), job.getJobId(), action);
    send(id, job.toBuilder().setExplainingJobId(explaining.getJobId()).build());
  }

  /** Begins all changes before it waits for any, so that they share commits. */
  private static void change(Stream<CompletableFuture<?>> changes) {
    CompletableFuture.allOf(changes.toArray(CompletableFuture<?>[]::new))
        .orTimeout(CHANGE_SECONDS, SECONDS)
        .join();
  }

  private void await(long id, List<String> ids) {
    Queue<Wire.BatchJob> ended = new ConcurrentLinkedQueue<>();
    for (String job : ids) {
      var unused =
          jobs.end(peer.caller(), job)
              .thenAccept(
                  status -> {
                    ended.add(status);
                    replies.wake();
                  });
    }
    for (int left = ids.size(); left > 0; left--) {
      send(id, replies.take(ended));
    }
  }

  private void list(long id, Wire.ListJobs request) {
    // Part of a sweep would pass for all of it. A request for one job only looks for its home.
    if (request.getLimit() != 1 && jobs.hasUnlisted(peer.caller(), request.getSweep())) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "sweep "
              + request.getSweep()
              + " has jobs that were sent without a client secret, which cannot be listed; name them by their ids, which repeating the submit prints again"
              + "\ncopt_cmd has a secret from the release after 0.1.0 on, if it can write to its home folder");
    }
    List<Wire.BatchJob> found = jobs.list(peer.caller(), JobSearch.of(request));
    if (!found.isEmpty()
        && !request.getSweep().isEmpty()
        && request.getLimit() != 1
        && request.getAfterJobId().isEmpty()) {
      service.requireOneHome(request.getSweep(), peer.caller());
    }
    Optional<String> elsewhere =
        found.isEmpty() && !request.getSweep().isEmpty()
            ? service.sweepHome(request.getSweep(), peer.caller())
            : Optional.empty();
    if (elsewhere.isPresent()) {
      redirect(id, elsewhere.get());
    } else {
      found.forEach(job -> send(id, job));
      done(id);
    }
  }

  private void log(long id, Wire.ReadLog request) {
    for (long offset = request.getOffset(); ; ) {
      // Asked first, so that the lines that come with the end are not missed.
      boolean more =
          request.getFollow()
              && !BatchReport.isOver(jobs.status(peer.caller(), request.getJobId()));
      ByteString part = jobs.log(peer.caller(), request.getJobId(), offset);
      offset += part.size();
      if (!part.isEmpty()) {
        replies.send(Messages.frame(id).setData(Wire.Data.newBuilder().setData(part)));
      } else if (more) {
        replies.pause(LOG_POLL_MILLIS);
      } else {
        return;
      }
    }
  }

  private void fetch(long id, Wire.FetchSolution request) {
    JobResults results = new JobResults(jobs);
    if (request.getExplanation()) {
      results.readExplanation(
          peer.caller(),
          request.getJobId(),
          (job, items) -> send(id, request, job, items, items.has(Section.EXPLAINED_KINDS)));
    } else {
      results.readSolution(
          peer.caller(),
          request.getJobId(),
          (job, solution) -> send(id, request, job, solution, BatchReport.hasSolution(job)));
    }
  }

  private void send(
      long id, Wire.FetchSolution request, Wire.BatchJob job, Bundle arrays, boolean present) {
    long size = present ? arrays.size() : 0;
    // A summary only ever changes together with its arrays.
    boolean goesOn =
        request.getOffset() > 0
            && request.getOffset() <= size
            && request.getSummary().equals(job.getSummary());
    long from = goesOn ? request.getOffset() : 0;
    send(id, job.toBuilder().setSolutionSize(size).setSolutionOffset(from).build());
    for (long offset = from; offset < size; offset += Protocol.CHUNK_BYTES) {
      replies.send(
          Messages.frame(id)
              .setData(Wire.Data.newBuilder().setData(Messages.chunk(arrays, offset))));
    }
  }

  @Override
  public void onWritable() {
    replies.wake();
  }

  @Override
  public void onClosed(Disconnect how) {
    replies.close();
    inbox.submit(() -> true, submissions::close);
  }
}
