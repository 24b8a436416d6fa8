package coptcluster.engines;

import static coptcluster.testing.CoptLibraries.AWAIT_INTERRUPT;
import static coptcluster.testing.CoptLibraries.CRASH;
import static coptcluster.testing.CoptLibraries.IGNORE_INTERRUPTS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.engine.common.BundledLibrary;
import coptcluster.engine.highs.HighsTrial;
import coptcluster.kit.NativeClient;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.SolveStatus;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A daemon's life with versions of libcopt, played by the stand-in. */
class InstalledVersionsIT {
  @TempDir Path folder;

  private Path install(String version) throws IOException {
    return CoptLibraries.standIn(folder.resolve("data/copt").resolve(version), version);
  }

  private static String engineFor(TestDaemon daemon, String wanted) {
    try (ClusterSession session = daemon.open("Engine=" + wanted)) {
      return session.engine().toString();
    }
  }

  @Test
  void twoVersionsSolveAtOnceOneOfThemAddedWhileTheOtherRan() throws IOException {
    Path older = install("8.0.5");
    license(folder, "good for the node");
    try (TestDaemon daemon = TestDaemon.start(folder);
        ClusterSession first = daemon.open()) {
      RunningJob running = new RunningJob(first, AWAIT_INTERRUPT).awaitLog("v8.0.5");
      license(Files.createDirectories(folder.resolve("data/copt/9.0.1")), "good for 9");
      install("9.0.1");
      Files.write(older, new byte[1]);

      try (ClusterSession second = daemon.open("Engine=copt:9.0.1")) {
        RunningJob added = new RunningJob(second, AWAIT_INTERRUPT).awaitLog("v9.0.1");
        assertThat(daemon.states()).containsExactly("solving", "solving");
        assertThat(added.interrupt().status()).isEqualTo(SolveStatus.INTERRUPTED);
        assertThat(running.interrupt().status()).isEqualTo(SolveStatus.INTERRUPTED);
        assertThat(added.log).contains("License: good for 9");
      }

      RunningJob again = new RunningJob(first, 0);
      assertThat(again.awaitEnd().figures().objective()).isEqualTo(7);
      assertThat(again.log)
          .contains("License: good for the node")
          .anyMatch(line -> line.contains("v8.0.5"));
      assertThat(engineFor(daemon, "")).isEqualTo("copt:9.0.1");
      assertThat(engineFor(daemon, "copt:8")).isEqualTo("copt:8.0.5");
      assertThat(engineFor(daemon, "highs")).startsWith("highs:");
      assertThatThrownBy(() -> engineFor(daemon, "copt:7"))
          .hasMessageContaining("present: copt:8.0.5, copt:9.0.1, highs:");
      assertThat(daemon.tool("getinfo").out())
          .contains("# of installed COPT versions is 2", "    COPT v9.0.1  runs in workers\n");
    }
  }

  @Test
  void aSessionGoesToTheNodeThatHasItsVersion() throws IOException {
    install("8.0.5");
    license(folder, "good for the node");
    try (TestDaemon root = TestDaemon.start(folder.resolve("root"));
        TestDaemon child =
            TestDaemon.start(folder, "[Cluster]", "Parent = 127.0.0.1", "PPort = " + root.port())) {
      Program.eventually("a child", () -> root.command("getnodes").get("children").size() == 1);

      try (ClusterSession first = root.open("Engine=copt:8");
          ClusterSession second = root.open("Engine=copt:8.0.5")) {
        assertThat(List.of(first.node(), second.node())).containsOnly(child.address());
      }
      assertThatThrownBy(() -> engineFor(root, "copt:9")).hasMessageContaining("copt:8.0.5");
    }
  }

  @Test
  void aHalfCopiedLibraryIsReportedAndNeverTurnsIntoHighs() throws IOException {
    try (TestDaemon daemon = TestDaemon.start(folder)) {
      assertThat(engineFor(daemon, "")).startsWith("highs:");
      byte[] whole = Files.readAllBytes(CoptLibraries.standIn(folder.resolve("new"), "8.0.5"));
      Path library =
          Files.createDirectories(folder.resolve("data/copt/8.0.5"))
              .resolve(CoptLibraries.FILE_NAME);

      Files.write(library, Arrays.copyOf(whole, 5000));

      assertThatThrownBy(() -> engineFor(daemon, ""))
          .hasMessageContaining("copt:8.0.5 is installed but does not start");
      assertThat(engineFor(daemon, "highs")).startsWith("highs:");
      daemon.program().awaitOutput("Warn\\] skipped .*8.0.5: ");
      assertThat(daemon.command("getinfo").get("skippedEngines")).hasSize(1);

      Files.write(library, whole);

      daemon.program().awaitOutput("COPT v8.0.5 is ready, with no licence: size-limited");
      assertThat(engineFor(daemon, "")).isEqualTo("copt:8.0.5");
    }
  }

  @Test
  void ourOwnClientLibraryIsSkippedAndARealOneServes() throws IOException {
    Path ours = Files.createDirectories(folder.resolve("data/copt/8.0.3"));
    Files.copy(NativeClient.library(), ours.resolve(CoptLibraries.FILE_NAME));
    install("8.0.1");
    Map<String, String> laptop =
        Map.of(
            "COPT_HOME", NativeClient.home().toString(),
            "LD_LIBRARY_PATH", NativeClient.library().getParent().toString());

    try (TestDaemon daemon = TestDaemon.start(folder, laptop)) {
      assertThat(engineFor(daemon, "")).isEqualTo("copt:8.0.1");
      assertThatThrownBy(() -> engineFor(daemon, "copt:8.0.3"))
          .hasMessageContaining("is this cluster's client library");
      assertThat(daemon.tool("getinfo").out())
          .contains("# of installed COPT versions is 1")
          .containsPattern("Skipped .*8.0.3: .* is this cluster's client library");
    }
    assertThat(CoptLibraries.isOurClient(NativeClient.home())).as("to the tests too").isTrue();
  }

  @Test
  @DisabledOnOs(value = OS.MAC, disabledReason = "it loads no library whose signature is broken")
  void aNewerHighsBecomesTheDefaultWhileTheDaemonRuns() throws IOException {
    String bundled = Files.readString(BundledLibrary.HIGHS.unpack(Path.of("target")), ISO_8859_1);
    Path home = Files.createDirectories(folder.resolve("data/highs/1.12.9"));
    try (TestDaemon daemon = TestDaemon.start(folder)) {
      assertThat(engineFor(daemon, "")).isEqualTo("highs:1.12.0");
      assertThatThrownBy(() -> engineFor(daemon, "highs:1.12.9"))
          .hasMessageContaining("is installed but does not start: no library");

      Files.writeString(
          home.resolve(HighsTrial.LIBRARY_NAME),
          bundled.replace("1.12.0\0", "1.12.9\0"),
          ISO_8859_1);
      daemon.program().awaitOutput("HiGHS v1.12.9 is ready");

      try (ClusterSession session = daemon.open()) {
        assertThat(RunningSolve.solveSmall(session).summary().engine()).isEqualTo("highs:1.12.9");
      }
      assertThat(engineFor(daemon, "highs:1.12.0")).isEqualTo("highs:1.12.0");
      assertThat(daemon.tool("getinfo").out())
          .contains("Installed engine: HiGHS v1.12.9", "Bundled engine: SCIP v");
    }
  }

  @Test
  void aSolveInTheDaemonThatIgnoresInterruptsKeepsItsTokenAndShowsAsStuck() throws IOException {
    Path library = install("8.0.5");
    try (TestDaemon daemon =
            TestDaemon.start(folder, "NumToken = 1", "[Solver]", "Isolation = daemon");
        Program client =
            Program.start(
                folder,
                "copt_cmd",
                "solve",
                oneColumn(),
                "--set",
                "Mischief=" + IGNORE_INTERRUPTS)) {
      client.awaitOutput("v8.0.5. A stand-in");
      client.kill();

      Program.eventually("stuck", () -> daemon.states().equals(List.of("stuck")));
      assertThat(daemon.info("availableTokens")).isZero();

      Files.createFile(CoptLibraries.releaseFile(library.getParent()));
      daemon.awaitInfo("availableTokens", 1);
    }
  }

  private String oneColumn() {
    return TestDaemon.write(folder.resolve("one.lp"), "Minimize\n x\nSubject To\nEnd\n").toString();
  }

  @Test
  void workersContainAHangAndACrash() throws IOException {
    install("8.0.5");
    try (TestDaemon daemon =
            TestDaemon.start(
                folder,
                "[Solver]",
                "InterruptGrace = 0.2",
                "DefaultEngine = highs",
                "[FLS]",
                "TokenServer = localhost");
        ClusterSession session = daemon.open("Engine=copt")) {
      RunningJob hanging =
          new RunningJob(session, IGNORE_INTERRUPTS).awaitLog("Floating=localhost");

      assertThat(hanging.interrupt().status()).isEqualTo(SolveStatus.INTERRUPTED);
      assertThatThrownBy(() -> new RunningJob(session, CRASH).awaitEnd())
          .hasMessageContaining("worker process");
      assertThat(new RunningJob(session, 0).awaitEnd().figures().objective()).isEqualTo(7);
      assertThat(engineFor(daemon, "")).startsWith("highs:");
      String sos = Prerequisites.pitfall("sos1.lp").toString();
      assertThat(daemon.cmd("solve", sos, "--json").out()).contains("\"engine\":\"scip\"");
      IsolationIT.assertNoCrashReport(folder);
    }
  }

  @Test
  void theSpareIsOfTheDefaultEngineAndOnlyASolveTakesALicence() throws IOException {
    Path ledger = folder.resolve("ledger");
    CoptLibraries.standIn(
        folder.resolve("data/copt/8.0.5"), "8.0.5", CoptLibraries.ledgerMacro(ledger));
    try (TestDaemon daemon = TestDaemon.start(folder, "[FLS]", "TokenServer = localhost");
        ClusterSession session = daemon.open()) {
      List<ProcessHandle> spare = daemon.workers();
      assertThat(ledger).as("after the library's trial").hasContent("+-");

      assertThat(new RunningJob(session, 0).awaitEnd().figures().objective()).isEqualTo(7);
      assertThat(daemon.workers()).hasSize(1).isEqualTo(spare);
      assertThat(ledger).hasContent("+-+");

      daemon.program().signal("TERM");
      daemon.program().awaitEnd();
      assertThat(ledger).hasContent("+-+-");
    }
  }

  @Test
  void aHomeWhoseWorkersDoNotStartStillTakesABatchJob() throws IOException {
    install("8.0.5");
    try (TestDaemon daemon = TestDaemon.start(folder, "NumToken = 0")) {
      Path scratch = folder.resolve("data/workers/running");
      Files.createDirectories(scratch.getParent());
      Files.createFile(scratch);

      Program.Ended submitted = daemon.cmd("submit", oneColumn(), "--set", "TimeLimit=5");

      assertThat(submitted.code()).as(submitted.toString()).isZero();
    }
  }

  @Test
  void aConfiguredLicenceThatFailsStopsStartUpButOnlyWhereCoptIsInstalled() throws IOException {
    String[] missing = {"[Licensing]", "LicenseFile = site.dat"};
    TestDaemon.start(folder, missing).close();
    install("8.0.5");

    assertStartFails("site.dat is missing", missing);
    assertStartFails(
        "The licence server said no", "[WLS]", "WebLicenseId = 1", "WebAccessKey = refuse");
    license(folder, "last year");
    assertStartFails("Expired: last year");
  }

  private void assertStartFails(String words, String... lines) {
    Program.Ended ended = Program.run(TestDaemon.configure(folder, lines));

    assertThat(ended.code()).as(ended.all()).isEqualTo(2);
    assertThat(ended.all()).contains(words).doesNotContain("server started", "WebAccessKey");
    assertThat(folder.resolve("data/loaded")).doesNotExist();
  }

  private static void license(Path in, String text) {
    TestDaemon.write(in.resolve("license.dat"), text);
    TestDaemon.write(in.resolve("license.key"), "key");
  }
}
