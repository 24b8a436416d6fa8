package coptcluster.server.console;

import com.fasterxml.jackson.annotation.JsonValue;
import coptcluster.server.tree.Member;
import coptcluster.server.tree.ParentLink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node and all below it at one moment, as the API shows them. {@code openapi.yaml} describes each
 * component.
 */
public record ClusterView(
    String time,
    String node,
    String version,
    @Nullable ParentLink parent,
    ClusterTokens tokens,
    int waiting,
    List<Node> nodes,
    List<Holder> holders,
    @Nullable Object provision) {

  /** Only those are {@code free} that can be given out now. */
  public record ClusterTokens(long used, long total, long free) {}

  /** After {@code settoken}, more may be used than there are. */
  public record Tokens(int used, int total) {}

  /** Shares from 0 to 1. */
  public record Load(double cpu, double memory) {}

  /** The first of these that applies. */
  public enum State {
    LOST("lost"),
    SILENT("silent"),
    DRAINING("draining"),
    LOW_MEMORY("lowMemory"),
    NO_TOKENS("noTokens"),
    FULL("full"),
    READY("ready");

    private final String word;

    State(String word) {
      this.word = word;
    }

    @JsonValue
    public String word() {
      return word;
    }
  }

  /** One node. If it is {@code old}, its figures are those last heard. */
  public record Node(
      String node,
      String name,
      @Nullable String parent,
      boolean own,
      State state,
      boolean draining,
      String heard,
      boolean old,
      Member.@Nullable Loss lost,
      Tokens tokens,
      int waiting,
      List<String> engines,
      List<String> groups,
      @Nullable Load load) {}

  public int count(State state) {
    return (int) nodes.stream().filter(each -> each.state == state).count();
  }
}
