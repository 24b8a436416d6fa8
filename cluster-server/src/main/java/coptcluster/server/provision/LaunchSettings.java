package coptcluster.server.provision;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniFile;
import coptcluster.settings.PersonalKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * What a root tells the node that it has submitted. It travels inside the batch script and arrives
 * on standard input, so the key is on no command line and in no process's environment.
 *
 * @param root its address
 * @param configFile the root's {@code cls.ini}, whose relative paths start at {@code base}
 * @param bind empty for all interfaces
 * @param engineFolders where the root has installed versions, by the solver's name
 * @param engines those that the root has counted on
 */
public record LaunchSettings(
    PersonalKey key,
    String root,
    Path configFile,
    Path base,
    Path logsFolder,
    String bind,
    int tokens,
    Map<String, Path> engineFolders,
    List<String> engines,
    String defaultEngine,
    Duration idle,
    Duration wallTime) {
  /** The option of {@code copt_cluster} that makes it read one. */
  public static final String OPTION = "--elastic-node";

  private static final String FOLDER = "folder.";

  /**
   * The script must {@code exec}: Slurm takes the job for over when its first process ends. The
   * root's login to Slurm comes along with sbatch's environment, and is not for workers and hooks.
   */
  public String script(Path launcher) {
    Properties values = new Properties();
    values.setProperty("key", key.reveal());
    values.setProperty("root", root);
    values.setProperty("configFile", configFile.toString());
    values.setProperty("base", base.toString());
    values.setProperty("logsFolder", logsFolder.toString());
    values.setProperty("bind", bind);
    values.setProperty("tokens", Integer.toString(tokens));
    engineFolders.forEach((name, folder) -> values.setProperty(FOLDER + name, folder.toString()));
    values.setProperty("engines", String.join(",", engines));
    values.setProperty("defaultEngine", defaultEngine);
    values.setProperty("idle", idle.toString());
    values.setProperty("wallTime", wallTime.toString());
    // As bytes they are in ASCII, a line each, so that no value can end the here-document.
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      values.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "#!/bin/sh\nunset SLURM_JWT\nexec '%s' %s <<'END'\n%sEND\n"
        .formatted(
            launcher.toString().replace("'", "'\\''"),
            OPTION,
            text.toString(StandardCharsets.US_ASCII));
  }

  public static LaunchSettings read(InputStream input) throws IOException {
    Properties values = new Properties();
    values.load(input);
    UnaryOperator<String> value =
        name -> {
          if (!values.containsKey(name)) {
            throw notFromRoot();
          }
          return values.getProperty(name);
        };
    Map<String, Path> engineFolders = new TreeMap<>();
    for (String name : values.stringPropertyNames()) {
      if (name.startsWith(FOLDER)) {
        engineFolders.put(name.substring(FOLDER.length()), Path.of(value.apply(name)));
      }
    }
    return new LaunchSettings(
        PersonalKey.parse(value.apply("key")).orElseThrow(LaunchSettings::notFromRoot),
        value.apply("root"),
        Path.of(value.apply("configFile")),
        Path.of(value.apply("base")),
        Path.of(value.apply("logsFolder")),
        value.apply("bind"),
        Integer.parseInt(value.apply("tokens")),
        engineFolders,
        List.of(value.apply("engines").split(",", -1)),
        value.apply("defaultEngine"),
        Duration.parse(value.apply("idle")),
        Duration.parse(value.apply("wallTime")));
  }

  /** The lasting name of the node that a job starts is the last part of the job's own. */
  public static String nodeName(String jobName) {
    return jobName.substring(jobName.lastIndexOf('-') + 1);
  }

  private static Refusal notFromRoot() {
    return new Refusal(
        ErrorCode.INVALID, OPTION + " is for the jobs that a root submits; see docs/slurm.md");
  }

  /** The root's settings, without those that concern its own machine. */
  public ConfigFile config(Path dataFolder, String advertise) {
    String source = "the root";
    IniFile ini =
        IniFile.read(configFile)
            .without("Provision")
            .without("Web")
            .without("Resources")
            .without("Main", "Bind")
            .without("Cluster", "Advertise")
            .without("Memory", "MemPhysicalMB")
            .override(
                source,
                "Main",
                Map.of(
                    "Port",
                    "0",
                    "Bind",
                    bind,
                    "NumToken",
                    Integer.toString(tokens),
                    "DataFolder",
                    quoted(dataFolder)))
            .override(source, "Cluster", Map.of("Parent", root, "Advertise", advertise))
            .override(source, "Solver", Map.of("DefaultEngine", defaultEngine))
            .override(source, "Logs", Map.of("LogsFolder", quoted(logsFolder)));
    return new ConfigFile(ini, base, Optional.of(configFile));
  }

  private static String quoted(Path path) {
    String quote = path.toString().contains("\"") ? "'" : "\"";
    return quote + path + quote;
  }
}
