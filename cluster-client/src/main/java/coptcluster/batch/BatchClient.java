package coptcluster.batch;

import coptcluster.link.Clock;
import coptcluster.link.Connector;
import coptcluster.link.Dialler;
import coptcluster.link.NodeFinder;
import coptcluster.link.NodeFinder.Persistence;
import coptcluster.link.SystemClock;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.explanation.Culprit;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Submits batch jobs and asks about them. It holds no token, and no connection between calls. */
public final class BatchClient {
  /** What a job's id is enough for. */
  private static final Set<Wire.JobVerb> READING =
      Set.of(Wire.JobVerb.JOB_VERB_STATUS, Wire.JobVerb.JOB_VERB_WAIT);

  /** What does no harm if it is sent again after a lost link. */
  private static final Set<Wire.JobVerb> REPEATABLE =
      Set.of(
          Wire.JobVerb.JOB_VERB_STATUS,
          Wire.JobVerb.JOB_VERB_WAIT,
          Wire.JobVerb.JOB_VERB_CANCEL,
          Wire.JobVerb.JOB_VERB_FIND_CONFLICT,
          Wire.JobVerb.JOB_VERB_FIND_RELAXATION);

  /** A job and the arrays that go with its summary. */
  public record Fetched(Wire.BatchJob job, Bundle arrays) {
    /** The items of an explanation. */
    public List<Culprit> culprits() {
      List<Culprit> all = new ArrayList<>();
      Culprit.unpack(arrays, all::add);
      return all;
    }
  }

  private final ClientSettings settings;
  private final Function<Credentials, Dialler> diallers;
  private final Clock clock;
  private final Consumer<Notice> notices;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile boolean answered;

  public BatchClient(ClientSettings settings, Consumer<Notice> notices) {
    this(settings, Connector::dialler, SystemClock.INSTANCE, notices);
  }

  BatchClient(
      ClientSettings settings,
      Function<Credentials, Dialler> diallers,
      Clock clock,
      Consumer<Notice> notices) {
    this.settings = settings;
    this.diallers = diallers;
    this.clock = clock;
    this.notices = notices;
  }

  /**
   * Calls {@code accepted} for each job, in order, once it is on the server's disk. They belong to
   * one sweep or to none, and go to the node that has that sweep already.
   */
  public void submit(
      List<Submission> submissions, BiConsumer<Submission, Wire.Submitted> accepted) {
    carryOut(
        asOwner(),
        false,
        Persistence.SAME_SERVER,
        new SubmissionRun(submissions, settings.requirements().toWire().build(), accepted));
  }

  /** The credentials for a request that is about the caller's own jobs. */
  private Credentials asOwner() {
    Credentials credentials = settings.credentials().provingSecret();
    if (credentials.key().isEmpty() && !warned.getAndSet(true)) {
      credentials.clientSecret().warning().ifPresent(notices);
    }
    return credentials;
  }

  /** Calls {@code answer} once for each distinct job, in any order. */
  public void ask(Wire.JobVerb verb, Collection<String> jobIds, Consumer<Wire.BatchJob> answer) {
    Map<String, List<String>> byHome = new LinkedHashMap<>();
    for (String id : jobIds) {
      BatchIds.require(id);
      byHome.computeIfAbsent(BatchIds.home(id), unused -> new ArrayList<>()).add(id);
    }
    for (List<String> ids : byHome.values()) {
      carryOut(
          READING.contains(verb) ? settings.credentials() : settings.credentials().provingSecret(),
          verb == Wire.JobVerb.JOB_VERB_WAIT,
          REPEATABLE.contains(verb) ? Persistence.ANY_SERVER : Persistence.NONE,
          new JobsQuestion(verb, ids, answer));
    }
  }

  public Wire.BatchJob ask(Wire.JobVerb verb, String jobId) {
    List<Wire.BatchJob> answer = new ArrayList<>();
    ask(verb, List.of(jobId), answer::add);
    return answer.get(0);
  }

  /** One page of the caller's jobs, newest first. */
  public List<Wire.BatchJob> list(Wire.ListJobs wanted) {
    return list(ListQuestion.onePage(wanted));
  }

  /** It stays with one node, since any other would answer for its own jobs, and so end the list. */
  private List<Wire.BatchJob> list(ListQuestion question) {
    carryOut(asOwner(), false, Persistence.SAME_SERVER, question);
    return question.jobs();
  }

  /** All jobs of one of the caller's sweeps, in the order of their submission. */
  public List<Wire.BatchJob> sweep(String name) {
    List<Wire.BatchJob> all =
        list(ListQuestion.allPages(Wire.ListJobs.newBuilder().setSweep(name).build()));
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
    carryOut(
        settings.credentials(),
        follow,
        Persistence.ANY_SERVER,
        new LogQuestion(jobId, follow, lines));
  }

  /** The result or, before the end, the best solution so far. */
  public Fetched fetch(String jobId) {
    return fetch(jobId, false);
  }

  /** The id of the caller's job that explains this one's model. The server makes it if need be. */
  public String explain(String jobId, BatchAction action) {
    Wire.JobVerb verb =
        action == BatchAction.RELAX
            ? Wire.JobVerb.JOB_VERB_FIND_RELAXATION
            : Wire.JobVerb.JOB_VERB_FIND_CONFLICT;
    return ask(verb, jobId).getExplainingJobId();
  }

  /** What a job that explains its model has found, if anything. */
  public Fetched fetchExplanation(String jobId) {
    return fetch(jobId, true);
  }

  private Fetched fetch(String jobId, boolean explanation) {
    BatchIds.require(jobId);
    SolutionQuestion question = new SolutionQuestion(jobId, explanation);
    carryOut(settings.credentials(), true, Persistence.ANY_SERVER, question);
    return question.fetched();
  }

  /**
   * @param awaitsResult whether it belongs to a wait for results. The cluster may restart between
   *     two such requests as well as during one, so a node that is away is then waited for
   */
  private void carryOut(
      Credentials credentials,
      boolean awaitsResult,
      Persistence persistence,
      NodeFinder.Dialogue dialogue) {
    NodeFinder finder =
        new NodeFinder(settings, diallers.apply(credentials), clock, notices, new StopSignal());
    if (awaitsResult && answered) {
      finder.expectRestart();
    }
    finder.carryOut(persistence, dialogue);
    answered = true;
  }
}
