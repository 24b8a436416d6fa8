package coptcluster.batch;

import coptcluster.model.explanation.Conclusion;
import coptcluster.model.explanation.Culprit;
import coptcluster.protocol.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An explanation as programs read it, in plain values that any JSON writer can take. */
public final class ExplanationReport {
  private ExplanationReport() {}

  /** The items may be a part of all that the job has found. */
  public static Map<String, @Nullable Object> fields(Wire.BatchJob job, List<Culprit> items) {
    Conclusion conclusion = BatchReport.requireConclusion(job);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("action", BatchReport.action(job).label());
    fields.put("outcome", conclusion.kind().label());
    fields.put("minimal", conclusion.isFound() ? conclusion.minimal() : null);
    fields.put("amount", known(conclusion.amount()));
    fields.put("items", items.stream().map(ExplanationReport::fields).toList());
    return fields;
  }

  private static Map<String, @Nullable Object> fields(Culprit item) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("kind", item.kind().label());
    fields.put("name", item.name());
    fields.put("side", item.side().label().orElse(null));
    fields.put("lower", known(item.lower()));
    fields.put("upper", known(item.upper()));
    fields.put("change", known(item.change()));
    return fields;
  }

  static @Nullable Double known(double figure) {
    return Double.isFinite(figure) ? figure : null;
  }
}
