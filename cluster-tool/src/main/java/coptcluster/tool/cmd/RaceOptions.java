package coptcluster.tool.cmd;

import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a solve a race. They stand for the parameters Race and RaceEngines. */
final class RaceOptions {
  /** In the order of their bits in RaceEngines. */
  private static final List<String> ENGINES = List.of("copt", "highs", "scip");

  @Option(
      names = "--race",
      paramLabel = "N",
      description = "Run up to N variants on free tokens. The first to finish wins.")
  @Nullable Integer racers;

  @Option(
      names = "--race-engines",
      paramLabel = "copt,highs,scip",
      description = "The engines that may race. Without it only the job's own does.")
  @Nullable String engines;

  /** These options win over {@code --set}. */
  Parameters addTo(Parameters given) {
    Parameters all = given;
    if (racers != null) {
      int most = (int) Parameters.RACE.maximum();
      if (racers < 1 || racers > most) {
        throw new Refusal(
            ErrorCode.INVALID, "--race " + racers + ": give a number from 1 to " + most);
      }
      all = all.with(Parameters.RACE.name(), racers);
    }
    if (engines != null) {
      all = all.with(Parameters.RACE_ENGINES.name(), bits(engines));
      if (all.get(Parameters.RACE.name()).isEmpty()) {
        throw new Refusal(
            ErrorCode.INVALID, "--race-engines needs the number of racers, as in --race 2");
      }
    }
    return all;
  }

  private static int bits(String engines) {
    int bits = 0;
    for (String name : engines.strip().toLowerCase(Locale.ROOT).split("[,;\\s]+", -1)) {
      int index = ENGINES.indexOf(name);
      if (index < 0) {
        throw new Refusal(
            ErrorCode.INVALID,
            "--race-engines %s: name some of %s, with commas and without versions"
                .formatted(engines, String.join(", ", ENGINES)));
      }
      bits |= 1 << index;
    }
    return bits;
  }
}
