package coptcluster.server.tree;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.util.List;
import java.util.Map;

/** Which node a person means: by its address, its name or id, or its host if that has only one. */
final class NodeChoice {
  private NodeChoice() {}

  /** Returns the name of one of the nodes, which are given as their addresses by name. */
  static String of(String typed, Map<String, String> addresses) {
    String wanted = typed.strip();
    for (Map.Entry<String, String> node : addresses.entrySet()) {
      if (wanted.equalsIgnoreCase(node.getKey())
          || wanted.matches("\\Q" + node.getKey() + "\\E-\\d+")) {
        return node.getKey();
      }
    }
    List<Map.Entry<String, String>> found =
        addresses.entrySet().stream().filter(node -> isAt(node.getValue(), wanted)).toList();
    if (found.isEmpty()) {
      throw Roster.unknown(typed);
    } else if (found.size() > 1) {
      throw new Refusal(
          ErrorCode.INVALID,
          "%d nodes are at %s; give the address or the name of one, such as %s or %s"
              .formatted(found.size(), typed, found.get(0).getValue(), found.get(0).getKey()));
    }
    return found.get(0).getKey();
  }

  private static boolean isAt(String address, String wanted) {
    return address.equalsIgnoreCase(wanted)
        || address.replaceFirst(":\\d+$", "").equalsIgnoreCase(wanted);
  }
}
