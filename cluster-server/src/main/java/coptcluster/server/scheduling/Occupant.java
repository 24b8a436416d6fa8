package coptcluster.server.scheduling;

/**
 * A session, a ticket or a part of an allocation, as its node describes it to the root.
 *
 * @param number the node's own for it
 * @param heldMillis how long it has had its tokens, which is the work that a stop would put at risk
 * @param endsInMillis by its stated time; 0 if it has stated none, or has overrun it
 * @param spare whether it gives way to anyone who waits
 * @param movable whether it may be stopped for a reservation
 * @param leaving whether it is being stopped
 */
public record Occupant(
    long number,
    String user,
    boolean proven,
    Amounts cost,
    long heldMillis,
    long endsInMillis,
    boolean spare,
    boolean movable,
    boolean leaving) {
  /** The most that a node lists. Any others are never stopped. */
  public static final int MAX_LISTED = 1_024;

  /** A request that is about to get its ticket, which it may bring at the last moment. */
  public static Occupant coming(Request request, Amounts cost) {
    long endsIn =
        request.holdMillis() == 0 ? 0 : SchedulerSettings.TICKET_MILLIS + request.holdMillis();
    return new Occupant(
        0, request.who().user(), request.who().proven(), cost, 0, endsIn, false, false, false);
  }
}
