package coptcluster.server.engines;

import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniSection;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The keys of {@code [Solver]} that choose an engine and its place, and the node's licence.
 *
 * @param defaultEngine empty to let what is installed decide
 */
public record EngineSettings(String defaultEngine, Isolation isolation, LicenseSettings license) {
  private static final Pattern ENGINE =
      Pattern.compile("((" + String.join("|", Providers.names()) + ")(:\\d+(\\.\\d+){0,2})?)?");

  /** Where a solver that can also run inside the daemon does run. */
  public enum Isolation {
    /** In workers. */
    AUTO,
    /** The same as {@link #AUTO}. */
    PROCESS,
    /** In the daemon, but for files that only the solver reads, and jobs that have failed over. */
    DAEMON
  }

  public static EngineSettings read(ConfigFile config) {
    IniSection solver = config.section("Solver");
    String engine = solver.word("DefaultEngine", "").toLowerCase(Locale.ROOT);
    if (!ENGINE.matcher(engine).matches()) {
      throw solver.invalid(
          "DefaultEngine",
          "it must be one of "
              + String.join(", ", Providers.names())
              + ", alone or as NAME:VERSION");
    }
    return new EngineSettings(
        engine, solver.choice("Isolation", Isolation.AUTO), LicenseSettings.read(config));
  }
}
