package coptcluster.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Solver parameters under COPT's names, which ignore case. Immutable. */
public final class Parameters {
  public static final String TIME_LIMIT = "TimeLimit";
  public static final String SOLUTION_TIME_LIMIT = "SolTimeLimit";
  public static final String THREADS = "Threads";
  public static final String MEM_LIMIT = "MemLimit";

  /** The seconds that checking a verdict may take. The server obeys it, for every engine. */
  public static final ParameterInfo CONFIRM_TIME =
      new ParameterInfo("ConfirmTime", false, -1, -1, 1e20);

  /** The seconds for all of several objectives. The server obeys it, for every engine. */
  public static final ParameterInfo OBJECTIVES_TIME_LIMIT =
      new ParameterInfo("MultiObjTimeLimit", false, 1e20, 0, 1e20);

  /** With 1, each of several objectives is solved with its own parameters. */
  public static final ParameterInfo OBJECTIVES_PARAMETER_MODE =
      new ParameterInfo("MultiObjParamMode", true, 0, 0, 1);

  /** How many variants of a solve may race. */
  public static final ParameterInfo RACE = new ParameterInfo("Race", true, 1, 1, 64);

  /** The engines of a race: the sum of 1 for COPT, 2 for HiGHS and 4 for SCIP, or 0 for its own. */
  public static final ParameterInfo RACE_ENGINES = new ParameterInfo("RaceEngines", true, 0, 0, 7);

  /** The seconds that tuning may take in all, or 0 to let the tuner choose. */
  public static final ParameterInfo TUNE_TIME_LIMIT =
      new ParameterInfo("TuneTimeLimit", false, 0, 0, 1e20);

  /** The most trials that tuning runs at once, or 0 for as many as there are free tokens. */
  public static final ParameterInfo TUNE_TOKENS = new ParameterInfo("TuneTokens", true, 0, 0, 4096);

  /**
   * Asks a search only for solutions better than this objective value, so that it ends {@code
   * INFEASIBLE} if there is none. A solver may still return worse ones. Only the server sets it.
   */
  public static final String CUTOFF = "Cutoff";

  public static final Parameters NONE = of(Map.of());

  /** These direct a race or a tuning run. Those that COPT has too have COPT's ranges. */
  private static final List<ParameterInfo> FOR_MANY_SOLVES =
      List.of(
          RACE,
          RACE_ENGINES,
          TUNE_TIME_LIMIT,
          TUNE_TOKENS,
          new ParameterInfo("TuneMode", true, -1, -1, 3),
          new ParameterInfo("TunePermutes", true, 0, 0, Integer.MAX_VALUE),
          new ParameterInfo("TuneTargetTime", false, 0.01, 0, Double.MAX_VALUE),
          new ParameterInfo("TuneTargetRelGap", false, 1e-4, 0, Double.MAX_VALUE),
          new ParameterInfo("TuneOutputLevel", true, 2, 0, 3));

  private static final List<ParameterInfo> OBEYED_BY_SERVER =
      Stream.concat(
              Stream.of(CONFIRM_TIME, OBJECTIVES_TIME_LIMIT, OBJECTIVES_PARAMETER_MODE),
              FOR_MANY_SOLVES.stream())
          .toList();

  /** What is left of a tuning run that has used up its time, since 0 would mean no set limit. */
  private static final double LEAST_TUNING_SECONDS = 0.01;

  private final SortedMap<String, Double> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Parameters(Map<String, Double> values) {
    this.values.putAll(values);
  }

  public static Parameters of(Map<String, Double> values) {
    return new Parameters(values);
  }

  /** The parameter with this name, if it is one that the server obeys in every engine's place. */
  public static Optional<ParameterInfo> obeyedByServer(String name) {
    for (ParameterInfo info : OBEYED_BY_SERVER) {
      if (info.name().equalsIgnoreCase(name)) {
        return Optional.of(info);
      }
    }
    return Optional.empty();
  }

  public OptionalDouble get(String name) {
    Double value = values.get(name);
    return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
  }

  public Parameters with(String name, double value) {
    Parameters changed = new Parameters(values);
    changed.values.put(name, value);
    return changed;
  }

  public Parameters without(String name) {
    if (!values.containsKey(name)) {
      return this;
    }
    Parameters changed = new Parameters(values);
    changed.values.remove(name);
    return changed;
  }

  /** The same without those that direct a race or a tuning run, which one solve has no use for. */
  public Parameters forOneSolve() {
    Parameters left = this;
    for (ParameterInfo info : FOR_MANY_SOLVES) {
      left = left.without(info.name());
    }
    return left;
  }

  /** The same, with what is left of any time limit. */
  public Parameters afterSpending(double seconds) {
    return lessened(TIME_LIMIT, seconds).lessened(OBJECTIVES_TIME_LIMIT.name(), seconds);
  }

  /** Likewise for tuning, where TimeLimit is that of each trial and so stays as it is. */
  public Parameters afterTuningFor(double seconds) {
    double limit = get(TUNE_TIME_LIMIT.name()).orElse(0);
    return limit == 0
        ? this
        : with(TUNE_TIME_LIMIT.name(), Math.max(LEAST_TUNING_SECONDS, limit - seconds));
  }

  private Parameters lessened(String name, double seconds) {
    Double limit = values.get(name);
    return limit == null ? this : with(name, Math.max(0, limit - seconds));
  }

  public SortedMap<String, Double> asMap() {
    return Collections.unmodifiableSortedMap(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Parameters parameters && values.equals(parameters.values);
  }

  @Override
  public int hashCode() {
    return List.copyOf(values.values()).hashCode();
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
