package coptcluster.model.run;

import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.callback.CallbackContext;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.packed.Payload;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a run needs. The caller keeps the payloads open until the run has ended.
 *
 * @param model a packed problem with its hints or, with a {@code fileFormat}, a file as it is
 * @param fileFormat empty for a packed problem, else as {@link FileFormat#toWire} spells it
 * @param start the arrays of an earlier solution to start from; since then the problem may have
 *     been edited, and have gained columns and rows at its end
 * @param attributes names to read after the run, beyond those that are always returned
 * @param fileName what messages call the file; only text, and never a path
 * @param checkSolution whether the server is to check the solution of a packed problem
 * @param failedOver whether an earlier attempt was lost, perhaps because the model crashed it
 * @param callbackContexts where the search calls {@link Monitor#ask}; empty for a plain run
 * @param readingMegabytes the cap for a worker that reads the file for a solve in the daemon; the
 *     server sets it, and it does not travel
 */
public record Task(
    Action action,
    Payload model,
    String fileFormat,
    Parameters parameters,
    @Nullable Payload start,
    List<String> attributes,
    String fileName,
    boolean checkSolution,
    boolean failedOver,
    Set<CallbackContext> callbackContexts,
    OptionalDouble readingMegabytes) {
  public Task(
      Action action,
      Payload model,
      String fileFormat,
      Parameters parameters,
      @Nullable Payload start,
      List<String> attributes) {
    this(
        action,
        model,
        fileFormat,
        parameters,
        start,
        attributes,
        "",
        false,
        false,
        Set.of(),
        OptionalDouble.empty());
  }

  public static Task of(Action action, Payload model, Parameters parameters) {
    return new Task(action, model, "", parameters, null, List.of());
  }

  public Task withParameters(Parameters changed) {
    return new Task(
        action,
        model,
        fileFormat,
        changed,
        start,
        attributes,
        fileName,
        checkSolution,
        failedOver,
        callbackContexts,
        readingMegabytes);
  }

  public Task withStart(@Nullable Payload changed) {
    return new Task(
        action,
        model,
        fileFormat,
        parameters,
        changed,
        attributes,
        fileName,
        checkSolution,
        failedOver,
        callbackContexts,
        readingMegabytes);
  }

  public Task withFile(String format, String name) {
    return new Task(
        action,
        model,
        format,
        parameters,
        start,
        attributes,
        name,
        checkSolution,
        failedOver,
        callbackContexts,
        readingMegabytes);
  }

  public Task withSolutionCheck() {
    return new Task(
        action,
        model,
        fileFormat,
        parameters,
        start,
        attributes,
        fileName,
        true,
        failedOver,
        callbackContexts,
        readingMegabytes);
  }

  public Task withFailedOver(boolean changed) {
    return new Task(
        action,
        model,
        fileFormat,
        parameters,
        start,
        attributes,
        fileName,
        checkSolution,
        changed,
        callbackContexts,
        readingMegabytes);
  }

  public Task withCallback(Set<CallbackContext> contexts) {
    return new Task(
        action,
        model,
        fileFormat,
        parameters,
        start,
        attributes,
        fileName,
        checkSolution,
        failedOver,
        Set.copyOf(contexts),
        readingMegabytes);
  }

  /** Whether a callback steers the search. */
  public boolean isSteered() {
    return !callbackContexts.isEmpty();
  }

  public Task withReadingLimit(double megabytes) {
    return new Task(
        action,
        model,
        fileFormat,
        parameters,
        start,
        attributes,
        fileName,
        checkSolution,
        failedOver,
        callbackContexts,
        OptionalDouble.of(megabytes));
  }

  /** The same job, on the problem that its file has been read into. */
  public Task onProblem(Payload packed) {
    return new Task(action, packed, "", parameters, start, attributes)
        .withCallback(callbackContexts);
  }

  /** Whether the model is a file that we read ourselves, rather than leave to the solver. */
  public boolean hasTextModel() {
    return FileFormat.fromWire(fileFormat)
        .filter(format -> format.kind().isTextModel())
        .isPresent();
  }

  /** Refuses a file that only COPT reads, since we would know neither its rows nor its bounds. */
  public void requireExplainable() {
    if (!fileFormat.isEmpty() && !hasTextModel()) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "a ." + fileFormat + " file cannot be explained; send the model as .mps or .lp");
    }
  }

  /** The same model and parameters, for another purpose. */
  public Task withAction(Action changed) {
    return new Task(
        changed,
        model,
        fileFormat,
        parameters,
        start,
        attributes,
        fileName,
        checkSolution,
        failedOver,
        callbackContexts,
        readingMegabytes);
  }

  /** Whether the task stays out of the daemon even where solves run there. */
  public boolean needsWorker() {
    return failedOver || action.isConversion() || !(fileFormat.isEmpty() || hasTextModel());
  }
}
