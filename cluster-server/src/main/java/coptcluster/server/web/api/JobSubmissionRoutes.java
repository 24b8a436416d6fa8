package coptcluster.server.web.api;

import coptcluster.batch.BatchAction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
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
        "set",
        "engine",
        "priority",
        "group",
        "threads",
        "memoryMB",
        "sweep",
        "key",
        "action");
    BatchAction action =
        request.text("action").isEmpty()
            ? BatchAction.SOLVE
            : BatchAction.parse(request.text("action"));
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
                    .setAction(action.toWire())
                    .setFileFormat(format.toWire())
                    .setFileName(name)
                    .setParameters(Messages.toWire(parameters(request))))
            .build();
    Caller owner = request.caller().inRole(Wire.Role.ROLE_CLIENT);
    try (Payload model = uploads.receive(request.call())) {
      answer(
          request.call(),
          () -> Database.await(jobs.here().submit(owner, submit, Content.of(model))));
    }
  }

  private void copy(ApiRequest request) {
    request.allow("set", "engine", "sweep", "key");
    Wire.Submit wanted =
        Wire.Submit.newBuilder()
            .setKey(request.text("key"))
            .setSweep(request.text("sweep"))
            .setWishes(Wire.OpenSession.newBuilder().setEngine(request.text("engine")))
            .setOrder(
                Wire.JobOrder.newBuilder().setParameters(Messages.toWire(parameters(request))))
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
