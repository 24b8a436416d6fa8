package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.ClusterJob;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.batch.JobFacts;
import coptcluster.server.batch.JobSearch;
import coptcluster.server.logging.Audit;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The routes that list, show and change batch jobs. Who may see which job is for its home to say.
 */
public final class JobRoutes {
  private static final List<String> STATES = List.of("QUEUED", "RUNNING", "ENDED", "FAILED");
  private static final int MAX_WAIT_SECONDS = 60;

  private final ClusterJobs jobs;
  private final Spool spool;

  public JobRoutes(ClusterJobs jobs, Spool spool) {
    this.jobs = jobs;
    this.spool = spool;
  }

  /** Registers all routes of batch jobs. */
  public void register(Router router) {
    new JobSubmissionRoutes(jobs, spool).register(router);
    new JobContentRoutes(jobs).register(router);
    router.add("GET", "/api/v1/jobs", this::list);
    router.add("GET", "/api/v1/jobs/*", this::status);
    router.add(
        "POST",
        "/api/v1/jobs/*/cancel",
        request -> change(request, Wire.JobVerb.JOB_VERB_CANCEL, "canceljob"));
    router.add(
        "POST",
        "/api/v1/jobs/*/rerun",
        request -> change(request, Wire.JobVerb.JOB_VERB_RERUN, "rerun"));
    router.add(
        "DELETE",
        "/api/v1/jobs/*",
        request -> change(request, Wire.JobVerb.JOB_VERB_DELETE, "deletejob"));
  }

  private void list(ApiRequest request) {
    request.allow("state", "search", "user", "sweep", "after", "limit");
    JobSearch search =
        new JobSearch(
            request.text("user"),
            request.text("sweep"),
            request.text("search"),
            states(request),
            request.text("after"),
            request.limit());
    ClusterJobs.Listed page = jobs.list(request.caller(), search);
    request
        .call()
        .answerJson(
            200,
            new TreeMap<>(
                Map.of(
                    "jobs",
                    page.jobs().stream().map(JobFacts::inList).toList(),
                    "more",
                    page.more(),
                    "missing",
                    page.missing())));
  }

  private static Set<Wire.BatchState> states(ApiRequest request) {
    Set<Wire.BatchState> states = EnumSet.noneOf(Wire.BatchState.class);
    for (String state : request.all("state")) {
      if (!STATES.contains(state.toUpperCase(Locale.ROOT))) {
        throw new Refusal(
            ErrorCode.INVALID,
            "state= takes one of " + String.join(", ", STATES) + ", not '" + state + "'");
      }
      states.add(
          switch (state.toUpperCase(Locale.ROOT)) {
            case "QUEUED" -> Wire.BatchState.BATCH_STATE_QUEUED;
            case "RUNNING" -> Wire.BatchState.BATCH_STATE_RUNNING;
            case "ENDED" -> Wire.BatchState.BATCH_STATE_ENDED;
            default -> Wire.BatchState.BATCH_STATE_FAILED;
          });
    }
    return states;
  }

  private void status(ApiRequest request) {
    request.allow("wait");
    Duration wait = Duration.ofSeconds(request.number("wait", 0, 0, MAX_WAIT_SECONDS));
    ClusterJob job = jobs.find(request.caller(), request.subject());
    request.call().answerJson(200, JobFacts.alone(job.awaitEnd(wait)));
  }

  /** The job's home audits what owners do. */
  private void change(ApiRequest request, Wire.JobVerb verb, String audited) {
    request.allow();
    ClusterJob job = jobs.find(request.caller(), request.subject());
    if (request.isAdministrator()) {
      Audit.change(request.caller().audited(), audited + " " + Audit.quoted(request.subject()));
    }
    request.call().answerJson(200, JobFacts.alone(job.carryOut(verb)));
  }
}
