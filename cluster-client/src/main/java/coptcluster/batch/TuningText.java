package coptcluster.batch;

import coptcluster.model.Parameters;
import coptcluster.model.format.text.Numbers;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.protocol.Wire.TuningReport;
import coptcluster.protocol.Wire.TuningRow;
import coptcluster.protocol.Wire.TuningVerdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A tuning run's report as people read it, in the same words in its log and in the tools. */
public final class TuningText {
  /** How a table's first line begins. */
  public static final String HEADING = "Tuning: ";

  private static final String COLUMNS = "%1s %12s %8s %7s  %s";

  private TuningText() {}

  /** Where the run stands, on one line. */
  public static String progress(TuningReport report) {
    String doing =
        switch (report.getPhase()) {
          case TUNING_PHASE_BASELINE -> "measuring the defaults";
          case TUNING_PHASE_SEARCH, UNRECOGNIZED -> "searching";
          case TUNING_PHASE_CONFIRMATION -> "confirming";
          case TUNING_PHASE_DONE -> "done";
        };
    return "%d of %s, %s: %s so far, %d running; best: %s"
        .formatted(
            Math.round(report.getSeconds()),
            seconds(report.getAllowedSeconds()),
            doing,
            trials(report),
            report.getTrialsRunning(),
            best(report));
  }

  /** The chosen setting with its gain, in a few words. */
  public static String best(TuningReport report) {
    return report.getRowsList().stream()
        .filter(row -> row.getChosen() && row.getChanges().getValuesCount() > 0)
        .findFirst()
        .map(
            row ->
                setting(Messages.fromWire(row.getChanges()))
                    + " ("
                    + (Double.isNaN(row.getGain()) ? "" : "gain " + percent(row.getGain()) + ", ")
                    + (report.getVerdict() == TuningVerdict.TUNING_VERDICT_IMPROVED
                        ? "confirmed)"
                        : "unconfirmed)"))
        .orElse(setting(Parameters.NONE));
  }

  /** The table of settings, in which a star marks the chosen one. Its last line is the verdict. */
  public static List<String> table(TuningReport report) {
    List<String> lines = new ArrayList<>();
    lines.add(HEADING + trials(report) + " in " + seconds(report.getSeconds()));
    if (report.getRowsCount() > 0) {
      String measure = measure(report.getMeasure());
      String heading = measure.substring(0, 1).toUpperCase(Locale.ROOT) + measure.substring(1);
      lines.add(COLUMNS.formatted("", heading, "Gain", "Trials", "Setting"));
    }
    for (TuningRow row : report.getRowsList()) {
      lines.add(
          COLUMNS.formatted(
              row.getChosen() ? "*" : "",
              score(row, report.getMeasure()),
              Double.isNaN(row.getGain()) ? "" : percent(row.getGain()),
              row.getTrials(),
              setting(Messages.fromWire(row.getChanges()))
                  + (row.getRemark().isEmpty() ? "" : "  (" + row.getRemark() + ")")));
    }
    lines.add(report.getConclusion());
    return lines;
  }

  public static String setting(Parameters changes) {
    StringJoiner text = new StringJoiner(" ").setEmptyValue("the defaults");
    changes.asMap().forEach((name, value) -> text.add(name + "=" + Numbers.format(value)));
    return text.toString();
  }

  public static String measure(TuningMeasure measure) {
    return TuningFields.label(measure);
  }

  public static String seconds(double seconds) {
    return (seconds >= 100 ? Long.toString(Math.round(seconds)) : rounded(seconds, 3)) + " s";
  }

  public static String percent(double share) {
    return rounded(100 * share, Math.abs(share) > 0.99 ? 3 : 2) + "%";
  }

  private static String trials(TuningReport report) {
    return counted(report.getTrialsDone(), "trial")
        + " and "
        + counted(report.getSettingsTried(), "setting");
  }

  private static String counted(int count, String thing) {
    return count + " " + thing + (count == 1 ? "" : "s");
  }

  private static String score(TuningRow row, TuningMeasure measure) {
    if (!Double.isFinite(row.getScore())) {
      return "";
    }
    return switch (measure) {
      case TUNING_MEASURE_TIME -> (row.getStopped() > 0 ? "> " : "") + seconds(row.getScore());
      case TUNING_MEASURE_GAP -> rounded(100 * row.getScore(), 3) + "%";
      default -> rounded(row.getScore(), 8);
    };
  }

  private static String rounded(double figure, int digits) {
    return Double.isFinite(figure)
        ? new BigDecimal(figure, new MathContext(digits)).stripTrailingZeros().toPlainString()
        : Double.toString(figure);
  }
}
