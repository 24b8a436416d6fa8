package coptcluster.capi;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.engines.RealCoptIT;
import coptcluster.kit.CProgram;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One C program, linked to a real libcopt and to our library on a daemon with that libcopt. */
@EnabledOnOs(OS.LINUX)
class ParityIT {
  private static final Path SOURCE = CProgram.source("parity");
  private static final String REPORT = "report.txt";

  @TempDir Path folder;

  /** Other releases differ in details that the program reports. */
  static Path realLibrary() {
    return Prerequisites.fromEnvironment("COPTCLUSTER_TEST_LIBCOPT", "libcopt 8.0.4")
        .resolve("8.0.4")
        .resolve(CoptLibraries.FILE_NAME);
  }

  private static List<String> report(ProcessBuilder command) throws IOException {
    try (Program program = new Program(command)) {
      Program.Ended ended = program.awaitEnd(Duration.ofSeconds(150));
      assertThat(ended.code()).as("%s", ended.err()).isZero();
    }
    List<String> lines = Files.readAllLines(command.directory().toPath().resolve(REPORT));
    assertThat(lines).filteredOn(line -> line.contains("UNEXPECTED")).isEmpty();
    assertThat(lines).endsWith("==== the end");
    return lines;
  }

  @Test
  void bothLibrariesGiveTheSameReportAndOursIsCleanUnderValgrind() throws Exception {
    Path alone = folder.resolve("alone");
    Path served = folder.resolve("served");
    CProgram real = CProgram.compile(SOURCE, alone, realLibrary());
    ProcessBuilder ours = CProgram.compile(SOURCE, served).underValgrind(served, REPORT);
    Path expected = alone.resolve(REPORT);
    report(real.command(alone, REPORT));
    RealCoptIT.install(served, realLibrary());

    try (TestDaemon daemon = TestDaemon.start(served)) {
      report(ours);
      daemon.awaitInfo("activeClients", 0);
    }

    assertThat(served.resolve(REPORT)).hasSameTextualContentAs(expected);
  }

  @Test
  void theProgramCallsEveryFunctionThatWorks() throws IOException {
    String program = CProgram.compile(SOURCE, folder).executable().toString();
    String nm = Prerequisites.program("nm").toString();
    List<String> called =
        Program.run(new ProcessBuilder(nm, "-D", "--undefined-only", program))
            .out()
            .lines()
            .map(line -> line.substring(line.lastIndexOf(' ') + 1))
            .toList();

    assertThat(Header.functions())
        .filteredOn(function -> !function.refuses() && !called.contains(function.name()))
        .map(Header.Function::name)
        .isEmpty();
  }
}
