package coptcluster.protocol;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.callback.CallbackContext;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Translates between the model's types and the protocol's. */
public final class Messages {
  public static final Wire.Frame HEARTBEAT =
      Wire.Frame.newBuilder().setHeartbeat(Wire.Heartbeat.getDefaultInstance()).build();

  /** How every release begins its refusal of an action that came after it. */
  public static final String UNKNOWN_ACTION = "this server does not know action ";

  private Messages() {}

  public static Wire.Frame.Builder frame(long requestId) {
    return Wire.Frame.newBuilder().setRequestId(requestId);
  }

  public static Wire.Frame done(long requestId) {
    return frame(requestId).setDone(Wire.Done.getDefaultInstance()).build();
  }

  public static Wire.Frame failure(long requestId, Refusal refusal) {
    return frame(requestId).setFailure(toWire(refusal)).build();
  }

  public static Wire.Failure toWire(Refusal refusal) {
    return Wire.Failure.newBuilder()
        .setCode(refusal.code().number())
        .setMessage(refusal.getMessage())
        .build();
  }

  public static Wire.Figures toWire(Progress progress) {
    return Wire.Figures.newBuilder()
        .setSeconds(progress.seconds())
        .setObjective(progress.objective())
        .setBound(progress.bound())
        .setDirection(progress.direction().sign())
        .build();
  }

  public static Wire.ParameterSet toWire(Parameters parameters) {
    return Wire.ParameterSet.newBuilder().addAllValues(namedValues(parameters.asMap())).build();
  }

  public static Wire.JobSummary.Builder toWire(Summary summary) {
    Wire.JobSummary.Builder message =
        Wire.JobSummary.newBuilder()
            .setStatus(summary.status().code())
            .setFigures(toWire(summary.figures()))
            .addAllAttributes(namedValues(summary.attributes()))
            .addAllWarnings(summary.warnings())
            .setChecked(summary.checked().label().orElse(""))
            .setEngine(summary.engine());
    for (Parameters tuned : summary.tuned()) {
      message.addTuned(toWire(tuned));
    }
    return message;
  }

  public static Wire.JobOrder toWire(Task task) {
    return Wire.JobOrder.newBuilder()
        .setAction(
            switch (task.action()) {
              case SOLVE -> Wire.JobAction.JOB_ACTION_SOLVE;
              case SOLVE_LP -> Wire.JobAction.JOB_ACTION_SOLVE_LP;
              case COMPUTE_IIS -> Wire.JobAction.JOB_ACTION_COMPUTE_IIS;
              case FEAS_RELAX -> Wire.JobAction.JOB_ACTION_FEAS_RELAX;
              case TUNE -> Wire.JobAction.JOB_ACTION_TUNE;
              case READ -> Wire.JobAction.JOB_ACTION_READ;
              case WRITE -> Wire.JobAction.JOB_ACTION_WRITE;
              case FIND_CONFLICT -> Wire.JobAction.JOB_ACTION_FIND_CONFLICT;
              case FIND_RELAXATION -> Wire.JobAction.JOB_ACTION_FIND_RELAXATION;
            })
        .setFileFormat(task.fileFormat())
        .setFileName(task.fileName())
        .setCheckSolution(task.checkSolution())
        .setFailedOver(task.failedOver())
        .setCallbackContexts(CallbackContext.mask(task.callbackContexts()))
        .setParameters(toWire(task.parameters()))
        .addAllAttributes(task.attributes())
        .build();
  }

  public static Wire.ParameterDescription toWire(ParameterInfo info) {
    return Wire.ParameterDescription.newBuilder()
        .setName(info.name())
        .setInteger(info.integer())
        .setDefaultValue(info.defaultValue())
        .setMinimum(info.minimum())
        .setMaximum(info.maximum())
        .build();
  }

  public static Refusal fromWire(Wire.Failure failure) {
    return new Refusal(ErrorCode.of(failure.getCode()), failure.getMessage());
  }

  public static Progress fromWire(Wire.Figures figures) {
    return new Progress(
        figures.getSeconds(),
        figures.getObjective(),
        figures.getBound(),
        Direction.of(figures.getDirection()));
  }

  public static Parameters fromWire(Wire.ParameterSet parameters) {
    return Parameters.of(byName(parameters.getValuesList()));
  }

  public static Summary fromWire(Wire.JobSummary summary) {
    List<Parameters> tuned = new ArrayList<>();
    for (Wire.ParameterSet parameters : summary.getTunedList()) {
      tuned.add(fromWire(parameters));
    }
    return new Summary(
        SolveStatus.of(summary.getStatus()),
        fromWire(summary.getFigures()),
        byName(summary.getAttributesList()),
        tuned,
        summary.getWarningsList(),
        Checked.of(summary.getChecked()),
        summary.getEngine());
  }

  public static Task fromWire(Wire.JobOrder order, Payload model, @Nullable Payload start) {
    Action action =
        switch (order.getAction()) {
          case JOB_ACTION_SOLVE -> Action.SOLVE;
          case JOB_ACTION_SOLVE_LP -> Action.SOLVE_LP;
          case JOB_ACTION_COMPUTE_IIS -> Action.COMPUTE_IIS;
          case JOB_ACTION_FEAS_RELAX -> Action.FEAS_RELAX;
          case JOB_ACTION_TUNE -> Action.TUNE;
          case JOB_ACTION_READ -> Action.READ;
          case JOB_ACTION_WRITE -> Action.WRITE;
          case JOB_ACTION_FIND_CONFLICT -> Action.FIND_CONFLICT;
          case JOB_ACTION_FIND_RELAXATION -> Action.FIND_RELAXATION;
          case UNRECOGNIZED ->
              throw new Refusal(
                  ErrorCode.UNSUPPORTED, UNKNOWN_ACTION + order.getActionValue() + "; upgrade it");
        };
    return new Task(
        action,
        model,
        order.getFileFormat(),
        fromWire(order.getParameters()),
        start,
        order.getAttributesList(),
        order.getFileName(),
        order.getCheckSolution(),
        order.getFailedOver(),
        CallbackContext.ofMask(order.getCallbackContexts()),
        OptionalDouble.empty());
  }

  public static Optional<ParameterInfo> fromWire(Wire.ParameterDescription info) {
    return info.getName().isEmpty()
        ? Optional.empty()
        : Optional.of(
            new ParameterInfo(
                info.getName(),
                info.getInteger(),
                info.getDefaultValue(),
                info.getMinimum(),
                info.getMaximum()));
  }

  /** A range of a payload as a message's bytes. */
  public static ByteString bytes(Payload payload, long offset, int length) throws IOException {
    return UnsafeByteOperations.unsafeWrap(payload.copy(offset, length).array());
  }

  /** One frame's worth of a payload. Failing to read it is a refusal, and so no lost link. */
  public static ByteString chunk(Payload payload, long offset) {
    try {
      return bytes(payload, offset, (int) Math.min(Protocol.CHUNK_BYTES, payload.size() - offset));
    } catch (IOException e) {
      throw new Refusal(ErrorCode.FILE, "cannot read the model or solution: " + e.getMessage(), e);
    }
  }

  private static List<Wire.NamedValue> namedValues(Map<String, Double> values) {
    List<Wire.NamedValue> list = new ArrayList<>();
    for (Map.Entry<String, Double> value : values.entrySet()) {
      list.add(
          Wire.NamedValue.newBuilder().setName(value.getKey()).setValue(value.getValue()).build());
    }
    return list;
  }

  private static Map<String, Double> byName(List<Wire.NamedValue> list) {
    Map<String, Double> values = new LinkedHashMap<>();
    for (Wire.NamedValue value : list) {
      values.put(value.getName(), value.getValue());
    }
    return values;
  }
}
