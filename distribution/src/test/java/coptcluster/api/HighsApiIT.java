package coptcluster.api;

import static coptcluster.api.ApiFixtures.assertOptimum;
import static coptcluster.api.ApiFixtures.smallLp;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.client.Consts;
import coptcluster.client.Model;
import coptcluster.client.Sos;
import coptcluster.client.UnsupportedFeatureException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class HighsApiIT extends ApiContract {
  @Override
  String install(Path daemonFolder) {
    return "highs";
  }

  @Test
  void whatHighsLacksIsRefusedByNameAndTheModelStaysUsable() throws Exception {
    Model model = smallLp(env);
    Sos set = model.addSos(model.getVars(), null, Consts.SOS_TYPE1);
    assertThatThrownBy(model::solve)
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("SOS");
    set.remove();
    model.solve();
    assertOptimum(model, 21);
  }
}
