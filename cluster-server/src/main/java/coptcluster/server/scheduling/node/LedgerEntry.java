package coptcluster.server.scheduling.node;

import coptcluster.model.run.EngineVersion;
import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Request;

/** What a node has set aside for one request: first under a ticket, then as a lease. */
final class LedgerEntry {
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

  LedgerEntry(long number, Request request, String wantedEngine, EngineVersion engine, long now) {
    this.number = number;
    this.request = request;
    this.wantedEngine = wantedEngine;
    this.engine = engine;
    this.sinceMillis = now;
  }

  long endMillis() {
    return sinceMillis + request.holdMillis();
  }
}
