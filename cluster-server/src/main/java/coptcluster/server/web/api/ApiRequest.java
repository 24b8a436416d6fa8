package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.web.http.WebCall;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request of someone who has logged in.
 *
 * @param caller in the tool's role if it is an administrator
 * @param subject the job or command that the path names
 */
public record ApiRequest(
    WebCall call, Caller caller, String subject, Map<String, List<String>> query) {
  private static final int DEFAULT_PAGE = 50;
  private static final int MAX_PAGE = 500;

  boolean isAdministrator() {
    return caller.isAdministrator();
  }

  /** {@code rule} starts the refusal. */
  void requireAdministrator(String rule) {
    if (!isAdministrator()) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          rule + ": log in with the tool's password, from an address on [ToolList]");
    }
  }

  /** Refuses any other parameter, so that a misspelt one is not silently without effect. */
  void allow(String... names) {
    for (String name : query.keySet()) {
      if (!List.of(names).contains(name)) {
        throw new Refusal(
            ErrorCode.INVALID,
            "unknown parameter '"
                + name
                + "'; this route takes "
                + (names.length == 0 ? "none" : String.join(", ", names)));
      }
    }
  }

  List<String> all(String name) {
    return query.getOrDefault(name, List.of());
  }

  /** Empty if it is absent. */
  String text(String name) {
    if (all(name).size() > 1) {
      throw new Refusal(ErrorCode.INVALID, "give " + name + "= only once");
    }
    return String.join("", all(name)).strip();
  }

  int number(String name, int fallback, int minimum, int maximum) {
    String text = text(name);
    if (text.isEmpty()) {
      return fallback;
    } else if (!text.matches("\\d{1,10}")
        || Long.parseLong(text) < minimum
        || Long.parseLong(text) > maximum) {
      throw new Refusal(
          ErrorCode.INVALID,
          name + "= takes a number from " + minimum + " to " + maximum + ", not '" + text + "'");
    }
    return Integer.parseInt(text);
  }

  int limit() {
    return number("limit", DEFAULT_PAGE, 1, MAX_PAGE);
  }

  /**
   * Answers with a page of a list from several nodes, which says whose part it lacks. {@code found}
   * has one item more than the limit if there is a next page.
   */
  void answerPage(String name, List<?> found, List<MissingNode> missing) {
    call.answerJson(
        200,
        new TreeMap<>(
            Map.of(
                name,
                found.stream().limit(limit()).toList(),
                "more",
                found.size() > limit(),
                "missing",
                missing)));
  }
}
