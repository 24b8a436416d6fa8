package coptcluster.clients;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.CProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** One list of scenarios for all clients, so that they cannot drift apart. */
class ConnectionScenariosIT {
  @TempDir static Path folder;
  private static final Map<String, List<String>> SCENARIOS = new LinkedHashMap<>();
  private static ScenarioServers servers;

  @BeforeAll
  static void readTheList() throws Exception {
    servers = new ScenarioServers(folder);
    Path list =
        Path.of(ConnectionScenariosIT.class.getResource("/connection-scenarios.txt").toURI());
    List<String> steps = null;
    for (String line : Files.readAllLines(list)) {
      if (line.startsWith("server ")) {
        String[] parts = line.split(" +", 3);
        servers.declare(parts[1], parts[2]);
      } else if (line.startsWith("== ")) {
        steps = new ArrayList<>();
        assertThat(SCENARIOS.put(line.substring(3), steps)).isNull();
      } else if (!line.isBlank() && !line.startsWith("#")) {
        steps.add(line);
      }
    }
    assertThat(SCENARIOS).isNotEmpty();
  }

  @AfterAll
  static void stop() {
    servers.close();
  }

  @TestFactory
  Stream<DynamicTest> javaClient() throws IOException {
    return play(
        "java",
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            JavaScenarioDriver.class.getName()),
        steps -> true);
  }

  @TestFactory
  Stream<DynamicTest> pythonClient() throws IOException {
    Path driver = PythonProject.folder().resolve("tests/scenario_driver.py");
    return play("python", PythonProject.command("-u", driver.toString()), steps -> true);
  }

  @TestFactory
  Stream<DynamicTest> nativeClient() throws IOException {
    CProgram driver = CProgram.compile(CProgram.source("scenario_driver.c"), folder);
    return play(
        "c",
        driver.command(folder),
        steps -> steps.stream().noneMatch(step -> step.startsWith("> submit ")));
  }

  private static Stream<DynamicTest> play(
      String client, ProcessBuilder driver, Predicate<List<String>> canPlay) throws IOException {
    ScenarioPlayer player = new ScenarioPlayer(servers, folder.resolve(client), driver);
    return SCENARIOS.entrySet().stream()
        .filter(scenario -> canPlay.test(scenario.getValue()))
        .map(
            scenario ->
                DynamicTest.dynamicTest(scenario.getKey(), () -> player.play(scenario.getValue())))
        .onClose(player::close);
  }
}
