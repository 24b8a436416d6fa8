package coptcluster.server.web.api;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.batch.JobSearch;
import coptcluster.server.logging.Audit;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import coptcluster.server.web.http.WebCall;
import coptcluster.settings.Failures;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The routes of batch jobs. Who may see which job is for {@link BatchJobs} to say. */
public final class JobRoutes {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final List<String> STATES = List.of("QUEUED", "RUNNING", "ENDED", "FAILED");
  private static final int MAX_WAIT_SECONDS = 60;

  /** How a request for an engine, a group or a size that the cluster lacks is refused. */
  private static final Set<ErrorCode> UNMEETABLE =
      EnumSet.of(ErrorCode.ENGINE_UNAVAILABLE, ErrorCode.NOT_FOUND, ErrorCode.LIMIT_EXCEEDED);

  private final BatchJobs jobs;
  private final ModelUpload uploads;
  private final Spool spool;

  public JobRoutes(ClusterJobs jobs, Spool spool) {
    this.jobs = jobs.here();
    this.uploads = new ModelUpload(jobs.here(), spool);
    this.spool = spool;
  }

  public void register(Router router) {
    router.add("POST", "/api/v1/jobs", this::submit);
    router.add("GET", "/api/v1/jobs", this::list);
    router.add("GET", "/api/v1/jobs/*", this::status);
    router.add("GET", "/api/v1/jobs/*/log", this::log);
    router.add("GET", "/api/v1/jobs/*/solution", this::solution);
    router.add("POST", "/api/v1/jobs/*/cancel", this::cancel);
    router.add("POST", "/api/v1/jobs/*/rerun", this::rerun);
    router.add("DELETE", "/api/v1/jobs/*", this::delete);
  }

  private void submit(ApiRequest request) {
    request.allow(
        "name", "set", "engine", "priority", "group", "threads", "memoryMB", "sweep", "key");
    String name = request.text("name");
    if (name.isBlank()) {
      throw new Refusal(ErrorCode.INVALID, "give the file's name, as in ?name=model.lp");
    }
    FileFormat format = FileUse.SOLVE.require(FileFormat.of(name), name, ErrorCode.INVALID);
    Wire.Submit submit =
        Wire.Submit.newBuilder()
            .setName(name)
            .setKey(request.text("key"))
            .setSweep(request.text("sweep"))
            .setWishes(
                Wire.OpenSession.newBuilder()
                    .setEngine(request.text("engine"))
                    .setGroup(request.text("group"))
                    .setPriority(request.number("priority", 0, 0, 99))
                    .setThreads(request.number("threads", 0, 0, Integer.MAX_VALUE))
                    .setMemoryMegabytes(request.number("memoryMB", 0, 0, Integer.MAX_VALUE)))
            .setOrder(
                Wire.JobOrder.newBuilder()
                    .setAction(Wire.JobAction.JOB_ACTION_SOLVE)
                    .setFileFormat(format.toWire())
                    .setFileName(name)
                    .setParameters(Messages.toWire(parameters(request))))
            .build();
    Caller owner = request.caller().inRole(Wire.Role.ROLE_CLIENT);
    try (Payload model = uploads.receive(request.call())) {
      Wire.Submitted stored = store(request.call(), owner, submit, model);
      request.call().setHeader("Location", "/api/v1/jobs/" + stored.getJobId());
      request
          .call()
          .answerJson(stored.getRepeatedKey() ? 200 : 201, Map.of("job", stored.getJobId()));
    }
  }

  private Wire.Submitted store(WebCall call, Caller owner, Wire.Submit submit, Payload model) {
    try {
      return Database.await(jobs.submit(owner, submit, Content.of(model)));
    } catch (Refusal refusal) {
      // Their usual statuses would say: try again, no such route, and the body is too large.
      if (UNMEETABLE.contains(refusal.code())) {
        call.setStatusOfRefusal(HttpResponseStatus.UNPROCESSABLE_ENTITY);
      }
      throw refusal;
    }
  }

  private static Parameters parameters(ApiRequest request) {
    Parameters parameters = Parameters.NONE;
    for (String assignment : request.all("set")) {
      String[] sides = assignment.split("=", 2);
      try {
        // Double.parseDouble would also take "NaN" and "1d".
        parameters =
            parameters.with(
                sides[0].strip(),
                new BigDecimal(sides.length < 2 ? "" : sides[1].strip()).doubleValue());
      } catch (NumberFormatException e) {
        throw new Refusal(
            ErrorCode.INVALID,
            "'" + assignment + "' is not a name and a number, as in TimeLimit=60",
            e);
      }
    }
    return parameters;
  }

  private void list(ApiRequest request) {
    request.allow("state", "search", "user", "sweep", "after", "limit");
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
    if (!request.text("after").isEmpty()) {
      // After a job that has been deleted, an empty page would pass for the end of the list.
      find(jobs, request, request.text("after"));
    }
    JobSearch search =
        new JobSearch(
            request.text("user"),
            request.text("sweep"),
            request.text("search"),
            states,
            request.text("after"),
            request.limit() + 1);
    request.answerPage("jobs", jobs.list(request.caller(), search), JobRoutes::facts);
  }

  private void status(ApiRequest request) {
    request.allow("wait");
    int seconds = request.number("wait", 0, 0, MAX_WAIT_SECONDS);
    Wire.BatchJob before = find(jobs, request, request.subject());
    if (seconds > 0) {
      Database.await(
          jobs.end(request.caller(), request.subject())
              .completeOnTimeout(before, seconds, TimeUnit.SECONDS));
    }
    request
        .call()
        .answerJson(
            200, facts(seconds > 0 ? jobs.status(request.caller(), request.subject()) : before));
  }

  /** The store would say of another node's job that it does not exist. */
  static Wire.BatchJob find(BatchJobs jobs, ApiRequest request, String id) {
    BatchIds.require(id);
    try {
      return jobs.status(request.caller(), id);
    } catch (Refusal refusal) {
      if (refusal.code() != ErrorCode.NOT_FOUND || jobs.isNamedIn(id)) {
        throw refusal;
      }
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "job %s was not submitted at this node; ask the node that accepted it, or use 'copt_cmd status %s'"
              .formatted(id, id),
          refusal);
    }
  }

  /** The result object, as {@code copt_cmd status --json} prints it. */
  static Object facts(Wire.BatchJob job) {
    return BatchReport.fields(job);
  }

  private void log(ApiRequest request) {
    request.allow("offset");
    find(jobs, request, request.subject());
    long offset = request.number("offset", 0, 0, Integer.MAX_VALUE);
    ByteString part = jobs.log(request.caller(), request.subject(), offset);
    request.call().begin(200, TEXT);
    while (!part.isEmpty()) {
      request.call().send(part.toByteArray());
      offset += part.size();
      part = jobs.log(request.caller(), request.subject(), offset);
    }
    request.call().finish();
  }

  private void solution(ApiRequest request) {
    request.allow();
    find(jobs, request, request.subject());
    WebCall call = request.call();
    Path file = spool.newPath();
    try {
      // One at a time, since each may take a share of the heap.
      synchronized (this) {
        jobs.writeSolution(request.caller(), request.subject(), file);
      }
      try (InputStream bytes = Files.newInputStream(file)) {
        call.setHeader(
            "Content-Disposition", "attachment; filename=\"" + request.subject() + ".sol\"");
        call.begin(200, TEXT);
        byte[] part;
        do {
          part = bytes.readNBytes(WebCall.CHUNK_BYTES);
          call.send(part);
        } while (part.length > 0);
        call.finish();
      }
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE, "the server cannot read the solution: " + Failures.describe(e), e);
    } finally {
      spool.discard(file);
    }
  }

  private void cancel(ApiRequest request) {
    Database.await(jobs.cancel(request.caller(), changed(request, "canceljob").getJobId()));
    request.call().answerJson(200, facts(jobs.status(request.caller(), request.subject())));
  }

  private void rerun(ApiRequest request) {
    Database.await(jobs.rerun(request.caller(), changed(request, "rerun").getJobId()));
    request.call().answerJson(200, facts(jobs.status(request.caller(), request.subject())));
  }

  private void delete(ApiRequest request) {
    Wire.BatchJob job = changed(request, "deletejob");
    Database.await(jobs.delete(request.caller(), BatchJobs.requireOver(job)));
    request.call().answerJson(200, facts(job));
  }

  /** The job that is to be changed. {@link BatchJobs} audits only what owners do. */
  private Wire.BatchJob changed(ApiRequest request, String change) {
    request.allow();
    Wire.BatchJob job = find(jobs, request, request.subject());
    if (request.isAdministrator()) {
      Audit.change(request.caller().audited(), change + " " + Audit.quoted(request.subject()));
    }
    return job;
  }
}
