package coptcluster.batch;

import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tuning run's report as programs read it, in plain values that any JSON writer can take. */
public final class TuningFields {
  private TuningFields() {}

  public static Map<String, @Nullable Object> of(Wire.TuningReport report) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("phase", label(report.getPhase()));
    fields.put("seconds", report.getSeconds());
    fields.put("allowedSeconds", report.getAllowedSeconds());
    fields.put("trialsDone", report.getTrialsDone());
    fields.put("trialsRunning", report.getTrialsRunning());
    fields.put("settingsTried", report.getSettingsTried());
    fields.put("measure", label(report.getMeasure()));
    fields.put("rows", report.getRowsList().stream().map(TuningFields::of).toList());
    fields.put("best", Messages.fromWire(report.getBest()).asMap());
    fields.put("verdict", label(report.getVerdict()));
    fields.put("conclusion", report.getConclusion());
    return fields;
  }

  private static Map<String, @Nullable Object> of(Wire.TuningRow row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("changes", Messages.fromWire(row.getChanges()).asMap());
    fields.put("score", ExplanationReport.known(row.getScore()));
    fields.put("gain", ExplanationReport.known(row.getGain()));
    fields.put("trials", row.getTrials());
    fields.put("stopped", row.getStopped());
    fields.put("remark", row.getRemark().isEmpty() ? null : row.getRemark());
    fields.put("chosen", row.getChosen());
    return fields;
  }

  /** The last word of a phase, a measure or a verdict, in lower case. */
  static String label(Enum<?> constant) {
    return constant.name().substring(constant.name().lastIndexOf('_') + 1).toLowerCase(Locale.ROOT);
  }
}
