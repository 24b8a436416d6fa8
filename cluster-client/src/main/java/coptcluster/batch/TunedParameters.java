package coptcluster.batch;

import coptcluster.model.Parameters;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The parameters that a tuning run hands back for later solves. */
public final class TunedParameters {
  /** These steer one run, and say nothing about how to search. In lower case. */
  private static final Set<String> OF_ONE_RUN =
      Set.of(
          "timelimit",
          "soltimelimit",
          "multiobjtimelimit",
          "nodelimit",
          "bariterlimit",
          "nlpiterlimit",
          "memlimit",
          "randseed",
          "logging",
          "loglevel",
          "logtoconsole");

  private TunedParameters() {}

  /** The best so far. Until the run has begun, that is what the user has fixed. */
  public static Parameters of(Wire.BatchJob job) {
    return job.hasTuning()
        ? Messages.fromWire(job.getTuning().getBest())
        : lasting(Messages.fromWire(job.getParameters()));
  }

  /** Without the run's own limits, seed and logging, and without what steers a tuner. */
  public static Parameters lasting(Parameters given) {
    Map<String, Double> kept = new HashMap<>(given.forOneSolve().asMap());
    kept.keySet()
        .removeIf(
            name -> {
              String lower = name.toLowerCase(Locale.ROOT);
              return OF_ONE_RUN.contains(lower) || lower.startsWith("tune");
            });
    return Parameters.of(kept);
  }
}
