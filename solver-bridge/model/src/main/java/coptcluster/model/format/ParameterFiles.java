package coptcluster.model.format;

import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.format.text.FieldLines;
import coptcluster.model.format.text.Numbers;
import coptcluster.model.format.text.TextSource;
import coptcluster.model.format.text.TextTarget;
import coptcluster.model.format.text.WrittenNames;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parameter files ({@code .par}): a name and a number on each line. Whether a name exists is for
 * the engine to say.
 */
public final class ParameterFiles {
  /** COPT has about a hundred parameters. */
  public static final int MOST_PARAMETERS = 1000;

  private static final int NAME_WIDTH = 24;
  private static final Pattern SETTING =
      Pattern.compile("(?s)([A-Za-z][\\w.]*+)(?:\\s*+=\\s*+|\\s++)([^\\s#]++)\\s*+(?:#.*)?");

  private ParameterFiles() {}

  public static void write(Path file, Parameters parameters) {
    TextTarget.write(file, out -> out.write(text(parameters)));
  }

  /** What {@link #write} puts into the file. */
  public static String text(Parameters parameters) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, Double> parameter : parameters.asMap().entrySet()) {
      text.append(WrittenNames.padded(WrittenNames.oneField(parameter.getKey()), NAME_WIDTH));
      text.append("  ").append(Numbers.format(parameter.getValue())).append('\n');
    }
    return text.toString();
  }

  /** Reads the parameters. Where a name repeats, the last value holds. */
  public static Parameters read(Path file) {
    Map<String, Double> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    try (TextSource source = TextSource.open(file)) {
      FieldLines lines = new FieldLines(source);
      while (lines.next()) {
        lines.dropComment('#', 0);
        if (lines.count() == 0) {
          continue;
        }
        Matcher setting = SETTING.matcher(lines.rest(0));
        double value = setting.matches() ? number(setting.group(2)) : Double.NaN;
        if (Double.isNaN(value)) {
          throw lines.expected("a parameter's name and a number, such as: RelGap 0.01");
        }
        values.put(setting.group(1), value);
        if (values.size() > MOST_PARAMETERS) {
          throw new Refusal(
              ErrorCode.LIMIT_EXCEEDED,
              file + ":" + lines.line() + ": the limit is " + MOST_PARAMETERS + " parameters");
        }
      }
    }
    return Parameters.of(values);
  }

  private static double number(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    double value = Numbers.parse(bytes, 0, bytes.length);
    return Double.isInfinite(value) ? Math.copySign(Problem.INFINITE_BOUND, value) : value;
  }
}
