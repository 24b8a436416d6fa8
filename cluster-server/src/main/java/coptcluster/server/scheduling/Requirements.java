package coptcluster.server.scheduling;

import java.util.Map;

/**
 * What a session needs besides its one token, granted together or not at all.
 *
 * @param engine a name with all, part or none of a version; empty for the tree's default
 * @param group the pool to choose from; empty for any node
 * @param threads 0 for the node's default share
 * @param resources how many of each counted resource, by its name in lower case
 * @param allocation names the allocation that the token comes from, or that is asked for; or empty
 * @param allocate 0 for a session; else this asks for an allocation of so many tokens, each with
 *     these threads and this memory
 */
public record Requirements(
    String engine,
    String group,
    int threads,
    long memoryMegabytes,
    Map<String, Integer> resources,
    String allocation,
    int allocate) {
  public static final Requirements ANY = new Requirements("", "", 0, 0);

  public Requirements {
    resources = Map.copyOf(resources);
  }

  public Requirements(String engine, String group, int threads, long memoryMegabytes) {
    this(engine, group, threads, memoryMegabytes, Map.of(), "", 0);
  }

  public Requirements withResources(Map<String, Integer> changed) {
    return new Requirements(engine, group, threads, memoryMegabytes, changed, allocation, allocate);
  }

  public Requirements withAllocation(String name, int tokens) {
    return new Requirements(engine, group, threads, memoryMegabytes, resources, name, tokens);
  }

  /** These needs, with that engine if they name none. */
  public Requirements orEngine(String fallback) {
    return engine.isEmpty() ? withEngine(fallback) : this;
  }

  Requirements withEngine(String changed) {
    return new Requirements(
        changed, group, threads, memoryMegabytes, resources, allocation, allocate);
  }

  public int tokens() {
    return Math.max(1, allocate);
  }

  /** Whether this is a session that takes its token from an allocation. */
  boolean isInAllocation() {
    return allocate == 0 && !allocation.isEmpty();
  }

  /** So many of an allocation's tokens. A session has only the one part. */
  Requirements part(int tokens) {
    return allocate == 0 ? this : withAllocation(allocation, tokens);
  }

  /** A session that reserves nothing gets what its allocation has reserved for each token. */
  Requirements within(Holdings.Share share) {
    return new Requirements(
        engine,
        group,
        threads > 0 ? threads : share.threads(),
        memoryMegabytes > 0 ? memoryMegabytes : share.memoryMegabytes(),
        resources,
        allocation,
        allocate);
  }
}
