package coptcluster.benchmark;

import coptcluster.client.CoptException;
import coptcluster.client.DblParam;
import coptcluster.client.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tuned parameters beside the defaults, on seeds that the tuner did not see. */
final class TuneBenchmark implements Benchmark {
  private static final int TUNING_SECONDS = 60;

  /** The tuner's own seeds lie far below these. */
  private static final List<Integer> SEEDS =
      List.of(1_000_000_001, 1_000_000_002, 1_000_000_003, 1_000_000_004, 1_000_000_005);

  @Override
  public String name() {
    return "tune";
  }

  @Override
  public void run(Path folder) throws Exception {
    MipFolder.compare(
        folder,
        "COPTCLUSTER_TEST_TUNE_MIPS",
        SEEDS,
        model -> tune(model, folder.resolve("best.par")),
        "the defaults");
  }

  private static String tune(Model model, Path file) throws CoptException {
    model.setDblParam(DblParam.TuneTimeLimit, TUNING_SECONDS);
    model.tune();
    model.loadTuneParam(0);
    model.writeTuneParam(0, file.toString());
    try {
      List<String> changes =
          Files.readAllLines(file).stream().map(line -> line.replaceAll(" +", "=")).toList();
      return "tuned to " + (changes.isEmpty() ? "the defaults" : String.join(", ", changes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
