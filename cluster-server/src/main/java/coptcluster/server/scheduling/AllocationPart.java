package coptcluster.server.scheduling;

/** One node's part of an allocation, and the ticket for it. */
public record AllocationPart(String node, String address, String ticket, int tokens) {}
