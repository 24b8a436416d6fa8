package coptcluster.tool.terminal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.Summary;
import coptcluster.run.JobResult;
import coptcluster.settings.Text;
import coptcluster.solving.JobReport;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Prints a job's result, for a person or for a program. */
public final class ResultPrinter {
  private static final int OBJECTIVE_DIGITS = 12;

  private ResultPrinter() {}

  public static void print(JobResult result, boolean json) {
    if (json) {
      printJson(JobReport.fields(result), System.out);
    } else {
      printText(result, System.out);
    }
  }

  public static void printText(JobResult result, PrintStream out) {
    Summary summary = result.summary();
    Progress figures = summary.figures();
    StringBuilder line = new StringBuilder("Status: ").append(summary.status());
    line.append("  Objective: ");
    line.append(summary.hasSolution() ? rounded(figures.objective(), OBJECTIVE_DIGITS) : "none");
    if (Double.isFinite(figures.gap()) && figures.gap() > 0) {
      line.append("  Bound: ").append(rounded(figures.bound(), OBJECTIVE_DIGITS));
      line.append("  Gap: ").append(percent(figures.gap()));
    }
    line.append("  Time: ").append(BigDecimal.valueOf(Math.round(100 * figures.seconds()), 2));
    line.append('s');
    summary.checked().label().ifPresent(label -> line.append("  Checked: ").append(label));
    out.println(line);
    StringBuilder origin = new StringBuilder("Engine: ").append(result.engine());
    origin.append("  Node: ").append(result.node());
    winner(summary).ifPresent(winner -> origin.append("  ").append(winner));
    if (result.stoppedBy() != null) {
      origin.append("  Stopped by: ").append(result.stoppedBy());
    }
    out.println(Text.printable(origin.toString()));
  }

  /** Empty unless the result is that of a race. */
  public static Optional<String> winner(Summary summary) {
    return summary.raceWinner() > 0
        ? Optional.of("Winner: racer " + summary.raceWinner())
        : Optional.empty();
  }

  private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value instanceof Map<?, ?> fields) {
      json.writeStartObject();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        json.writeFieldName(field.getKey().toString());
        write(field.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(item, json);
      }
      json.writeEndArray();
    } else {
      json.writeObject(value);
    }
  }

  public static String rounded(double figure, int digits) {
    BigDecimal value = new BigDecimal(figure, new MathContext(digits)).stripTrailingZeros();
    return Math.abs(figure) >= 1 && Math.abs(figure) < 1e15
        ? value.toPlainString()
        : value.toString();
  }

  public static String percent(double share) {
    return rounded(100 * share, 3) + "%";
  }

  /** One object on one line, in ASCII, so that no console's encoding can spoil it. */
  public static void printJson(Map<String, @Nullable Object> fields, PrintStream out) {
    JsonFactory factory = JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    StringWriter text = new StringWriter();
    try (JsonGenerator json = factory.createGenerator(text)) {
      write(fields, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.println(text);
    if (out.checkError()) {
      throw new Refusal(ErrorCode.STORAGE, "cannot write the result to standard output: " + text);
    }
  }
}
