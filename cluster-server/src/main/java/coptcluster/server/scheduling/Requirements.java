package coptcluster.server.scheduling;

import java.util.Map;
import java.util.Optional;

/**
 * What a request asks for, granted together or not at all.
 *
 * @param engine a name with all, part or none of a version; empty for the tree's default
 * @param group the pool to choose from; empty for any node
 * @param threads 0 for the node's default share
 * @param resources how many of each counted resource, by its name in lower case
 */
public record Requirements(
    String engine,
    String group,
    int threads,
    long memoryMegabytes,
    Map<String, Integer> resources,
    RequestKind kind) {
  public static final Requirements ANY = new Requirements("", "", 0, 0);

  public Requirements {
    resources = Map.copyOf(resources);
  }

  public Requirements(String engine, String group, int threads, long memoryMegabytes) {
    this(engine, group, threads, memoryMegabytes, Map.of(), RequestKind.SESSION);
  }

  public Requirements withResources(Map<String, Integer> changed) {
    return new Requirements(engine, group, threads, memoryMegabytes, changed, kind);
  }

  public Requirements withKind(RequestKind changed) {
    return new Requirements(engine, group, threads, memoryMegabytes, resources, changed);
  }

  public Requirements forAllocation(String name, int tokens) {
    return withKind(new RequestKind.Allocation(name, tokens));
  }

  public Requirements inAllocation(String name) {
    return withKind(new RequestKind.InAllocation(name));
  }

  /** These requirements, with that engine if they name none. */
  public Requirements orEngine(String fallback) {
    return engine.isEmpty() ? withEngine(fallback) : this;
  }

  Requirements withEngine(String changed) {
    return new Requirements(changed, group, threads, memoryMegabytes, resources, kind);
  }

  public int tokens() {
    return kind instanceof RequestKind.Allocation allocation ? allocation.tokens() : 1;
  }

  public boolean isAllocation() {
    return kind instanceof RequestKind.Allocation;
  }

  /** The allocation that is asked for, or that the token comes from. */
  public Optional<String> allocationName() {
    if (kind instanceof RequestKind.Allocation allocation) {
      return Optional.of(allocation.name());
    }
    return kind instanceof RequestKind.InAllocation session
        ? Optional.of(session.name())
        : Optional.empty();
  }

  /** Whether this is a session that takes its token from an allocation. */
  public boolean isInAllocation() {
    return kind instanceof RequestKind.InAllocation;
  }

  /** So many of an allocation's tokens. A session has only the one part. */
  public Requirements part(int tokens) {
    return kind instanceof RequestKind.Allocation whole
        ? forAllocation(whole.name(), tokens)
        : this;
  }

  /** A session that reserves nothing gets what its allocation has reserved for each token. */
  public Requirements within(Holdings.Share share) {
    return new Requirements(
        engine,
        group,
        threads > 0 ? threads : share.threads(),
        memoryMegabytes > 0 ? memoryMegabytes : share.memoryMegabytes(),
        resources,
        kind);
  }
}
