package coptcluster.tool.shell;

import coptcluster.model.format.kind.Compression;
import coptcluster.model.format.kind.FileKind;
import coptcluster.model.format.kind.FileUse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The shell's commands, with their help. */
public enum Verb {
  READ(
      "read FILE",
      "Read a model, a start (.mst, .sol), a basis or parameters",
      """
      The extension tells the format: %s.
      A file with another or none is read as MPS or LP. It may be compressed: %s.
      A model replaces the last one and its results; the parameters stay."""
          .formatted(FileUse.READ.extensions(), String.join(", ", Compression.suffixes()))),
  WRITE(
      "write FILE",
      "Write the model, its solution, basis, IIS, relaxation or parameters",
      """
      The extension tells the format: %s, plain or .gz.
      A .bin is written by the server, and needs a COPT engine.
      Without a solution, a .sol is not written and an older one is deleted, and a .mst gets
      the first start that was read."""
          .formatted(FileUse.WRITE.extensions())),
  SET(
      "set NAME VALUE",
      "Set a parameter; 'set logfile FILE' also keeps the log",
      """
      Names are COPT's, in any letter case: set TimeLimit 60. The value 'default' undoes a setting.
      The log is added to the end of FILE, until: set logfile \"\""""),
  OPTIMIZE(
      "optimize", "Solve the model", "Ctrl-C stops the solve, and keeps its best solution.", "opt"),
  OPTIMIZELP("optimizelp", "Solve it without its integrality conditions", "", "optlp"),
  IIS(
      "iis",
      "Find constraints and bounds that cannot all hold",
      "'write FILE.iis' then saves them as a model."),
  FEASRELAX(
      "feasrelax [vars|cons]",
      "Find the least violation that makes the model feasible",
      """
      It relaxes the variables' bounds, the constraints or, by default, both.
      'write FILE.relax' then saves the model with the bounds moved."""),
  TUNE("tune", "Search for better parameters", ""),
  LOADTUNEPARAM("loadtuneparam [N]", "Set the parameters of a tuning result; 0 is the best", ""),
  DISPLAY(
      "display [WHAT]",
      "Show the model, parameters, result, solution, ranges, rays or a NAME",
      """
      display model              sizes and ranges of numbers
      display parameters         those that are set
      display result             the last solve's status and attributes
      display solution [TEXT]    the nonzero values, or all whose name holds TEXT
      display sensitivity [TEXT] an LP's ranges, after: set ReqSensitivity 1
      display farkas [TEXT]      the proof that an LP is infeasible, after: set ReqFarkasRay 1
      display ray [TEXT]         the direction in which an LP is unbounded, after the same
      display NAME               a parameter, or an attribute of the result, such as BestObj"""),
  RESET("reset", "Discard the results, starts and basis", ""),
  RESETPARAM("resetparam", "Give every parameter its default", ""),
  DISCONNECT(
      "disconnect",
      "Give the token back, and keep the model and results",
      "The next command that needs the server waits for a token again."),
  HELP("help [COMMAND]", "Show this list, or more about one command", "", "?"),
  EXIT("exit", "Leave, and give the token back", "", "quit");

  /** A word that begins a command, with the format that it names, if any. */
  record Spelling(Verb verb, @Nullable FileKind kind) {}

  static final Map<String, Spelling> SPELLINGS = spellings();

  private final String usage;
  private final String purpose;
  private final String details;
  private final String alias;

  Verb(String usage, String purpose, String details) {
    this(usage, purpose, details, "");
  }

  Verb(String usage, String purpose, String details, String alias) {
    this.usage = usage;
    this.purpose = purpose;
    this.details = details;
    this.alias = alias;
  }

  private static Map<String, Spelling> spellings() {
    Map<String, Spelling> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Verb verb : values()) {
      all.put(verb.word(), new Spelling(verb, null));
      if (!verb.alias.isEmpty()) {
        all.put(verb.alias, new Spelling(verb, null));
      }
      for (FileKind kind : FileKind.values()) {
        if (kind != FileKind.UNTOLD && verb.fileUse().filter(use -> use.takes(kind)).isPresent()) {
          all.put(verb.word() + kind.name().toLowerCase(Locale.ROOT), new Spelling(verb, kind));
        }
      }
    }
    return Collections.unmodifiableMap(all);
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  String usage() {
    return usage;
  }

  /** What it does with the file that it names, if it names one. */
  Optional<FileUse> fileUse() {
    return switch (this) {
      case READ -> Optional.of(FileUse.READ);
      case WRITE -> Optional.of(FileUse.WRITE);
      default -> Optional.empty();
    };
  }

  /** Whether it sends the model to the server. */
  public boolean runsJob() {
    return switch (this) {
      case OPTIMIZE, OPTIMIZELP, IIS, FEASRELAX, TUNE -> true;
      default -> false;
    };
  }

  /** The help for a command, or for none the list of all. */
  public static List<String> help(List<String> topic) {
    List<String> lines = new ArrayList<>();
    if (topic.isEmpty()) {
      Arrays.stream(values()).map(Verb::summary).forEach(lines::add);
      lines.add("");
      lines.add(
          "';' separates commands, '#' begins a comment, and quotes protect both in a file name.");
      return lines;
    }
    Verb verb = ScriptParser.spelling(topic.get(0)).verb();
    lines.add(verb.summary());
    verb.details.lines().forEach(line -> lines.add("  " + line));
    List<String> others =
        SPELLINGS.keySet().stream()
            .filter(word -> ScriptParser.spelling(word).verb() == verb && !word.equals(verb.word()))
            .toList();
    if (!others.isEmpty()) {
      lines.add("  Also: " + String.join(", ", others));
    }
    return lines;
  }

  private String summary() {
    return String.format("%-21s %s", usage, purpose);
  }
}
