package coptcluster.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Files that solvers are known to misread, through the real {@code copt_cmd}. */
class PitfallsIT {

  private static final Map<String, String> BEYOND_HIGHS =
      Map.of("sos1.lp", "SOS", "indicator.lp", "indicator");
  private static final Map<String, Integer> FAULTY_LINES =
      Map.of("not_a_model.lp", 1, "missing_operator.lp", 5, "undefined_row.mps", 9);
  private static final Set<String> WARNED =
      Set.of(
          "sense_in_comment.mps",
          "second_free_row.mps",
          "negative_upper_bound.mps",
          "objective_constant.mps",
          "integer_without_bounds.mps");

  @TempDir static Path folder;
  private static TestDaemon daemon;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder);
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  private static String path(String file) {
    return Prerequisites.pitfall(file).toString();
  }

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/pitfalls/expected.tsv", delimiter = '\t', numLinesToSkip = 1)
  void isSolvedAsWrittenOrRefused(String file, String status, String objective) {
    if (status.equals("ERROR")) {
      // With no server to ask, the refusal cannot have cost a token.
      String nobody = "127.0.0.1:" + TestDaemon.closedPort();
      Program.Ended ended = daemon.cmd("solve", path(file), "-cluster", nobody);
      assertThat(ended.code()).isEqualTo(2);
      assertThat(ended.err()).contains(file + ":" + FAULTY_LINES.get(file) + ": ");
      return;
    }
    Program.Ended ended = daemon.cmd("solve", path(file), "--engine", "highs", "--json");
    if (BEYOND_HIGHS.containsKey(file)) {
      assertThat(ended.code()).isEqualTo(2);
      assertThat(ended.err()).contains(BEYOND_HIGHS.get(file) + " constraints", "scip");
      ended = daemon.cmd("solve", path(file), "--json");
      assertThat(ended.json().get("engine").asText()).isEqualTo("scip");
    }
    JsonNode result = ended.json();
    assertThat(result.get("status").asText()).isEqualTo(status);
    assertThat(result.get("objective").asDouble())
        .isCloseTo(Double.parseDouble(objective), within(1e-6));
    assertThat(result.get("warnings")).hasSize(WARNED.contains(file) ? 1 : 0);
  }

  @Test
  void valuesComeBackUnderTheFilesNames() {
    daemon.cmd("solve", path("bracket_names.lp"), "--sol", "shop.sol", "--json").json();
    assertThat(folder.resolve("shop.sol"))
        .hasContent("# Objective value 31\nmake[0,1]  3\nmake[0,2]  4");
  }

  @Test
  void checkNeedsNoServer(@TempDir Path elsewhere) {
    Program.Ended good =
        Program.run(elsewhere, "copt_cmd", "check", path("integer_without_bounds.mps"));
    assertThat(good.code()).isZero();
    assertThat(good.out())
        .contains("Columns:     1, 1 binary", "[2.0e+00, 2.0e+00]", "[ Warn]", "'vans'");
    Program.Ended bad = Program.run(elsewhere, "copt_cmd", "check", path("undefined_row.mps"));
    assertThat(bad.code()).isEqualTo(2);
    assertThat(bad.err()).contains("undefined_row.mps:9: the row 'cpa'");
  }
}
