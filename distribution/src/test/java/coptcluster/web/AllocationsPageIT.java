package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.batch.BatchFixtures;
import coptcluster.kit.LocalSlurm;
import coptcluster.kit.TestDaemon;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationsPageIT {
  @TempDir Path folder;

  @Test
  void theNodesPageShowsWhyAnAllocationWaitsAndThatItFailed() throws Exception {
    try (LocalSlurm slurm = LocalSlurm.start(1);
        Browser browser = new Browser(folder);
        TestDaemon root =
            TestDaemon.start(
                folder.resolve("root"),
                slurm.environment(),
                "NumToken = 0",
                "[Provision]",
                "Backend = slurm",
                "MemPerNodeMB = 512",
                "SubmitArgs = --hold",
                WebClient.SECTION)) {
      browser.logIn(WebClient.of(root).base(), "ann", "");
      browser.visit("Nodes");
      browser.awaitText("Slurm allocations: 0 of at most 4");

      BatchFixtures.submit(BatchFixtures.client(root), BatchFixtures.scenarioJob("", 1));
      browser.awaitText("#allocations", "JobHeldUser");
      slurm.run("scancel", slurm.queue().get(0));
      root.command("reload");

      browser.awaitText("before its node joined");
      assertThat(browser.console()).isEmpty();
    }
  }
}
