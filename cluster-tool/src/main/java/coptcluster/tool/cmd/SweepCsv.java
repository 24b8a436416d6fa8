package coptcluster.tool.cmd;

import coptcluster.batch.BatchReport;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** A summary of batch jobs for a spreadsheet: a row for each, and a column for each parameter. */
final class SweepCsv {
  private static final List<String> FIELDS =
      List.of(
          "job",
          "name",
          "sweep",
          "status",
          "objective",
          "bound",
          "gap",
          "seconds",
          "attempts",
          "node",
          "engine",
          "engineVersion",
          "stoppedBy",
          "error",
          "warnings",
          "checked");

  private SweepCsv() {}

  static void write(List<Wire.BatchJob> jobs, Appendable out) throws IOException {
    Set<String> parameters = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    jobs.forEach(
        job ->
            job.getParameters().getValuesList().forEach(value -> parameters.add(value.getName())));
    CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180);
    csv.printRecord(Stream.concat(FIELDS.stream(), parameters.stream()).map(SweepCsv::cell));
    for (Wire.BatchJob job : jobs) {
      Map<String, @Nullable Object> fields = BatchReport.fields(job);
      Map<String, Double> values = Messages.fromWire(job.getParameters()).asMap();
      csv.printRecord(
          Stream.concat(
              FIELDS.stream().map(name -> cell(fields.get(name))),
              parameters.stream().map(name -> cell(values.get(name)))));
    }
  }

  private static String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    } else if (value instanceof Number figure) {
      return number(figure.doubleValue());
    }
    String text =
        value instanceof List<?> items
            ? items.stream().map(Object::toString).collect(Collectors.joining("; "))
            : value.toString();
    return Text.spreadsheetCell(text);
  }

  /** With all of its digits, and a whole number without a point. */
  static String number(double value) {
    return value == Math.rint(value) && Math.abs(value) < 1e15
        ? Long.toString((long) value)
        : Double.toString(value);
  }
}
