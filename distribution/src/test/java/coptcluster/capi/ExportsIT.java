package coptcluster.capi;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.CProgram;
import coptcluster.kit.NativeClient;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each function of the header, called under valgrind with no server to reach. */
@EnabledOnOs(OS.LINUX)
class ExportsIT {
  private record Outcome(int code, String message, String logged) {}

  private static final Map<String, Outcome> WITH_NULL_HANDLE = new HashMap<>();
  private static final Map<String, Outcome> WITH_REAL_HANDLE = new HashMap<>();

  private static List<Header.Function> functions;

  @BeforeAll
  static void callEach(@TempDir Path folder) throws IOException {
    functions = Header.functions();
    TestDaemon.write(
        folder.resolve("client.ini"), "Cluster = 127.0.0.1\nPort = " + TestDaemon.closedPort());
    TestDaemon.write(
        folder.resolve("calls.h"), functions.stream().map(ExportsIT::call).collect(joining("\n")));
    Path source = Files.copy(CProgram.source("each_function.c"), folder.resolve("each.c"));

    Program.Ended ended = Program.run(CProgram.compile(source, folder).underValgrind(folder));

    assertThat(ended.code()).as("%s", ended.all()).isZero();
    for (String[] fields : ended.out().lines().map(line -> line.split("\t", -1)).toList()) {
      (fields[0].equals("null") ? WITH_NULL_HANDLE : WITH_REAL_HANDLE)
          .put(fields[1], new Outcome(Integer.parseInt(fields[2]), fields[3], fields[4]));
    }
  }

  private static String call(Header.Function function) {
    return function.parameters().stream()
        .map(ExportsIT::argument)
        .collect(joining(", ", "CALL(" + function.name() + ", ", ")"));
  }

  /** Numbers are 1, so that each null array should have held something. */
  private static String argument(String parameter) {
    if (parameter.matches("copt_(env|prob) \\*\\w*")) {
      return parameter.startsWith("copt_env") ? "env" : "prob";
    }
    return parameter.contains("*") ? "NULL" : "1";
  }

  @Test
  void theLibraryExportsTheHeadersFunctionsAndNothingElse() {
    String nm = Prerequisites.program("nm").toString();
    String library = NativeClient.library().toString();
    String symbols = Program.run(new ProcessBuilder(nm, "-D", "--defined-only", library)).out();

    assertThat(symbols.lines().map(line -> line.substring(line.lastIndexOf(' ') + 1)))
        .containsExactlyInAnyOrderElementsOf(functions.stream().map(Header.Function::name).toList())
        .hasSize(242);
  }

  @Test
  void aNullHandleIsAnErrorCode() {
    assertThat(functions)
        .allSatisfy(
            function ->
                assertThat(WITH_NULL_HANDLE.get(function.name()).code)
                    .as(function.name())
                    .isIn(ErrorCode.INVALID.number(), ErrorCode.UNSUPPORTED.number()));
  }

  @Test
  void aRefusalNamesItsFunctionInTheMessageAndInTheLog() {
    assertThat(functions)
        .filteredOn(Header.Function::refuses)
        .isNotEmpty()
        .allSatisfy(
            function -> {
              Outcome outcome = WITH_REAL_HANDLE.get(function.name());
              assertThat(outcome.code).isEqualTo(ErrorCode.UNSUPPORTED.number());
              assertThat(outcome.message).containsPattern(function.name() + "\\b");
              // Only a problem has a log.
              if (function.parameters().get(0).startsWith("copt_prob")) {
                assertThat(outcome.logged).containsPattern(function.name() + "\\b");
              }
            });
  }

  @Test
  void noOtherFunctionRefusesOrMeetsABugOfOurs() {
    assertThat(functions)
        .filteredOn(function -> !function.refuses())
        .allSatisfy(
            function ->
                assertThat(WITH_REAL_HANDLE.get(function.name()).code)
                    .as("%s", function.name() + " " + WITH_REAL_HANDLE.get(function.name()))
                    .isIn(0, ErrorCode.INVALID.number(), ErrorCode.UNREACHABLE.number()));
  }
}
