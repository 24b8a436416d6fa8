package coptcluster.server.scheduling;

import coptcluster.model.run.EngineVersion;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a node has to give.
 *
 * @param cores the most threads that one session may reserve
 * @param memoryMegabytes what sessions may reserve in all
 * @param engines newest first
 * @param defaultEngine what this node would choose as a root, in the form of {@link
 *     Requirements#engine}: its {@code DefaultEngine}, else COPT if that is installed. Empty if it
 *     has no preference
 * @param resources the counted resources that it declares, by name in lower case
 */
public record Inventory(
    int tokens,
    int cores,
    long memoryMegabytes,
    List<EngineVersion> engines,
    String defaultEngine,
    Set<String> groups,
    Map<String, Stock> resources) {
  public Inventory {
    engines = List.copyOf(engines);
    groups = Set.copyOf(groups);
    resources = Map.copyOf(resources);
  }

  public Inventory(
      int tokens,
      int cores,
      long memoryMegabytes,
      List<EngineVersion> engines,
      String defaultEngine,
      Set<String> groups) {
    this(tokens, cores, memoryMegabytes, engines, defaultEngine, groups, Map.of());
  }

  public Inventory withTokens(int changed) {
    return new Inventory(
        changed, cores, memoryMegabytes, engines, defaultEngine, groups, resources);
  }

  public Inventory withEngines(List<EngineVersion> changed, String changedDefault) {
    return new Inventory(
        tokens, cores, memoryMegabytes, changed, changedDefault, groups, resources);
  }

  public Inventory withResources(Map<String, Stock> changed) {
    return new Inventory(tokens, cores, memoryMegabytes, engines, defaultEngine, groups, changed);
  }

  /** The threads of a session that reserves none, so that a full node has a core for each. */
  public int defaultThreads() {
    return Math.max(1, cores / Math.max(1, tokens));
  }

  /** With more tokens than cores, every token still gets its one thread. */
  Amounts total() {
    return new Amounts(tokens, Math.max(cores, tokens), memoryMegabytes, Map.of());
  }

  /** A session in a share of an allocation costs only what it needs beyond its token there. */
  public Amounts cost(Requirements requirements, Holdings.@Nullable Share share) {
    if (share != null && requirements.isInAllocation()) {
      return new Amounts(
          0,
          Math.max(0, requirements.threads() - threads(share.threads())),
          Math.max(0, requirements.memoryMegabytes() - share.memoryMegabytes()),
          requirements.resources());
    }
    return new Amounts(
        requirements.tokens(),
        requirements.tokens() * threads(requirements.threads()),
        requirements.tokens() * requirements.memoryMegabytes(),
        requirements.resources());
  }

  /** How many tokens with such threads and memory are left if so much is in use. */
  public int room(Requirements requirements, Amounts used) {
    Amounts each = cost(requirements.part(1), null);
    Amounts free = total().minus(used);
    long byMemory =
        each.memoryMegabytes() == 0
            ? Integer.MAX_VALUE
            : free.memoryMegabytes() / each.memoryMegabytes();
    return (int)
        Math.max(0, Math.min(byMemory, Math.min(free.tokens(), free.threads() / each.threads())));
  }

  public int threads(int reserved) {
    return reserved > 0 ? reserved : defaultThreads();
  }

  /** Whether it has a resource of this name for its own sessions. */
  public boolean keeps(String resource) {
    Stock stock = resources.get(resource);
    return stock != null && !stock.shared();
  }

  /** The resource of this name that it lends to the cluster, if any. */
  public @Nullable Stock lent(String resource) {
    return keeps(resource) ? null : resources.get(resource);
  }

  /**
   * What a request here would need of the cluster's resources, even of those that this node owns.
   */
  public Map<String, Integer> borrowed(Requirements requirements) {
    if (requirements.resources().isEmpty()) {
      return Map.of();
    }
    Map<String, Integer> borrowed = new TreeMap<>(requirements.resources());
    borrowed.keySet().removeIf(this::keeps);
    return borrowed;
  }

  public List<Loan> loans(String nodeId, long number, Requirements requirements) {
    return borrowed(requirements).entrySet().stream()
        .map(asked -> new Loan(nodeId, number, asked.getKey(), asked.getValue()))
        .toList();
  }

  /** What a request that names no engine gets where no other node has a say. */
  public String ownDefaultEngine() {
    return defaultEngineFor(defaultEngine);
  }

  /** The default of a node with this preference, which may be empty. */
  public static String defaultEngineFor(String preferred) {
    return preferred.isEmpty() ? "highs" : preferred;
  }

  /** The newest engine that a request matches: {@code copt:8} takes 8.0.5, and not 80.1. */
  public Optional<EngineVersion> engineFor(Requirements requirements) {
    String wanted =
        (requirements.engine().isEmpty() ? ownDefaultEngine() : requirements.engine())
            .toLowerCase(Locale.ROOT);
    return engines.stream().filter(engine -> engine.matches(wanted)).findFirst();
  }

  public boolean isInGroup(Requirements requirements) {
    return isInGroup(requirements.group());
  }

  /** Every node is in the group with no name. */
  boolean isInGroup(String group) {
    return group.isEmpty() || groups.stream().anyMatch(group::equalsIgnoreCase);
  }
}
