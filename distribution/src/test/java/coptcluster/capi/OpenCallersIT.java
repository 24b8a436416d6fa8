package coptcluster.capi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.engines.RealCoptIT;
import coptcluster.kit.NativeClient;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unmodified packages that load libcopt, on our library. The counts stand in docs/c-api.md. */
class OpenCallersIT {
  private static final Path SCRIPTS =
      Prerequisites.checkout().resolve("distribution/src/test/resources/interop");

  private static TestDaemon daemon;

  @BeforeAll
  static void startDaemonWithLibcopt(@TempDir Path folder) throws Exception {
    NativeClient.home();
    RealCoptIT.install(folder, CoptLibraries.newestReal());
    daemon = TestDaemon.start(folder);
  }

  @AfterAll
  static void stopDaemon() {
    if (daemon != null) {
      daemon.close();
    }
  }

  private static Path newestPython() {
    return Prerequisites.fromEnvironment("COPTCLUSTER_TEST_MODELLING_TOOLS", "the modelling tools")
        .resolve("newest/bin/python");
  }

  private static String run(Path python, String... arguments) {
    ProcessBuilder builder = Program.launcher(daemon.folder(), python.toString(), arguments);
    builder.environment().put("COPT_HOME", NativeClient.home().toString());
    builder.environment().put("PYTHONDONTWRITEBYTECODE", "1");
    int loggedBefore = daemon.log().length();
    try (Program program = new Program(builder)) {
      Program.Ended ended = program.awaitEnd(Program.PATIENCE.multipliedBy(2));
      assertThat(ended.code()).as("%s", ended.all()).isZero();
      daemon.awaitInfo("activeClients", 0);
      assertThat(daemon.log()).as("the work reached the daemon").hasSizeGreaterThan(loggedBefore);
      return ended.out();
    }
  }

  private static JsonNode pulpsOwnTests(Path python) throws IOException {
    run(python, SCRIPTS.resolve("pulp_own_tests.py").toString(), "report.json", "COPT_DLL");
    return new ObjectMapper().readTree(daemon.folder().resolve("report.json").toFile());
  }

  @Test
  void pulp3PassesWhatItPassesOnARealLibcopt() throws IOException {
    JsonNode report =
        pulpsOwnTests(Prerequisites.fromEnvironment("COPTCLUSTER_TEST_PYTHON", "Python with PuLP"));

    assertThat(report.get("count").asInt()).isEqualTo(80);
    assertThat(report.get("skipped")).isEmpty();
    // PuLP merges two variables of one name before any library sees them.
    assertThat(report.get("failed").fieldNames())
        .toIterable()
        .as("%s", report.get("failed"))
        .containsExactly("test_repeated_name");
  }

  @Test
  void pulp4PassesAllThatItRuns() throws IOException {
    JsonNode report = pulpsOwnTests(newestPython());

    assertThat(report.get("count").asInt() - report.get("skipped").size()).isEqualTo(27);
    assertThat(report.get("failed")).isEmpty();
  }

  @Test
  void pyOptInterfaceEditsAModelAddsLazyConstraintsAndOutlivesAnErrorInACallback() {
    run(newestPython(), SCRIPTS.resolve("pyoptinterface_use.py").toString());
  }
}
