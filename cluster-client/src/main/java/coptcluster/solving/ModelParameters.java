package coptcluster.solving;

import coptcluster.editing.InputChecks;
import coptcluster.model.ParameterInfo;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.check.ParameterCheck;
import coptcluster.session.ClusterSession;
import java.util.Map;

/** A model's parameters. Each is held against the session's engine when it is set. */
public final class ModelParameters {
  /** The console is the client's, so the engine never hears of this one. */
  private static final ParameterInfo LOG_TO_CONSOLE =
      new ParameterInfo("LogToConsole", true, 1, 0, 1);

  private final ClusterSession session;
  private Parameters values = Parameters.NONE;

  public ModelParameters(ClusterSession session) {
    this.session = session;
  }

  public void set(String name, double value) {
    setAll(Parameters.of(Map.of(name, value)));
  }

  /** Sets all of them or, if one is refused, none. */
  public void setAll(Parameters changes) {
    Parameters changed = values;
    for (Map.Entry<String, Double> change : changes.asMap().entrySet()) {
      ParameterInfo info = describe(change.getKey());
      // Programs write "no limit" as infinity, where engines have a largest value.
      boolean unlimited = change.getValue() >= Problem.INFINITE_BOUND && info.maximum() >= 1e20;
      double value = unlimited ? info.maximum() : change.getValue();
      ParameterCheck.requireAllowed(info, value, session.engine());
      changed = changed.with(info.name(), value);
    }
    values = changed;
  }

  public double number(String name) {
    return values.get(name).orElseGet(() -> describe(name).defaultValue());
  }

  public int integer(String name) {
    InputChecks.require(describe(name).integer(), name + " is not an integer; use getDblParam");
    return (int) number(name);
  }

  public void reset() {
    values = Parameters.NONE;
  }

  /** All that were set. */
  public Parameters all() {
    return values;
  }

  public Parameters forEngine() {
    return values.without(LOG_TO_CONSOLE.name());
  }

  public boolean logToConsole() {
    return number(LOG_TO_CONSOLE.name()) != 0 && values.get("Logging").orElse(1) != 0;
  }

  private ParameterInfo describe(String name) {
    return name.equalsIgnoreCase(LOG_TO_CONSOLE.name())
        ? LOG_TO_CONSOLE
        : ParameterCheck.describe(name, session.engine(), session::parameter);
  }
}
