package coptcluster.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.api.ApiFixtures;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Traffic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts what a large model costs on the network. It is in this package to reach the counters. */
class ApiTrafficIT {
  private static final int COUNT = 100_000;

  @Test
  void aLargeModelTakesFewRoundTripsAndASmallEditFewBytes(@TempDir Path folder) throws Exception {
    try (TestDaemon daemon = TestDaemon.start(folder);
        Envr env = ApiFixtures.open(daemon, "highs")) {
      Model model = ApiFixtures.quiet(env);
      List<Var> vars = new ArrayList<>();
      for (int i = 0; i < COUNT; i++) {
        vars.add(model.addVar(0, 10, -1, Consts.CONTINUOUS, "x" + i));
        model.addConstr(vars.get(i), Consts.LESS_EQUAL, i % 7, "c" + i);
      }
      model.solve();
      for (int i = 0; i < COUNT; i++) {
        assertThat(vars.get(i).get(DblInfo.Value)).isEqualTo(i % 7, within(1e-9));
      }
      Traffic built = env.session.traffic();
      assertThat(built.roundTrips()).isBetween(1L, 20L);
      assertThat(built.bytesSent()).isGreaterThan(8L * COUNT);

      vars.get(50_000).set(DblInfo.UB, 0.5);
      model.solve();
      long resent = env.session.traffic().bytesSent() - built.bytesSent();
      assertThat(resent).isBetween(1L, 999L);
      assertThat(vars.get(50_000).get(DblInfo.Value)).isEqualTo(0.5);
      System.out.println("first solve: " + built + "; after one edit: " + resent + " bytes");
    }
  }
}
