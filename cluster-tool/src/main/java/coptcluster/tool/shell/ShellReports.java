package coptcluster.tool.shell;

import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.Progress;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.run.JobResult;
import coptcluster.tool.terminal.ResultPrinter;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Puts results into lines for the shell. */
final class ShellReports {
  /** A longer list would push the log off the screen. */
  private static final int MOST_LISTED = 30;

  private static final int DIGITS = 12;

  private ShellReports() {}

  static String line(String name, double value) {
    return String.format("%-24s %s", name, number(value));
  }

  private static String number(double value) {
    return Double.isFinite(value) ? ResultPrinter.rounded(value, DIGITS) : Double.toString(value);
  }

  static List<String> lines(Map<String, Double> values) {
    return values.entrySet().stream().map(entry -> line(entry.getKey(), entry.getValue())).toList();
  }

  /** The engine's attributes, and the figures of the summary under COPT's names for them. */
  static Map<String, Double> attributes(Summary summary) {
    Map<String, Double> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(summary.attributes());
    Progress figures = summary.figures();
    List.of("ObjVal", "LpObjVal", "BestObj").forEach(name -> all.put(name, figures.objective()));
    all.put("BestBnd", figures.bound());
    all.put("BestGap", figures.gap());
    all.put("SolvingTime", figures.seconds());
    all.put("Status", (double) summary.status().code());
    all.values().removeIf(value -> value.isNaN());
    return all;
  }

  /**
   * The values of the columns whose name holds the text or, without one, of those that are not 0.
   */
  static List<String> solution(Names names, JobResult result, String text) {
    if (!result.summary().hasSolution()) {
      return List.of("There is no solution; the status is " + result.summary().status());
    }
    DoubleBuffer values = result.arrays().get(Section.VALUES);
    List<String> lines =
        IntStream.range(0, values.limit())
            .filter(
                column ->
                    text.isEmpty() ? values.get(column) != 0 : names.column(column).contains(text))
            .mapToObj(column -> line(names.column(column), values.get(column)))
            .toList();
    return lines.isEmpty()
        ? List.of(text.isEmpty() ? "All values are 0" : "No column's name holds " + text)
        : lines;
  }

  static List<String> iis(Names names, JobResult result) {
    if (!result.hasIis()) {
      return List.of("No IIS was found; the status is " + result.summary().status());
    }
    Bundle arrays = result.arrays();
    List<String> members = new ArrayList<>();
    marked(
        arrays.get(Section.IIS_ROW_LOWER),
        row -> "row " + names.row(row) + ", lower side",
        members);
    marked(
        arrays.get(Section.IIS_ROW_UPPER),
        row -> "row " + names.row(row) + ", upper side",
        members);
    marked(
        arrays.get(Section.IIS_COLUMN_LOWER),
        column -> "lower bound of " + names.column(column),
        members);
    marked(
        arrays.get(Section.IIS_COLUMN_UPPER),
        column -> "upper bound of " + names.column(column),
        members);
    marked(arrays.get(Section.IIS_SOS_SETS), set -> "SOS " + names.sosSet(set), members);
    marked(arrays.get(Section.IIS_INDICATORS), row -> "indicator " + names.indicator(row), members);
    boolean minimal = result.summary().attributes().getOrDefault("IsMinIIS", 0.0) != 0;
    return listed(
        "IIS: these cannot all hold" + (minimal ? "" : ", and some may not be needed for that"),
        members);
  }

  private static void marked(ByteBuffer marks, IntFunction<String> label, List<String> lines) {
    IntStream.range(0, marks.limit())
        .filter(index -> marks.get(index) != 0)
        .mapToObj(label)
        .forEach(lines::add);
  }

  static List<String> relaxation(Names names, JobResult result) {
    Bundle arrays = result.arrays();
    if (!arrays.has(Section.RELAXED_VALUES)) {
      return List.of("No relaxation was found; the status is " + result.summary().status());
    }
    List<String> moved = new ArrayList<>();
    gave(
        arrays.get(Section.RELAXED_ROW_LOWER),
        row -> "row " + names.row(row) + ": lower side down",
        moved);
    gave(
        arrays.get(Section.RELAXED_ROW_UPPER),
        row -> "row " + names.row(row) + ": upper side up",
        moved);
    gave(
        arrays.get(Section.RELAXED_COLUMN_LOWER),
        column -> names.column(column) + ": lower bound down",
        moved);
    gave(
        arrays.get(Section.RELAXED_COLUMN_UPPER),
        column -> names.column(column) + ": upper bound up",
        moved);
    double cost = result.summary().attributes().getOrDefault("FeasRelaxObj", Double.NaN);
    return listed(
        "Status: " + result.summary().status() + "  FeasRelaxObj: " + number(cost), moved);
  }

  private static void gave(DoubleBuffer amounts, IntFunction<String> label, List<String> lines) {
    IntStream.range(0, amounts.limit())
        .filter(index -> amounts.get(index) > 0)
        .forEach(index -> lines.add(label.apply(index) + " by " + number(amounts.get(index))));
  }

  static List<String> tuning(JobResult result) {
    List<Parameters> tuned = result.summary().tuned();
    List<String> sets = new ArrayList<>();
    for (Parameters parameters : tuned) {
      StringJoiner set = new StringJoiner(", ").setEmptyValue("the defaults");
      parameters.asMap().forEach((name, value) -> set.add(name + " " + number(value)));
      sets.add(sets.size() + ": " + set);
    }
    return listed(
        tuned.isEmpty()
            ? "Tuning gave no result"
            : "Tuning results, best first; 'loadtuneparam N' sets one",
        sets);
  }

  private static List<String> listed(String heading, List<String> items) {
    List<String> lines = new ArrayList<>(List.of(heading));
    items.stream().limit(MOST_LISTED).forEach(item -> lines.add("  " + item));
    if (items.size() > MOST_LISTED) {
      lines.add("  and " + (items.size() - MOST_LISTED) + " more");
    }
    return lines;
  }
}
