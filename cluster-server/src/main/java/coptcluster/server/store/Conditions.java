package coptcluster.server.store;

import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A WHERE clause that grows by one condition at a time. The conditions' text is always ours. */
public final class Conditions {
  private final StringJoiner text = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
  private final List<Object> values = new ArrayList<>();

  public void add(String condition, Object... parameters) {
    text.add(condition);
    values.addAll(List.of(parameters));
  }

  /** Adds the condition unless its one parameter is empty. */
  public void addUnlessEmpty(String condition, String parameter) {
    if (!parameter.isEmpty()) {
      add(condition, parameter);
    }
  }

  /**
   * Takes the rows in which an expression holds this text, whatever its letter case and however its
   * accents are encoded. Empty text takes all.
   */
  public void addSearch(String expression, String sought) {
    addUnlessEmpty("instr(" + SearchText.inSql(expression) + ", ?)", SearchText.of(sought));
  }

  /** Takes the rows of {@code job} or {@code history} for which {@link Owner#isListedFor} holds. */
  public void addListedFor(Caller caller) {
    add(
        "(user = ? AND proven <= ? AND (proven OR fingerprint = ?) OR fingerprint = ? AND NOT proven)",
        caller.user(),
        caller.proven(),
        Owner.BY_NAME,
        caller.provenFingerprint().orElse("matches no row"));
  }

  public String clause() {
    return text.toString();
  }

  /** The conditions' parameters, then those of what follows the clause. */
  public Object[] values(Object... more) {
    return Stream.concat(values.stream(), Stream.of(more)).toArray();
  }
}
