package coptcluster.session;

import coptcluster.protocol.Wire;

/** A job that its caller has left before its end, and the request that finds it again. */
public record StrayJob(String sessionId, Wire.Solve solve) {}
