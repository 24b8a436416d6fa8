package coptcluster.engine;

import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Translates for one native library, and does no more: what it is given has been checked, and has
 * no semi-continuous or semi-integer column. Safe for many threads, each with its own run.
 */
public interface Solver {
  EngineVersion version();

  Optional<ParameterInfo> parameter(String name);

  /**
   * Takes a floating or web licence, unless the solver has one or needs none. Whatever else needs
   * the licence takes it too.
   *
   * @throws Refusal if there is none to be had
   */
  default void takeLicense() {}

  /** Gives a floating or web licence back. No run may be in progress. */
  default void returnLicense() {}

  /** False once the library has failed in a way that its input does not explain. */
  default boolean isSound() {
    return true;
  }

  /**
   * Whether its own {@link #otherWays} find its mistakes on MIPs sooner than another solver does.
   */
  default boolean isBestCheckedByItself() {
    return false;
  }

  /**
   * Whether its search calls {@link Monitor#ask} in a task's callback contexts. If not, it refuses
   * a steered task.
   */
  default boolean asksCallbacks() {
    return true;
  }

  /** Whether its INF_OR_UNB stays the status when the checks find out which of the two holds. */
  default boolean keepsInfeasibleOrUnbounded() {
    return false;
  }

  /** Whether it gives the sensitivity ranges of an LP's optimal basis that another has found. */
  default boolean rangesAnyBasis() {
    return false;
  }

  /**
   * Settings with which the solver takes another path through a problem, the most promising first.
   * They are laid over the user's when an answer is to be checked or has failed its check. For an
   * LP, the first should leave a ray if there is one.
   */
  default List<Parameters> otherWays(Problem problem) {
    return parameter("Presolve").isPresent()
        ? List.of(Parameters.NONE.with("Presolve", 0))
        : List.of();
  }

  /**
   * Runs a task whose model and start have been unpacked into {@code problem} and {@code hints}.
   * The outcome's arrays are a {@link Bundle} on the heap, and so are those of each incumbent.
   *
   * @throws Refusal that names the feature, if the library lacks one that the problem uses
   */
  Outcome run(Task task, Problem problem, Hints hints, Monitor monitor, StopSignal stop);

  /** What every solver answers when it is asked for the IIS of a feasible problem. */
  static Refusal feasibleHasNoIis() {
    return new Refusal(ErrorCode.INVALID, "the model is feasible, so it has no IIS");
  }

  /**
   * Runs a task whose model is in {@code file}, in a format that only this library reads. The
   * figures must have their direction, since nobody else knows it.
   */
  default Outcome runFile(Task task, Path file, Monitor monitor, StopSignal stop) {
    throw new Refusal(
        ErrorCode.UNSUPPORTED,
        version() + " cannot read ." + task.fileFormat() + " files; use a COPT engine");
  }

  /**
   * Writes a checked problem and its parameters in COPT's binary format. The problem is the user's
   * own, with nothing rewritten. Returns the warnings.
   */
  default List<String> writeBinary(Problem problem, Parameters parameters, Path file) {
    throw new Refusal(
        ErrorCode.UNSUPPORTED,
        version() + " cannot write .bin files; use a COPT engine, or .mps or .lp");
  }
}
