package coptcluster.server.scheduling;

import coptcluster.model.run.EngineVersion;

/**
 * A token that a session holds on this node, and the engine that was fixed with it.
 *
 * @param allocationNamesEngine whether the token is of an allocation that asked for an engine
 */
public record Lease(Request request, EngineVersion engine, boolean allocationNamesEngine) {
  /** Whether the user chose the engine, so that no other may take a task in its place. */
  public boolean isEngineNamed() {
    return allocationNamesEngine || !request.requirements().engine().isEmpty();
  }

  /** For a session that named no engine, and has moved here with the one that it was given. */
  public Lease withEngineUnnamed() {
    return new Lease(
        request.withRequirements(request.requirements().withEngine("")),
        engine,
        allocationNamesEngine);
  }
}
