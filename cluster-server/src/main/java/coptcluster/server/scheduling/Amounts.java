package coptcluster.server.scheduling;

import java.util.HashMap;
import java.util.Map;

/**
 * So much of each thing that a node hands out.
 *
 * @param resources counted resources by name; one that is absent counts as 0
 */
public record Amounts(
    int tokens, int threads, long memoryMegabytes, Map<String, Integer> resources) {
  public static final Amounts NONE = new Amounts(0, 0, 0, Map.of());

  public Amounts {
    resources = Map.copyOf(resources);
  }

  public int of(String resource) {
    return resources.getOrDefault(resource, 0);
  }

  public Amounts plus(Amounts other) {
    return add(other, 1);
  }

  public Amounts minus(Amounts other) {
    return add(other, -1);
  }

  private Amounts add(Amounts other, int sign) {
    Map<String, Integer> sum = resources;
    if (!other.resources.isEmpty()) {
      sum = new HashMap<>(resources);
      for (Map.Entry<String, Integer> resource : other.resources.entrySet()) {
        count(sum, resource.getKey(), sign * resource.getValue());
      }
    }
    return new Amounts(
        tokens + sign * other.tokens,
        threads + sign * other.threads,
        memoryMegabytes + sign * other.memoryMegabytes,
        sum);
  }

  /** Changes one count of a map that keeps no zeros. */
  public static void count(Map<String, Integer> counts, String key, int change) {
    if (counts.merge(key, change, Integer::sum) == 0) {
      counts.remove(key);
    }
  }
}
