package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.explanation.Culprit;
import coptcluster.model.packed.BundleReader;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.JobsWire.Downloadable;
import coptcluster.server.batch.JobsWire.FilePart;
import coptcluster.server.batch.JobsWire.Followed;
import coptcluster.server.batch.JobsWire.JobAnswer;
import coptcluster.server.batch.JobsWire.JobQuestion;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.batch.JobsWire.NameSearch;
import coptcluster.server.store.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's way to one batch job, whose home is this node or one below it. Calls block. They
 * throw the home's refusals, and UNREACHABLE while it cannot be asked.
 */
public final class ClusterJob {
  /** How often a wait asks a home that is another node. */
  private static final Duration POLL = Duration.ofMillis(200);

  /** Takes a file in parts. */
  public interface FileSink {
    void begin(String name, long size);

    void add(ByteString part);
  }

  /** A page of an explanation, of which {@code total} items match. */
  public record Explained(Wire.BatchJob job, long total, List<Culprit> items) {}

  private final JobView found;
  private final Function<JobQuestion, JobAnswer> home;
  private final @Nullable Supplier<CompletableFuture<Wire.BatchJob>> localEnd;

  /** {@code localEnd} tells of the job's end if its home is this node. */
  ClusterJob(
      JobView found,
      Function<JobQuestion, JobAnswer> home,
      @Nullable Supplier<CompletableFuture<Wire.BatchJob>> localEnd) {
    this.found = found;
    this.home = home;
    this.localEnd = localEnd;
  }

  /** The job as it was when it was looked up. */
  public JobView found() {
    return found;
  }

  private JobAnswer ask(JobQuestion.Builder question) {
    return orThrow(home.apply(question.setJobId(found.getJob().getJobId()).build()));
  }

  static JobAnswer orThrow(JobAnswer answer) {
    if (answer.hasFailure()) {
      throw Messages.fromWire(answer.getFailure());
    }
    return answer;
  }

  /** Gives the job as it is after a cancellation or a rerun, or as it was before its deletion. */
  public JobView carryOut(Wire.JobVerb verb) {
    return ask(JobQuestion.newBuilder().setVerb(verb)).getView();
  }

  /** The job at its end, or as it is when the time is up. */
  public JobView awaitEnd(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    JobView latest = found;
    while (!BatchReport.isOver(latest.getJob()) && System.nanoTime() - deadline < 0) {
      long left = deadline - System.nanoTime();
      if (localEnd == null) {
        LockSupport.parkNanos(Math.min(left, POLL.toNanos()));
      } else {
        Database.await(
            localEnd.get().completeOnTimeout(latest.getJob(), left, TimeUnit.NANOSECONDS));
      }
      latest = carryOut(Wire.JobVerb.JOB_VERB_STATUS);
    }
    return latest;
  }

  /** The next part of the log, in UTF-8; empty if there is no more for now. */
  public ByteString log(long offset) {
    return ask(JobQuestion.newBuilder().setLogOffset(offset)).getData();
  }

  /** The job, with the lines and the points that a follower lacks. */
  public JobAnswer news(Followed had) {
    return ask(JobQuestion.newBuilder().setNews(had));
  }

  public JobAnswer values(NameSearch search) {
    return ask(JobQuestion.newBuilder().setValues(search));
  }

  public Explained explanation(NameSearch search) {
    JobAnswer answer = ask(JobQuestion.newBuilder().setExplanation(search));
    List<Culprit> items = new ArrayList<>();
    try {
      Culprit.unpack(
          BundleReader.read(new MemoryPayload(ByteBuffer.wrap(answer.getData().toByteArray()))),
          items::add);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.PROTOCOL, "a node's answer is malformed", e);
    }
    return new Explained(answer.getView().getJob(), answer.getTotal(), items);
  }

  /** Solves the model again, with the key, sweep, engine and parameters that are wanted. */
  public Wire.Submitted copy(Wire.Submit wanted) {
    return ask(JobQuestion.newBuilder().setCopy(wanted)).getSubmitted();
  }

  /** The caller's job that explains this one. The home makes it if need be. */
  public Wire.Submitted explain(BatchAction action) {
    return ask(JobQuestion.newBuilder().setExplain(action.toWire())).getSubmitted();
  }

  public void download(Downloadable what, FileSink sink) {
    String ticket = ask(JobQuestion.newBuilder().setOpenFile(what)).getTicket();
    try {
      JobAnswer part = read(ticket, 0);
      while (part.getFileName().isEmpty()) {
        part = read(ticket, 0);
      }
      sink.begin(part.getFileName(), part.getTotal());
      sink.add(part.getData());
      for (long offset = part.getData().size();
          offset < part.getTotal();
          offset += part.getData().size()) {
        part = read(ticket, offset);
        sink.add(part.getData());
      }
    } finally {
      close(ticket);
    }
  }

  private JobAnswer read(String ticket, long offset) {
    return ask(
        JobQuestion.newBuilder()
            .setReadFile(FilePart.newBuilder().setTicket(ticket).setOffset(offset)));
  }

  private void close(String ticket) {
    try {
      ask(JobQuestion.newBuilder().setCloseFile(ticket));
    } catch (Refusal unreachable) {
      // The home drops the file once its ticket has been unused for long enough.
    }
  }
}
