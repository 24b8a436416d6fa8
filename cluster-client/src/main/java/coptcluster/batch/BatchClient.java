package coptcluster.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.BundleReader;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Submits batch jobs and asks about them. It holds no token, and no connection between calls. */
public final class BatchClient {
  private static final int PAGE = 1_000;

  /** What a job's id is enough for. */
  private static final Set<Wire.JobVerb> READING =
      Set.of(Wire.JobVerb.JOB_VERB_STATUS, Wire.JobVerb.JOB_VERB_WAIT);

  /** A job and the arrays that go with its summary. */
  public record Fetched(Wire.BatchJob job, Bundle arrays) {}

  /** Takes the answers to one request. */
  @FunctionalInterface
  private interface Answers {
    void take(Wire.Frame frame) throws IOException;
  }

  private final ClientSettings settings;
  private final Consumer<Notice> notices;
  private final AtomicBoolean warned = new AtomicBoolean();

  public BatchClient(ClientSettings settings, Consumer<Notice> notices) {
    this.settings = settings;
    this.notices = notices;
  }

  /**
   * Calls {@code accepted} for each job, in order, once it is on the server's disk. They belong to
   * one sweep or to none, and go to the node that has that sweep already.
   */
  public void submit(
      List<Submission> submissions, BiConsumer<Submission, Wire.Submitted> accepted) {
    String sweep = submissions.isEmpty() ? "" : submissions.get(0).sweep();
    SubmissionRun run =
        new SubmissionRun(submissions, settings.requirements().toWire().build(), accepted);
    new HomeFinder(settings, asOwner(), notices, HomeFinder.Persistence.SAME_SERVER)
        .carryOut(
            link -> {
              Optional<Wire.Redirect> home =
                  sweep.isEmpty() || run.hasBegun() ? Optional.empty() : sweepHome(link, sweep);
              if (home.isEmpty()) {
                run.continueOn(link);
              }
              return home;
            });
  }

  /** The credentials for a request that is about the caller's own jobs. */
  private Credentials asOwner() {
    Credentials credentials = settings.credentials().provingSecret();
    if (credentials.key().isEmpty() && !warned.getAndSet(true)) {
      credentials.clientSecret().warning().ifPresent(notices);
    }
    return credentials;
  }

  /** Split between two homes, a sweep would run its jobs twice and be listed only in part. */
  private static Optional<Wire.Redirect> sweepHome(ServerLink link, String sweep)
      throws IOException {
    return converse(
        link,
        Messages.frame(0).setListJobs(Wire.ListJobs.newBuilder().setSweep(sweep).setLimit(1)),
        unused -> {});
  }

  /** Calls {@code answer} once for each distinct job, in any order. */
  public void ask(Wire.JobVerb verb, Collection<String> jobIds, Consumer<Wire.BatchJob> answer) {
    Map<String, Set<String>> byHome = new LinkedHashMap<>();
    for (String id : jobIds) {
      BatchIds.require(id);
      byHome.computeIfAbsent(BatchIds.home(id), unused -> new LinkedHashSet<>()).add(id);
    }
    for (Set<String> left : byHome.values()) {
      while (!left.isEmpty()) {
        int before = left.size();
        request(
            READING.contains(verb)
                ? settings.credentials()
                : settings.credentials().provingSecret(),
            verb == Wire.JobVerb.JOB_VERB_WAIT,
            () ->
                Messages.frame(0)
                    .setAskJobs(
                        Wire.AskJobs.newBuilder()
                            .setVerb(verb)
                            .addAllJobIds(left.stream().limit(BatchIds.MAX_PER_REQUEST).toList())),
            left::isEmpty,
            frame -> {
              if (left.remove(frame.getBatchJob().getJobId())) {
                answer.accept(frame.getBatchJob());
              }
            });
        if (left.size() == before) {
          throw new Refusal(ErrorCode.PROTOCOL, "the server did not answer for the jobs");
        }
      }
    }
  }

  public Wire.BatchJob ask(Wire.JobVerb verb, String jobId) {
    List<Wire.BatchJob> answer = new ArrayList<>();
    ask(verb, List.of(jobId), answer::add);
    return answer.get(0);
  }

  /** One page of the caller's jobs, newest first. */
  public List<Wire.BatchJob> list(Wire.ListJobs wanted) {
    Map<String, Wire.BatchJob> page = new LinkedHashMap<>();
    request(
        asOwner(),
        false,
        () -> Messages.frame(0).setListJobs(wanted),
        () -> false,
        frame -> page.put(frame.getBatchJob().getJobId(), frame.getBatchJob()));
    return List.copyOf(page.values());
  }

  /** All jobs of one of the caller's sweeps, in the order of their submission. */
  public List<Wire.BatchJob> sweep(String name) {
    List<Wire.BatchJob> all = new ArrayList<>();
    Wire.ListJobs.Builder wanted = Wire.ListJobs.newBuilder().setSweep(name).setLimit(PAGE);
    for (List<Wire.BatchJob> page = list(wanted.build());
        !page.isEmpty();
        page = page.size() < PAGE ? List.of() : list(wanted.build())) {
      all.addAll(page);
      wanted.setAfterJobId(page.get(page.size() - 1).getJobId());
    }
    if (all.isEmpty()) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "no node that is in the cluster now has a sweep of yours called "
              + name
              + "; a sweep belongs to the account and machine that submitted it, and 'copt_cmd status' lists your jobs");
    }
    Collections.reverse(all);
    return all;
  }

  /**
   * Hands on the log's lines, without their line ends; with {@code follow}, up to the job's end.
   */
  public void log(String jobId, boolean follow, Consumer<List<String>> lines) {
    BatchIds.require(jobId);
    Wire.ReadLog.Builder wanted = Wire.ReadLog.newBuilder().setJobId(jobId).setFollow(follow);
    ByteArrayOutputStream unfinished = new ByteArrayOutputStream();
    request(
        settings.credentials(),
        follow,
        () -> Messages.frame(0).setReadLog(wanted),
        () -> false,
        frame -> {
          ByteString part = frame.getData().getData();
          wanted.setOffset(wanted.getOffset() + part.size());
          int whole = part.size();
          while (whole > 0 && part.byteAt(whole - 1) != '\n') {
            whole--;
          }
          if (whole > 0) {
            part.substring(0, whole).writeTo(unfinished);
            lines.accept(unfinished.toString(UTF_8).lines().toList());
            unfinished.reset();
          }
          part.substring(whole).writeTo(unfinished);
        });
  }

  /** The result or, before the end, the best solution so far. */
  public Fetched fetch(String jobId) {
    BatchIds.require(jobId);
    List<Wire.Frame> frames = new ArrayList<>();
    request(
        settings.credentials(),
        false,
        () -> {
          frames.clear();
          return Messages.frame(0)
              .setFetchSolution(Wire.FetchSolution.newBuilder().setJobId(jobId));
        },
        () -> false,
        frames::add);
    Wire.BatchJob job = frames.get(0).getBatchJob();
    if (job.getSolutionSize() == 0) {
      return new Fetched(job, Bundle.EMPTY);
    } else if (job.getSolutionSize() < 0 || job.getSolutionSize() > Integer.MAX_VALUE - 8) {
      throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "the result is larger than 2 GB");
    }
    ByteString bytes =
        ByteString.copyFrom(frames.stream().map(frame -> frame.getData().getData()).toList());
    try {
      return new Fetched(
          job, BundleReader.read(new MemoryPayload(ByteBuffer.wrap(bytes.toByteArray()))));
    } catch (IOException e) {
      throw new IllegalStateException("memory could not be read", e);
    }
  }

  /** After a lost connection the request is made anew, unless it is {@code complete} by then. */
  private void request(
      Credentials credentials,
      boolean persistent,
      Supplier<Wire.Frame.Builder> request,
      BooleanSupplier complete,
      Answers answers) {
    new HomeFinder(
            settings,
            credentials,
            notices,
            persistent ? HomeFinder.Persistence.ANY_SERVER : HomeFinder.Persistence.NONE)
        .carryOut(
            link ->
                complete.getAsBoolean()
                    ? Optional.empty()
                    : converse(link, request.get(), answers));
  }

  private static Optional<Wire.Redirect> converse(
      ServerLink link, Wire.Frame.Builder request, Answers answers) throws IOException {
    try (Exchange exchange = link.ask(request)) {
      while (true) {
        Wire.Frame frame = requireNonNull(exchange.poll(Long.MAX_VALUE));
        if (frame.hasDone() || frame.hasRedirect()) {
          return frame.hasDone() ? Optional.empty() : Optional.of(frame.getRedirect());
        }
        answers.take(frame);
      }
    } catch (InterruptedException e) {
      throw HomeFinder.interrupted();
    }
  }
}
