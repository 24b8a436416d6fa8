package coptcluster.server.scheduling;

/**
 * A counted resource as a node declares it.
 *
 * @param count how many sessions may hold in all, those that they hold now included
 * @param varies whether an outside program sets the count, so that it may grow
 * @param shared whether the node lends it to the whole cluster, or keeps it for its own sessions
 */
public record Stock(int count, boolean varies, boolean shared) {
  public Obstacle obstacle(int asked, int used) {
    if (asked > count) {
      return varies ? Obstacle.RESOURCE_UNAVAILABLE : Obstacle.RESOURCE_TOO_SMALL;
    }
    return asked > count - used ? Obstacle.RESOURCE : Obstacle.NONE;
  }
}
