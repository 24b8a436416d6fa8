package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.testing.Prerequisites;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The dashboard's own checks, so that one command tests the whole product. */
class DashboardChecksIT {
  @Test
  void theTypesAgreeWithTheOpenApiFileAndTheLinterIsContent() {
    Prerequisites.fromEnvironment(
        "COPTCLUSTER_TEST_DASHBOARD_TOOLS", "TypeScript and ESLint for the dashboard");
    String check =
        Prerequisites.checkout().resolve("cluster-server/dashboard-checks/check").toString();
    try (Program program = new Program(new ProcessBuilder(check))) {
      Program.Ended ended = program.awaitEnd(Duration.ofMinutes(2));
      assertThat(ended.code()).as(ended.all()).isZero();
    }
  }
}
