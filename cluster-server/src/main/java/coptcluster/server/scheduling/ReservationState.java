package coptcluster.server.scheduling;

/**
 * How a reservation stands.
 *
 * @param occurrence the one that is active, or else the next
 * @param usedTokens how many of its tokens its users hold; 0 unless it is active
 * @param lackingTokens how many of its tokens others still hold, or no node has; 0 unless it is
 *     active
 */
public record ReservationState(
    Reservation reservation,
    Reservation.Occurrence occurrence,
    int usedTokens,
    int lackingTokens) {}
