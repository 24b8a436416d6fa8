package coptcluster.server.web.api;

import coptcluster.batch.BatchAction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.ClusterJob;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.network.Caller;
import coptcluster.server.store.Content;
import coptcluster.server.store.Database;
import coptcluster.server.web.http.WebCall;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The routes that make a batch job, from an upload or from the model of another job. */
final class JobSubmissionRoutes {
  /** How a request for an engine, a group or a size that the cluster lacks is refused. */
  private static final Set<ErrorCode> UNMEETABLE =
      EnumSet.of(ErrorCode.ENGINE_UNAVAILABLE, ErrorCode.NOT_FOUND, ErrorCode.LIMIT_EXCEEDED);

  private final ClusterJobs jobs;
  private final ModelUpload uploads;

  JobSubmissionRoutes(ClusterJobs jobs, Spool spool) {
    this.jobs = jobs;
    this.uploads = new ModelUpload(jobs.here(), spool);
  }

  void register(Router router) {
    router.add("POST", "/api/v1/jobs", this::submit);
    router.add("POST", "/api/v1/jobs/*/copy", this::copy);
    router.add("POST", "/api/v1/jobs/*/iis", request -> explain(request, BatchAction.IIS));
    router.add("POST", "/api/v1/jobs/*/relax", request -> explain(request, BatchAction.RELAX));
  }

  private void submit(ApiRequest request) {
    request.allow(
        "name",
        "size",
        "set",
        "engine",
        "priority",
        "group",
        "threads",
        "memoryMB",
        "sweep",
        "key",
        "action");
    Wire.JobOrder order =
        UploadedFiles.order(request, action(request))
            .setParameters(Messages.toWire(parameters(request)))
            .build();
    Wire.Submit submit =
        Wire.Submit.newBuilder()
            .setName(UploadedFiles.jobName(order))
            .setKey(request.text("key"))
            .setSweep(request.text("sweep"))
            .setWishes(
                Wire.OpenSession.newBuilder()
                    .setEngine(request.text("engine"))
                    .setGroup(request.text("group"))
                    .setPriority(request.number("priority", 0, 0, 99))
                    .setThreads(request.number("threads", 0, 0, Integer.MAX_VALUE))
                    .setMemoryMegabytes(request.number("memoryMB", 0, 0, Integer.MAX_VALUE)))
            .setOrder(order)
            .build();
    Caller owner = request.caller().inRole(Wire.Role.ROLE_CLIENT);
    try (Payload model = uploads.receive(request.call())) {
      answer(
          request.call(),
          () -> Database.await(jobs.here().submit(owner, submit, Content.of(model))));
    }
  }

  private void copy(ApiRequest request) {
    request.allow("set", "engine", "sweep", "key", "action");
    BatchAction action = action(request);
    if (action.explains()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "a copy's action is solve or tune; POST to the job's /" + action.label() + " instead");
    }
    Wire.Submit wanted =
        Wire.Submit.newBuilder()
            .setKey(request.text("key"))
            .setSweep(request.text("sweep"))
            .setWishes(Wire.OpenSession.newBuilder().setEngine(request.text("engine")))
            .setOrder(
                Wire.JobOrder.newBuilder()
                    .setAction(action.toWire())
                    .setParameters(Messages.toWire(parameters(request))))
            .build();
    ClusterJob original = jobs.find(request.caller(), request.subject());
    answer(request.call(), () -> original.copy(wanted));
  }

  private void explain(ApiRequest request, BatchAction action) {
    request.allow();
    ClusterJob original = jobs.find(request.caller(), request.subject());
    answer(request.call(), () -> original.explain(action));
  }

  private static void answer(WebCall call, Supplier<Wire.Submitted> submission) {
    Wire.Submitted stored;
    try {
      stored = submission.get();
    } catch (Refusal refusal) {
      // Their usual statuses would say: try again, no such route, and the body is too large.
      if (UNMEETABLE.contains(refusal.code())) {
        call.setStatusOfRefusal(HttpResponseStatus.UNPROCESSABLE_ENTITY);
      }
      throw refusal;
    }
    call.setHeader("Location", "/api/v1/jobs/" + stored.getJobId());
    call.answerJson(stored.getRepeatedKey() ? 200 : 201, Map.of("job", stored.getJobId()));
  }

  private static BatchAction action(ApiRequest request) {
    String action = request.text("action");
    return action.isEmpty() ? BatchAction.SOLVE : BatchAction.parse(action);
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
}
