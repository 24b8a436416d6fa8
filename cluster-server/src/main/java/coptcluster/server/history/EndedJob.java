package coptcluster.server.history;

/**
 * An interactive job on its way into the history.
 *
 * @param log empty if none is to be kept
 */
public record EndedJob(HistoryEntry entry, String log) {}
