package coptcluster.server.history;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One user's jobs, summed, as JSON shows them.
 *
 * @param tokenSeconds tokens times the time that they were held, idle or not
 */
public record Usage(
    String user,
    long jobs,
    long failed,
    double waitSeconds,
    double seconds,
    @Nullable Double peakMegabytes,
    double tokenSeconds) {
  /** One sum for each user, the one with the most solving time first. */
  static List<Usage> byUser(Stream<Usage> parts) {
    return parts.collect(Collectors.toMap(Usage::user, part -> part, Usage::plus)).values().stream()
        .sorted(Comparator.comparingDouble(Usage::seconds).reversed().thenComparing(Usage::user))
        .toList();
  }

  private Usage plus(Usage other) {
    return new Usage(
        user,
        jobs + other.jobs,
        failed + other.failed,
        waitSeconds + other.waitSeconds,
        seconds + other.seconds,
        Stream.of(peakMegabytes, other.peakMegabytes)
            .filter(Objects::nonNull)
            .max(Double::compare)
            .orElse(null),
        tokenSeconds + other.tokenSeconds);
  }
}
