package coptcluster.server.history;

import coptcluster.settings.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Usage as a CSV file, with a line for each day and user. */
public final class UsageCsv {
  private UsageCsv() {}

  public static String write(UsageReport report) {
    StringBuilder text = new StringBuilder();
    try (CSVPrinter csv = new CSVPrinter(text, CSVFormat.RFC4180)) {
      csv.printRecord(
          "day",
          "zone",
          "user",
          "jobs",
          "failed",
          "waitSeconds",
          "seconds",
          "tokenSeconds",
          "peakMegabytes");
      for (UsageReport.Day day : report.days()) {
        for (Usage usage : day.users()) {
          csv.printRecord(
              day.day(),
              Text.spreadsheetCell(report.zone()),
              Text.spreadsheetCell(usage.user()),
              usage.jobs(),
              usage.failed(),
              HistoryReplies.figure(usage.waitSeconds(), 3),
              HistoryReplies.figure(usage.seconds(), 3),
              HistoryReplies.figure(usage.tokenSeconds(), 3),
              usage.peakMegabytes() == null ? "" : HistoryReplies.figure(usage.peakMegabytes(), 0));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
