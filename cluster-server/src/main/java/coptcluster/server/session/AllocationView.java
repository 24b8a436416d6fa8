package coptcluster.server.session;

import coptcluster.server.scheduling.Lease;
import java.time.Duration;

/**
 * This node's part of an allocation, at one moment.
 *
 * @param number from the same series as the numbers of sessions
 * @param duration since the tokens were granted
 */
public record AllocationView(long number, Lease lease, Duration duration) {}
