package coptcluster.server.command;

import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A command's answer, in both of its forms.
 *
 * @param lines as the tool prints them
 * @param facts the same as a JSON object: maps, lists, strings, numbers and booleans
 */
public record Reply(List<String> lines, Map<String, Object> facts) {
  /** Starts a reply with the manual's {@code [ Info] [cluster]} line. */
  public static Reply headed(String heading) {
    return new Reply(new ArrayList<>(), new LinkedHashMap<>()).note(heading);
  }

  public Reply note(String text) {
    return line(Notice.info("[cluster] " + text).toString());
  }

  /** Adds a warning, which the JSON form lists under "warnings". */
  public Reply warn(String text) {
    List<Object> warnings = new ArrayList<>((List<?>) facts.getOrDefault("warnings", List.of()));
    warnings.add(text);
    fact("warnings", warnings);
    return line(Notice.warning("[cluster] " + text).toString());
  }

  /** Adds a line. Whatever a client put into it stays text. */
  public Reply line(String text) {
    lines.add(Text.printable(text));
    return this;
  }

  /** A table's cell with no blank in it, since scripts split the lines at blanks. */
  public static String word(String text) {
    return text.isEmpty() ? "-" : text.replaceAll("\\h", "_");
  }

  public Reply fact(String name, Object value) {
    facts.put(name, value);
    return this;
  }

  /** Adds each of a record's components as a fact. */
  public Reply facts(Record values) {
    facts.putAll(Json.toFacts(values));
    return this;
  }

  /** Adds rows in aligned columns, the first of them the header. */
  public Reply table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(
          widths, column -> Math.max(widths[column], Text.printable(row.get(column)).length()));
    }
    for (List<String> row : rows) {
      StringBuilder text = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = Text.printable(row.get(column));
        text.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
      }
      line(text.toString().stripTrailing());
    }
    return this;
  }
}
