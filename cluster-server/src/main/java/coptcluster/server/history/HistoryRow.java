package coptcluster.server.history;

import org.jspecify.annotations.Nullable;

/**
 * A line of the history as JSON shows it: a {@link HistoryEntry}, which may stand for a loop.
 *
 * @param loop null unless it stands for several solves
 * @param totalSeconds of all of its {@code solves}; the other figures are those of the last
 */
public record HistoryRow(
    String job,
    String kind,
    String user,
    String machine,
    String address,
    @Nullable String node,
    @Nullable String engine,
    String ended,
    double waitSeconds,
    double seconds,
    @Nullable Double peakMegabytes,
    String status,
    @Nullable String stoppedBy,
    int attempts,
    @Nullable String checked,
    @Nullable String name,
    String action,
    @Nullable Double objective,
    @Nullable Double gap,
    boolean hasLog,
    @Nullable String loop,
    long solves,
    double totalSeconds) {}
