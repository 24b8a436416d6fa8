package coptcluster.server.scheduling.node;

import coptcluster.model.run.EngineVersion;
import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.SchedulerSettings;

/** What a node has set aside for one request: first under a ticket, then as a lease. */
final class LedgerEntry {
  /** A job that has not stopped by then is not counted on, so that another may be stopped. */
  private static final long STUCK_MILLIS = 30_000;

  final long number;
  final EngineVersion engine;

  /** What the engine was chosen by: the request's own choice, or the default. */
  final String wantedEngine;

  Request request;

  /** When the ticket was issued, and then when it was redeemed. */
  long sinceMillis;

  boolean leased;

  /** What {@link LedgerTotals} has counted it as. */
  Amounts cost = Amounts.NONE;

  boolean inShare;

  /** Why it is being stopped, and since when; empty if it is not. */
  String displacedBy = "";

  long displacedMillis;

  LedgerEntry(long number, Request request, String wantedEngine, EngineVersion engine, long now) {
    this.number = number;
    this.request = request;
    this.wantedEngine = wantedEngine;
    this.engine = engine;
    this.sinceMillis = now;
  }

  boolean isDisplaced() {
    return !displacedBy.isEmpty();
  }

  Occupant describe(long now) {
    long latestEnd = endMillis() + (leased ? 0 : SchedulerSettings.TICKET_MILLIS);
    return new Occupant(
        number,
        request.who().user(),
        request.who().proven(),
        cost,
        leased ? now - sinceMillis : 0,
        request.holdMillis() == 0 ? 0 : Math.max(0, latestEnd - now),
        request.isSpare() && !isDisplaced(),
        request.leavesForReservations() && !isDisplaced(),
        isDisplaced() && now - displacedMillis < STUCK_MILLIS);
  }

  long endMillis() {
    return sinceMillis + request.holdMillis();
  }
}
