package coptcluster.server.tuning;

import java.util.List;
import java.util.SplittableRandom;

/**
 * A paired test that assumes nothing about the shape of the noise, which for a solver has heavy
 * tails. If two settings are alike, then each difference could as well have had the other sign.
 */
final class SignFlipTest {
  /** Up to so many pairs, every choice of signs is tried. With more, as many are drawn. */
  private static final int EXACT_PAIRS = 14;

  private SignFlipTest() {}

  /** The chance that two like settings give differences with so low a sum. */
  static double chance(List<Double> differences) {
    int count = differences.size();
    int choices = 1 << Math.min(count, EXACT_PAIRS);
    // A fixed seed, so that the same trials always get the same verdict.
    SplittableRandom random = new SplittableRandom(count);
    double[] values = differences.stream().mapToDouble(each -> each).toArray();
    int asLow = 1;
    for (int choice = 1; choice < choices; choice++) {
      double flipped = 0;
      long signs = choice;
      for (int pair = 0; pair < count; pair++) {
        if (count > EXACT_PAIRS && pair % Long.SIZE == 0) {
          signs = random.nextLong();
        }
        flipped += (signs >>> (pair % Long.SIZE) & 1) * values[pair];
      }
      asLow += flipped >= -1e-12 ? 1 : 0;
    }
    return (double) asLow / choices;
  }
}
