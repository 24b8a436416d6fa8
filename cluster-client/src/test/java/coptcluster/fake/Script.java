package coptcluster.fake;

import com.google.protobuf.ByteString;
import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Direction;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.callback.CallbackContext;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.packed.Section;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.testing.SampleProblems;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a {@link FakeNode} reports of one job. The objective is maximised, and no bound is known.
 */
public final class Script {
  /** Enough for each solution to take several frames. */
  public static final int COLUMNS = 400;

  record Step(Wire.JobEvent event, ByteString arrays) {}

  /** It is asked when so many events have been sent. */
  record Question(int afterEvents, Wire.CallbackQuestion header, ByteString arrays) {}

  private final List<Step> steps = new ArrayList<>();
  private final List<Question> questions = new ArrayList<>();

  /** A model of several frames. */
  public static Task task() {
    Bundle model = ProblemPacking.pack(SampleProblems.wideLp(8_000), Hints.NONE);
    return Task.of(Action.SOLVE, model, Parameters.NONE.with("TimeLimit", 1_000));
  }

  /** Each of its values is its objective. */
  public static Bundle solution(double objective) {
    double[] values = new double[COLUMNS];
    Arrays.fill(values, objective);
    return new Bundle.Builder().put(Section.VALUES, DoubleBuffer.wrap(values)).build();
  }

  static ByteString bytes(Payload payload) {
    return Messages.chunk(payload, 0);
  }

  private static Progress figures(double objective) {
    return new Progress(30, objective, Double.NaN, Direction.MAXIMIZE);
  }

  public Script log(String line) {
    return add(
        Wire.JobEvent.newBuilder().setLog(Wire.LogLines.newBuilder().addLines(line)), Double.NaN);
  }

  public Script incumbent(double objective) {
    return add(
        Wire.JobEvent.newBuilder()
            .setIncumbent(Messages.toWire(figures(objective)))
            .setEngine("scip:1"),
        objective);
  }

  /** An incumbent whose data is no bundle, and is announced as so many bytes. */
  public Script garbled(String data, int announced) {
    Wire.JobEvent.Builder event =
        Wire.JobEvent.newBuilder().setIncumbent(Messages.toWire(figures(1)));
    steps.add(
        new Step(
            event.setSequence(steps.size() + 1).setDataSize(announced).build(),
            ByteString.copyFromUtf8(data)));
    return this;
  }

  /** Asks about a candidate, and waits for the answer. */
  public Script candidate(double objective) {
    return question(CallbackContext.MIPSOL, objective);
  }

  public Script question(CallbackContext context, double objective) {
    ByteString arrays = bytes(solution(objective));
    Wire.CallbackQuestion.Builder header =
        Wire.CallbackQuestion.newBuilder()
            .setNumber(questions.size() + 1)
            .setContext(context.bit())
            .setFigures(Messages.toWire(figures(Double.NaN)))
            .setObjective(objective)
            .setDataSize(arrays.size());
    questions.add(new Question(steps.size(), header.build(), arrays));
    return this;
  }

  public Script result(SolveStatus status, double objective) {
    return add(Wire.JobEvent.newBuilder().setResult(summary(status, objective)), objective);
  }

  public Script stopped(StopReason reason, double objective) {
    Wire.JobSummary.Builder summary =
        StopReasons.set(summary(SolveStatus.INTERRUPTED, objective), reason);
    return add(Wire.JobEvent.newBuilder().setResult(summary), objective);
  }

  private static Wire.JobSummary.Builder summary(SolveStatus status, double objective) {
    return Messages.toWire(
        Summary.of(status, figures(objective)).withChecked(Checked.SOLUTION).withEngine("scip:2"));
  }

  public Script failure(ErrorCode code) {
    return failure(new Refusal(code, "it broke"));
  }

  public Script failure(Refusal refusal) {
    return add(Wire.JobEvent.newBuilder().setFailure(Messages.toWire(refusal)), Double.NaN);
  }

  private Script add(Wire.JobEvent.Builder event, double objective) {
    ByteString arrays = Double.isNaN(objective) ? ByteString.EMPTY : bytes(solution(objective));
    steps.add(
        new Step(event.setSequence(steps.size() + 1).setDataSize(arrays.size()).build(), arrays));
    return this;
  }

  List<Question> questions() {
    return questions;
  }

  /** This script for a job that is stopped while it waits for the answer to a question. */
  Script stoppedAt(Question question) {
    Script stopped = new Script();
    stopped.steps.addAll(steps.subList(0, question.afterEvents));
    return stopped.stopped(StopReason.CLIENT, Double.NaN);
  }

  List<Step> steps() {
    return steps;
  }
}
