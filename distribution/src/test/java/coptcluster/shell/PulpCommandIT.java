package coptcluster.shell;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.engines.RealCoptIT;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An unmodified PuLP on the cluster. The counts and reasons stand in docs/copt-cmd.md. */
class PulpCommandIT {
  private static final String NO_STATUS = "status == Not Solved not in";

  /** The tests that no {@code copt_cmd} could pass, and the words that show why. */
  private static final Map<String, String> IMPOSSIBLE =
      Map.of(
          "test_infeasible_2", NO_STATUS,
          "test_infeasible_problem__is_not_valid", NO_STATUS,
          "test_integer_infeasible", NO_STATUS,
          "test_integer_infeasible_2", NO_STATUS,
          "test_unbounded", NO_STATUS,
          "test_elastic_constraints_penalty_unbounded", NO_STATUS,
          "test_long_var_name", "Variable names too long for Lp format",
          "test_repeated_name", "Repeated variable names");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"highs", "copt"})
  void pulpsOwnTestsPassWhereItsInterfaceAllows(String engine) throws Exception {
    Path python = Prerequisites.fromEnvironment("COPTCLUSTER_TEST_PYTHON", "Python with PuLP");
    if (engine.equals("copt")) {
      RealCoptIT.install(folder, CoptLibraries.newestReal());
    }
    try (TestDaemon daemon = TestDaemon.start(folder)) {
      Files.writeString(
          folder.resolve("client.ini"), "Engine = " + engine + "\n", StandardOpenOption.APPEND);
      run(python, "pulp_own_tests.py", "report.json", "COPT_CMD");
      run(python, "pulp_command_options.py");
      daemon.awaitInfo("activeClients", 0);
    }
    JsonNode report = new ObjectMapper().readTree(folder.resolve("report.json").toFile());
    assertThat(report.get("count").asInt()).isEqualTo(80);
    assertThat(report.get("skipped")).isEmpty();
    JsonNode failed = report.get("failed");
    assertThat(failed.fieldNames())
        .toIterable()
        .as(failed.toString())
        .containsExactlyInAnyOrderElementsOf(IMPOSSIBLE.keySet());
    IMPOSSIBLE.forEach((test, words) -> assertThat(failed.get(test).asText()).contains(words));
  }

  private void run(Path python, String script, String... arguments) {
    Path checkout = Prerequisites.checkout();
    Path file = checkout.resolve("distribution/src/test/resources/interop").resolve(script);
    ProcessBuilder builder =
        new ProcessBuilder(python.toString(), file.toString()).directory(folder.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("PATH", checkout + File.pathSeparator + System.getenv("PATH"));
    try (Program program = new Program(builder)) {
      Program.Ended ended = program.awaitEnd(Program.PATIENCE.multipliedBy(2));
      assertThat(ended.code()).as(ended.all()).isZero();
    }
  }
}
