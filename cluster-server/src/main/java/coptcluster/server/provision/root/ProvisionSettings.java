package coptcluster.server.provision.root;

import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniSection;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The keys of {@code [Provision]}.
 *
 * @param config the root's, which its elastic nodes read too
 */
public record ProvisionSettings(
    ConfigFile config,
    int maxNodes,
    Duration idle,
    int tokens,
    int cpus,
    int memoryMegabytes,
    Duration wallTime,
    List<String> submitArguments) {
  /** Below what a key ring holds, since each job has a key. */
  private static final int MAX_NODES = 2_000;

  private static final int MAX_CPUS = 4_096;
  private static final int USUAL_MEGABYTES_PER_TOKEN = 4_096;

  /** A smaller number of seconds was more likely meant as minutes, which is how sbatch reads it. */
  private static final Duration MIN_BARE_WALL_TIME = Duration.ofHours(1);

  private static final Pattern CLOCK_TIME =
      Pattern.compile("(?:(\\d{1,3})-)?(\\d{1,4}):([0-5]\\d):([0-5]\\d)");

  private enum Backend {
    NONE,
    SLURM
  }

  /** Empty without a {@code Backend}. */
  public static Optional<ProvisionSettings> read(ConfigFile config, boolean hasParent) {
    IniSection keys = config.section("Provision");
    Backend backend = keys.choice("Backend", Backend.NONE);
    int tokens = keys.integer("TokensPerNode", 1, 1, MAX_CPUS);
    ProvisionSettings settings =
        new ProvisionSettings(
            config,
            keys.integer("MaxNodes", 4, 0, MAX_NODES),
            keys.seconds("IdleSeconds", 300, 1),
            tokens,
            keys.integer("CpusPerNode", tokens, 1, MAX_CPUS),
            keys.integer("MemPerNodeMB", tokens * USUAL_MEGABYTES_PER_TOKEN, 512, 1 << 26),
            wallTime(keys),
            SubmitArguments.read(keys, "SubmitArgs"));
    if (backend != Backend.NONE && hasParent) {
      throw keys.invalid(
          "Backend",
          "only the root sees the whole queue, and this node has a [Cluster] Parent; set it at the root");
    }
    return backend == Backend.NONE ? Optional.empty() : Optional.of(settings);
  }

  private static Duration wallTime(IniSection keys) {
    String text = keys.word("WallTime", "12:00:00");
    Matcher clock = CLOCK_TIME.matcher(text);
    Duration time = Duration.ofSeconds(text.matches("\\d{1,9}") ? Long.parseLong(text) : 0);
    if (!time.isZero() && time.compareTo(MIN_BARE_WALL_TIME) < 0) {
      long number = time.toSeconds();
      throw keys.invalid(
          "WallTime",
          "a bare number is seconds here but minutes to sbatch; write %s for %d seconds, or %s for %d minutes"
              .formatted(onClock(time), number, onClock(Duration.ofMinutes(number)), number));
    } else if (clock.matches()) {
      time =
          Duration.ofDays(clock.group(1) == null ? 0 : Long.parseLong(clock.group(1)))
              .plusHours(Long.parseLong(clock.group(2)))
              .plusMinutes(Long.parseLong(clock.group(3)))
              .plusSeconds(Long.parseLong(clock.group(4)));
    }
    if (time.toMinutes() < 1 || time.toDays() > 365) {
      throw keys.invalid(
          "WallTime",
          "it must be seconds, hours:mm:ss or days-hours:mm:ss, from a minute to 365 days");
    }
    return time;
  }

  private static String onClock(Duration time) {
    return String.format(
        Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }
}
