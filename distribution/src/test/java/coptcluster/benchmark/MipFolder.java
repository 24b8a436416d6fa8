package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.api.ApiFixtures;
import coptcluster.client.CoptException;
import coptcluster.client.DblAttr;
import coptcluster.client.Envr;
import coptcluster.client.IntAttr;
import coptcluster.client.Model;
import coptcluster.client.Status;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times two ways of solving each MIP in a folder, as a Java program meets them on two tokens. */
final class MipFolder {
  /** Two optimal answers may each be off by the default RelGap. */
  private static final double AGREEMENT = 2e-4;

  /** Changes the parameters of a model that has been read, and says in a few words how. */
  interface Treatment {
    String apply(Model model) throws CoptException;
  }

  private MipFolder() {}

  /**
   * Prints a line for each model and one for all. Times are geometric means over the seeds.
   *
   * @param variable the environment variable that names the folder
   */
  static void compare(
      Path scratch, String variable, List<Integer> seeds, Treatment treatment, String baseline)
      throws IOException, CoptException {
    List<Path> files;
    try (Stream<Path> all =
        Files.list(Prerequisites.fromEnvironment(variable, "a folder of MIPs"))) {
      files = all.sorted().toList();
    }
    List<Double> allTreated = new ArrayList<>();
    List<Double> allPlain = new ArrayList<>();
    try (TestDaemon daemon = start(scratch);
        Envr env = ApiFixtures.open(daemon, "highs")) {
      System.out.printf(
          "%s, 2 tokens, Threads = %d for each solve, seeds %s%n",
          env.getEngine(), daemon.info("defaultThreads"), seeds);
      for (Path file : files) {
        Model plain = read(env, file);
        Model treated = read(env, file);
        String how = treatment.apply(treated);
        List<Double> treatedMillis = new ArrayList<>();
        List<Double> plainMillis = new ArrayList<>();
        for (int seed : seeds) {
          plainMillis.add(millis(daemon, plain, seed));
          treatedMillis.add(millis(daemon, treated, seed));
          double optimum = plain.getDblAttr(DblAttr.ObjVal);
          assertThat(treated.getDblAttr(DblAttr.ObjVal))
              .isCloseTo(optimum, within(AGREEMENT * Math.max(1, Math.abs(optimum))));
        }
        report(file.getFileName() + ", " + how, treatedMillis, baseline, plainMillis);
        System.out.println(
            "  by seed: " + seconds(treatedMillis) + " beside " + seconds(plainMillis));
        allTreated.addAll(treatedMillis);
        allPlain.addAll(plainMillis);
      }
    }
    report("all " + files.size() + " models", allTreated, baseline, allPlain);
  }

  private static TestDaemon start(Path scratch) {
    ProcessBuilder builder = TestDaemon.configure(scratch, "NumToken = 2");
    builder.environment().remove("COPT_JAVA_OPTS");
    return TestDaemon.start(scratch, builder);
  }

  private static Model read(Envr env, Path file) throws CoptException {
    Model model = ApiFixtures.quiet(env);
    model.read(file.toString());
    return model;
  }

  private static double millis(TestDaemon daemon, Model model, int seed) throws CoptException {
    // A racer that is still stopping would take its core from the next solve.
    daemon.awaitInfo("availableTokens", 1);
    model.reset();
    model.setIntParam("RandSeed", seed);
    long start = System.nanoTime();
    model.solve();
    double millis = (System.nanoTime() - start) / 1e6;
    assertThat(model.getIntAttr(IntAttr.Status)).isEqualTo(Status.OPTIMAL);
    return millis;
  }

  private static void report(String work, List<Double> ours, String baseline, List<Double> theirs) {
    Benchmark.reportGain(work, geometricMean(ours), baseline, geometricMean(theirs), "none");
  }

  private static double geometricMean(List<Double> values) {
    return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
  }

  private static List<String> seconds(List<Double> millis) {
    return millis.stream().map(each -> String.format(Locale.ROOT, "%.2f s", each / 1000)).toList();
  }
}
