package coptcluster.server.tree;

import coptcluster.server.scheduling.NodeStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node below this one, as it was last heard of.
 *
 * @param route node ids, from this node's child down to it
 * @param status null if it has not reported since this node started
 * @param heardMillis when its last news came, on the roster's clock
 * @param temporary whether it was submitted to Slurm, and so is not awaited after a restart
 * @param loss null while it is linked
 */
public record Member(
    List<String> route,
    String address,
    @Nullable NodeStatus status,
    long heardMillis,
    boolean temporary,
    @Nullable Loss loss) {
  private static final int MISSED_REPORTS = 2;
  private static final long DELAY_MILLIS = 2_000;

  /**
   * When and why a node's link ended.
   *
   * @param since in ISO 8601
   * @param reason a clause such as "it was shut down"
   */
  public record Loss(String since, String reason) {}

  /** The part of a node's id that stays the same from one start to the next. */
  public static String nameIn(String nodeId) {
    return nodeId.split("-", 2)[0];
  }

  public String name() {
    return nameIn(route.get(route.size() - 1));
  }

  /** Empty for a child of this node. */
  public String parentName() {
    return route.size() == 1 ? "" : nameIn(route.get(route.size() - 2));
  }

  /** Whether it is linked and yet has missed its reports. */
  public boolean isSilent(long nowMillis) {
    return loss == null
        && status != null
        && nowMillis - heardMillis > MISSED_REPORTS * status.reportMillis() + DELAY_MILLIS;
  }

  boolean isAtOrBelow(List<String> top) {
    return route.size() >= top.size() && route.subList(0, top.size()).equals(top);
  }

  Member withLoss(Loss changed) {
    return new Member(route, address, status, heardMillis, temporary, changed);
  }
}
