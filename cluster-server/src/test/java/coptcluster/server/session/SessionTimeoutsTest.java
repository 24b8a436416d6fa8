package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.config.ConfigFile;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.Who;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTimeoutsTest {
  private static final long A_DAY_MILLIS = 86_400_000;

  @TempDir Path folder;

  private SessionTimeouts openedAtZero(Requirements requirements, String mainKeys)
      throws IOException {
    Path file = Files.writeString(folder.resolve("cls.ini"), "[Main]\n" + mainKeys);
    Request request =
        new Request("id", new Who("127.0.0.1", "ann", "desk"), 0, requirements, Set.of());
    return new SessionTimeouts(
        SessionSettings.read(ConfigFile.at(file)).termsFor(request), false, 0);
  }

  @Test
  void byDefaultASessionYieldsAfterFiveIdleMinutes() throws IOException {
    SessionTimeouts timeouts = openedAtZero(Requirements.ANY, "");

    assertThat(timeouts.yieldableMillis(false, 299_999)).isNegative();
    assertThat(timeouts.yieldableMillis(false, 300_000)).isEqualTo(300_000);
    assertThat(timeouts.yieldableMillis(true, A_DAY_MILLIS)).isNegative();
  }

  @Test
  void countedResourcesAndTheTokensOfAllocationsAreNeverYielded() throws IOException {
    SessionTimeouts licensed =
        openedAtZero(Requirements.ANY.withResources(Map.of("seat", 1)), "IdleRelease = 1");
    SessionTimeouts allocated =
        openedAtZero(Requirements.ANY.inAllocation("name"), "IdleRelease = 1");

    assertThat(licensed.yieldableMillis(false, A_DAY_MILLIS)).isNegative();
    assertThat(allocated.yieldableMillis(false, A_DAY_MILLIS)).isNegative();
  }
}
