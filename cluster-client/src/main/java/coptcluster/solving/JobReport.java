package coptcluster.solving;

import coptcluster.model.Summary;
import coptcluster.run.JobResult;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result object that programs read, as plain values that any JSON writer can take. */
public final class JobReport {
  private JobReport() {}

  /** The fields in their documented order. A figure that is unknown or infinite is null. */
  public static Map<String, @Nullable Object> fields(JobResult result) {
    Summary summary = result.summary();
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("job", result.job().isEmpty() ? null : result.job());
    fields.put("node", result.node());
    fields.put("engine", result.engine().name());
    fields.put("engineVersion", result.engine().version());
    fields.put("status", summary.status().name());
    fields.put("hasSolution", summary.hasSolution());
    fields.put("objective", known(summary.figures().objective()));
    fields.put("bound", known(summary.figures().bound()));
    fields.put("gap", known(summary.figures().gap()));
    fields.put("seconds", known(summary.figures().seconds()));
    fields.put("stoppedBy", result.stoppedBy());
    fields.put("warnings", summary.warnings());
    fields.put("attempts", result.attempts());
    fields.put("checked", summary.checked().label().orElse(null));
    if (summary.raceWinner() > 0) {
      fields.put("raceWinner", summary.raceWinner());
    }
    return fields;
  }

  private static @Nullable Double known(double figure) {
    return Double.isFinite(figure) ? figure : null;
  }
}
