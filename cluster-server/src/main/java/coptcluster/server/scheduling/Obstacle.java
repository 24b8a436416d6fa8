package coptcluster.server.scheduling;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Why a node cannot take a request, from the least hopeful cause to the most. */
public enum Obstacle {
  ALLOCATION("the allocation has ended, or its nodes are cut off"),
  GROUP("no node is in the group"),
  ENGINE("no node has the engine"),
  RESOURCE_UNKNOWN("no node that could serve it has resource %s"),
  RESOURCE_TOO_SMALL("there are not that many of resource %s"),
  TOO_LARGE("no node has that many threads or that much memory"),
  EXCLUDED("no node that could serve it admits this client or can be reached by it"),
  DRAINING("the node is " + Pause.DRAINING.description()),
  MEMORY_GUARD("the node is " + Pause.MEMORY.description()),
  RESOURCE_DISPUTED("more than one node declares cluster resource %s"),
  RESOURCE_CUT_OFF("the node that owns resource %s is cut off"),
  RESOURCE_UNAVAILABLE("the program that counts resource %s reports too few, or has failed"),
  TOKENS("all tokens are in use"),
  MEMORY("not enough memory is free"),
  THREADS("not enough threads are free"),
  RESOURCE("not enough of resource %s is free"),
  NONE("a token is being assigned");

  private final String reason;

  Obstacle(String reason) {
    this.reason = reason;
  }

  public String reason(Requirements requirements) {
    return requirements.resources().isEmpty()
        ? reason
        : reason.replace(
            "%s", String.join(" or ", new TreeSet<>(requirements.resources().keySet())));
  }

  /** Whether waiting cannot help, short of a change to the cluster itself. */
  public boolean isLasting() {
    return compareTo(EXCLUDED) <= 0;
  }

  /** Whether the end of a session could remove it. */
  public boolean isShortage() {
    return compareTo(TOKENS) >= 0 && this != NONE;
  }

  public Obstacle orWorse(Obstacle other) {
    return compareTo(other) <= 0 ? this : other;
  }

  public Obstacle orBetter(Obstacle other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /**
   * What the node itself can tell, which leaves out the cluster's resources.
   *
   * @param share the node's part of the allocation that the request names, if it has one
   */
  public static Obstacle of(
      Requirements requirements,
      Inventory inventory,
      Set<Pause> pauses,
      Amounts used,
      Holdings.@Nullable Share share) {
    Obstacle obstacle = ofTokens(requirements, inventory, pauses, used, share);
    for (Map.Entry<String, Integer> asked : requirements.resources().entrySet()) {
      Stock stock = inventory.resources().get(asked.getKey());
      if (stock != null && !stock.shared()) {
        obstacle = obstacle.orWorse(stock.obstacle(asked.getValue(), used.of(asked.getKey())));
      }
    }
    return obstacle;
  }

  private static Obstacle ofTokens(
      Requirements requirements,
      Inventory inventory,
      Set<Pause> pauses,
      Amounts used,
      Holdings.@Nullable Share share) {
    Amounts cost = inventory.cost(requirements, share);
    Amounts total = inventory.total();
    if (requirements.isInAllocation() && share == null) {
      return ALLOCATION;
    } else if (!inventory.isInGroup(requirements)) {
      return GROUP;
    } else if (inventory.engineFor(requirements).isEmpty()) {
      return ENGINE;
    } else if (requirements.threads() > inventory.cores()
        || requirements.memoryMegabytes() > inventory.memoryMegabytes()) {
      return TOO_LARGE;
    } else if (pauses.contains(Pause.DRAINING) && !requirements.isInAllocation()) {
      // Draining waits for an allocation, which could not end if its sessions were kept out.
      return DRAINING;
    } else if (pauses.contains(Pause.MEMORY)) {
      return MEMORY_GUARD;
    } else if (share == null
        ? cost.tokens() > total.tokens() - used.tokens()
        : requirements.isAllocation() || share.taken() >= share.tokens()) {
      return TOKENS;
    } else if (cost.memoryMegabytes()
        > Math.max(0, total.memoryMegabytes() - used.memoryMegabytes())) {
      return MEMORY;
    }
    return cost.threads() > Math.max(0, total.threads() - used.threads()) ? THREADS : NONE;
  }
}
