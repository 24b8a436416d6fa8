package coptcluster.model.check;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.SparseVectors;
import coptcluster.testing.DenseProblem;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ConvexityTest {
  @Test
  void acceptsEverySumOfSquaresAndRefusesItOnceADirectionBendsDown() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int size = random.nextInt(3, 20);
      DenseProblem problem = DenseProblem.minimize();
      // Each square is of a difference, so all are flat along (1, ..., 1).
      for (int square = 0; square < size; square++) {
        int[] columns = random.ints(3, 0, size).toArray();
        double[] factor = {random.nextInt(1, 9), random.nextInt(1, 9), 0};
        factor[2] = -factor[0] - factor[1];
        for (int i = 0; i < 9; i++) {
          problem.term(factor[i / 3] * factor[i % 3], columns[i / 3], columns[i % 3]);
        }
      }
      SparseVectors squares = Hessian.of(problem.build().objective().quadratic(), size);
      assertThat(Convexity.of(squares, false, 1e9)).isEqualTo(Convexity.Result.CONVEX);
      problem.term(-0.01, random.nextInt(size), random.nextInt(size));
      SparseVectors bent = Hessian.of(problem.build().objective().quadratic(), size);
      assertThat(Convexity.of(bent, false, 1e9))
          .as("round " + round)
          .isEqualTo(Convexity.Result.NOT_CONVEX);
    }
  }
}
