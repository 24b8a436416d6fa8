package coptcluster.session;

import coptcluster.protocol.Wire;

/**
 * A job that its caller has left before its end, and the request that finds it again.
 *
 * @param mayBeAttached whether the user was told that {@code copt_cmd attach} may get its result
 */
public record StrayJob(String sessionId, Wire.Solve solve, boolean mayBeAttached) {}
