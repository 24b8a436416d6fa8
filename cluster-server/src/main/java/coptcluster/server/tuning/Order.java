package coptcluster.server.tuning;

import coptcluster.batch.TunedParameters;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.server.compound.Subject;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the user has asked of a tuning run.
 *
 * <p>A round is one file with one seed. Rounds are numbered from 0, and take the files in turn.
 */
record Order(List<Subject> subjects) {
  private static final String SEED = "RandSeed";

  /** Far from the seeds that people choose, so that their own tests are on unseen ones. */
  private static final int FIRST_SEED = 10_000;

  /** The search and each winner's confirmation have so many seeds to themselves. */
  private static final int SEEDS_APART = 10_000;

  private static final int USUAL_ROUNDS = 12;
  private static final int MAX_SEEDS = 100;

  int files() {
    return subjects.size();
  }

  int file(int round) {
    return round % files();
  }

  Subject subject(Trial trial) {
    return subjects.get(file(trial.getRound()));
  }

  /** The most rounds that one setting gets in the search. */
  int mostRounds() {
    int seeds = (int) Math.min(MAX_SEEDS, value("TunePermutes", 0));
    return files() * (seeds > 0 ? seeds : Math.max(2, (USUAL_ROUNDS + files() - 1) / files()));
  }

  /** 0 if the tuner is to choose. */
  double seconds() {
    return value(Parameters.TUNE_TIME_LIMIT.name(), 0);
  }

  int tokens() {
    int tokens = (int) value(Parameters.TUNE_TOKENS.name(), 0);
    return tokens > 0 ? tokens : Integer.MAX_VALUE;
  }

  double timeLimit() {
    return value(Parameters.TIME_LIMIT, Double.POSITIVE_INFINITY);
  }

  /** Empty if the tuner is to choose. TuneMode numbers the measures as we do. */
  Optional<TuningMeasure> measure() {
    return Optional.ofNullable(TuningMeasure.forNumber((int) value("TuneMode", -1)));
  }

  /** A score so good that there is no need to search on; NaN if the measure has none. */
  double target(TuningMeasure measure) {
    return switch (measure) {
      case TUNING_MEASURE_TIME -> value("TuneTargetTime", 0.01);
      case TUNING_MEASURE_GAP -> parameters().get("TuneTargetRelGap").orElse(Double.NaN);
      default -> Double.NaN;
    };
  }

  /** The gap at which a solve ends. It is never 0, since gaps are compared by their ratios. */
  double closedGap() {
    return Math.max(1e-9, value("RelGap", 1e-4));
  }

  int outputLevel() {
    return value("Logging", 1) == 0 ? 0 : (int) value("TuneOutputLevel", 2);
  }

  /** Also true of a parameter such as RootCutLevel, if it would override the user's CutLevel. */
  boolean fixes(String name) {
    return parameters().asMap().keySet().stream()
        .anyMatch(fixed -> lower(name).endsWith(lower(fixed)));
  }

  /** What the user is to solve with if this setting is chosen. */
  Parameters result(Parameters changes) {
    return TunedParameters.lasting(merged(changes));
  }

  /** The trial starts from no earlier solution, since the user's next model will not have it. */
  Task task(Trial trial, Parameters changes, boolean seeded) {
    Parameters all = merged(changes).with(Parameters.TIME_LIMIT, trial.getLimit());
    long seed =
        (long) Math.max(0, value(SEED, 0))
            + FIRST_SEED
            + (long) SEEDS_APART * trial.getConfirms()
            + trial.getRound() / files();
    return subject(trial)
        .solve()
        .withStart(null)
        .withParameters(seeded ? all.with(SEED, (double) (seed % Integer.MAX_VALUE)) : all);
  }

  /** Whether the engine has refused a trial only for the seed that we gave it. */
  boolean isAboutOurSeed(Refusal refusal) {
    return refusal.code().blamesInput()
        && refusal.getMessage().contains(SEED)
        && parameters().get(SEED).isEmpty();
  }

  private Parameters merged(Parameters changes) {
    Map<String, Double> all = new HashMap<>(parameters().forOneSolve().asMap());
    all.putAll(changes.asMap());
    return Parameters.of(all);
  }

  private Parameters parameters() {
    return subjects.get(0).solve().parameters();
  }

  private double value(String name, double absent) {
    return parameters().get(name).orElse(absent);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
