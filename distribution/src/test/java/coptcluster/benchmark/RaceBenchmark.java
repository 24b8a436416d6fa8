package coptcluster.benchmark;

import coptcluster.client.IntParam;
import java.nio.file.Path;
import java.util.List;

/** A race of two beside a single solve, which is what its first racer would do alone. */
final class RaceBenchmark implements Benchmark {
  /** The second racer takes the next seed, so these lie apart. */
  private static final List<Integer> SEEDS = List.of(10, 20, 30);

  @Override
  public String name() {
    return "race";
  }

  @Override
  public void run(Path folder) throws Exception {
    MipFolder.compare(
        folder,
        "COPTCLUSTER_TEST_RACE_MIPS",
        SEEDS,
        model -> {
          model.setIntParam(IntParam.Race, 2);
          return "a race of 2";
        },
        "a single solve");
  }
}
