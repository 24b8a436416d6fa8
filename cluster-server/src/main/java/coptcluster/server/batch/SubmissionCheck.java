package coptcluster.server.batch;

import coptcluster.batch.BatchAction;
import coptcluster.batch.Submission;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.check.ParameterCheck;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.Requirements;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** Refuses at once what would otherwise fail only when its turn comes, hours later. */
final class SubmissionCheck {
  /** For all of a submission but its model. */
  private static final int MAX_BYTES = 16_384;

  private static final int MAX_JOB_NAME_CHARS = 1_024;

  private static final Set<Wire.JobAction> ACTIONS =
      EnumSet.of(
          Wire.JobAction.JOB_ACTION_SOLVE,
          Wire.JobAction.JOB_ACTION_SOLVE_LP,
          Wire.JobAction.JOB_ACTION_TUNE,
          Wire.JobAction.JOB_ACTION_FIND_CONFLICT,
          Wire.JobAction.JOB_ACTION_FIND_RELAXATION);

  private final BatchContext context;

  /** Kept, since an engine may have to ask a worker. */
  private final Map<String, ParameterInfo> known =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Why this node is no job's home; empty if it may be one. */
  private volatile String noHome = "";

  SubmissionCheck(BatchContext context) {
    this.context = context;
  }

  void refuseAll(String why) {
    noHome = why;
  }

  Optional<String> whyNoHome() {
    return Optional.of(noHome).filter(why -> !why.isEmpty());
  }

  private void requireHome() {
    if (!noHome.isEmpty()) {
      throw new Refusal(ErrorCode.FORBIDDEN, noHome);
    }
  }

  void requireRoomFor(long modelBytes) {
    requireHome();
    if (modelBytes < 0 || modelBytes > context.maxModelBytes()) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the model is over the server's "
              + (context.maxModelBytes() >> 20)
              + " MB; see [Main] MaxModelMB");
    } else if (modelBytes > Spool.MAX_IN_MEMORY_BYTES && !context.spool().hasRoomFor(modelBytes)) {
      throw new Refusal(
          ErrorCode.STORAGE, "the server's disk has no room for the model; tell its administrator");
    }
  }

  /** May block. */
  void require(Caller owner, Wire.Submit submit, Payload model) {
    requireHome();
    Wire.JobOrder order = submit.getOrder();
    if (submit.getSerializedSize() - submit.getData().size() > MAX_BYTES
        || submit.getName().length() > MAX_JOB_NAME_CHARS
        || Math.max(submit.getKey().length(), submit.getSweep().length())
            > Protocol.MAX_NAME_CHARS) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "a job's name has at most %d characters, its key and sweep %d, and all but its model %d bytes"
              .formatted(MAX_JOB_NAME_CHARS, Protocol.MAX_NAME_CHARS, MAX_BYTES));
    } else if (!ACTIONS.contains(order.getAction())) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a batch job can only solve, tune, or find a conflict or a relaxation");
    } else if (order.getCallbackContexts() != 0) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a batch job has no client to run its callback; solve the model in a session");
    } else if (model.size() == 0) {
      throw new Refusal(ErrorCode.FILE, "the model is empty");
    } else if (!order.getFileFormat().isEmpty()) {
      var unused = FileUse.SOLVE.fromWire(order.getFileFormat());
    }
    if (order.getFilesCount() > 0) {
      requireFiles(order, model);
    }
    if (BatchAction.of(order.getAction()).explains()) {
      Messages.fromWire(order, model, null).requireExplainable();
    }
    Requirements requirements =
        SessionRequests.fromWire("", owner.who(), JobRecords.request(submit)).requirements();
    // Only an engine that this node has can be asked. Any other says so when the job runs.
    context
        .desk()
        .inventory()
        .engineFor(requirements.orEngine(context.desk().defaultEngine()))
        .ifPresent(
            engine ->
                checkParameters(
                    Messages.fromWire(order.getParameters()),
                    engine,
                    !requirements.engine().isEmpty()));
  }

  private static void requireFiles(Wire.JobOrder order, Payload model) {
    Submission.requireFewEnough(order.getFilesCount());
    long left = model.size();
    for (Wire.ModelFile file : order.getFilesList()) {
      var unused = FileUse.SOLVE.fromWire(file.getFormat());
      left = file.getSize() > 0 && file.getSize() <= left ? left - file.getSize() : -1;
    }
    if (order.getAction() != Wire.JobAction.JOB_ACTION_TUNE || left != 0) {
      throw new Refusal(
          ErrorCode.INVALID,
          "only a tuning run can have several files; none may be empty, and their sizes must add up to that of its model");
    }
  }

  private void checkParameters(Parameters parameters, EngineVersion engine, boolean named) {
    try {
      ParameterCheck.checked(parameters, engine, name -> parameter(engine, named, name));
    } catch (Refusal refusal) {
      // An engine that does not start here may start on another node, or later.
      if (refusal.code() != ErrorCode.ENGINE_UNAVAILABLE) {
        throw refusal;
      }
    }
  }

  private Optional<ParameterInfo> parameter(EngineVersion engine, boolean named, String name) {
    return Optional.ofNullable(
        known.computeIfAbsent(
            engine + " " + named + " " + name,
            unused -> context.engines().engine(engine, named).parameter(name).orElse(null)));
  }
}
