package coptcluster.server.scheduling.root;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Shares tokens out among reservations, so that as many as possible are filled. Groups of nodes
 * overlap and so do lists of users, which is why adding up is not enough. Reservations are known by
 * their numbers, and the lower numbers are filled first.
 */
final class Matching {
  private final List<BitSet> takers = new ArrayList<>();
  private final int[] left;
  private final int[][] given;
  private final int[] lacking;

  /**
   * @param wanted the tokens of each reservation
   * @param supply how many tokens there are that exactly these reservations could count
   */
  Matching(int[] wanted, Map<BitSet, Integer> supply) {
    left = new int[supply.size()];
    supply.forEach(
        (some, tokens) -> {
          left[takers.size()] = Math.max(0, tokens);
          takers.add(some);
        });
    given = new int[left.length][wanted.length];
    lacking = wanted.clone();
    for (int taker = 0; taker < wanted.length; taker++) {
      for (int found = 1; found > 0 && lacking[taker] > 0; lacking[taker] -= found) {
        found = find(taker, lacking[taker], new BitSet());
      }
    }
  }

  /**
   * Gives a reservation up to so many more, if need be of another's, which then looks elsewhere.
   */
  private int find(int taker, int most, BitSet asked) {
    asked.set(taker);
    for (int source = 0; source < left.length; source++) {
      if (takers.get(source).get(taker) && left[source] > 0) {
        int found = Math.min(most, left[source]);
        left[source] -= found;
        given[source][taker] += found;
        return found;
      }
    }
    for (int source = 0; source < left.length; source++) {
      for (int other = 0; other < lacking.length && takers.get(source).get(taker); other++) {
        int found =
            given[source][other] == 0 || asked.get(other)
                ? 0
                : find(other, Math.min(most, given[source][other]), asked);
        if (found > 0) {
          given[source][other] -= found;
          given[source][taker] += found;
          return found;
        }
      }
    }
    return 0;
  }

  int lacking(int reservation) {
    return lacking[reservation];
  }

  int lacking() {
    return IntStream.of(lacking).sum();
  }
}
