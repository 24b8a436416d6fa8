package coptcluster.server.scheduling.root;

import java.util.Optional;

/**
 * How many requests may wait. Each person has {@code MaxQueue} places, and the whole queue has
 * three times as many, so one person cannot fill it. Its last third is for those who have few
 * requests waiting, so a handful of large sweeps cannot fill it either.
 */
record QueueCapacity(int maxQueue) {
  /** Why one more request may not wait, beside so many of the same person and so many in all. */
  Optional<String> refusal(int own, int all) {
    int few = Math.max(1, maxQueue / 100);
    if (own >= maxQueue) {
      return full(own + " of your requests wait");
    } else if (all >= 3L * maxQueue) {
      return full(all + " requests wait");
    } else if (all >= 2L * maxQueue && own >= few) {
      return full(all + " requests wait, and " + own + " of them are yours");
    }
    return Optional.empty();
  }

  private static Optional<String> full(String count) {
    return Optional.of(
        "the queue is full: " + count + "; try again later, or raise [Main] MaxQueue");
  }
}
