package coptcluster.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.Program;
import coptcluster.kit.Refusals;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.SolveStatus;
import coptcluster.run.JobResult;
import coptcluster.session.ClusterSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guard against the kernel, in a cgroup of 1 GB that three jobs of 500 MB would burst. */
class MemoryGuardIT {
  private static final int LIMIT_MEGABYTES = 1024;

  /** Even the last job, alone, grows past the hard one. */
  private static final String WATERMARKS = "MemSoft = 0.45\nMemHard = 0.48\nMemFatal = 0.8";

  @TempDir Path folder;

  private TestDaemon start(TestCgroup cgroup, String isolation, String... memory)
      throws IOException {
    StandInJobs.install(folder, "8.0.5");
    ProcessBuilder builder =
        TestDaemon.configure(
            folder,
            "NumToken = 4",
            "[Solver]",
            "Isolation = " + isolation,
            "[Memory]",
            String.join("\n", memory));
    return TestDaemon.start(folder, cgroup.confine(builder));
  }

  private static JsonNode memory(TestDaemon daemon) {
    return daemon.command("getinfo").get("memory");
  }

  @ParameterizedTest
  @CsvSource({"daemon, 'largest, by its 0 nonzeros'", "auto, 'largest, by its use of'"})
  void theGuardStopsGrowingJobsBeforeTheKernelDoes(String isolation, String choice)
      throws IOException {
    try (TestCgroup cgroup = TestCgroup.create(LIMIT_MEGABYTES);
        TestDaemon daemon = start(cgroup, isolation, WATERMARKS, "MemLimitAuto = false");
        ClusterSession idle = daemon.open();
        ClusterSession first = daemon.open();
        ClusterSession second = daemon.open();
        ClusterSession third = daemon.open()) {
      assertThat(memory(daemon).get("physicalMegabytes").asInt()).isEqualTo(LIMIT_MEGABYTES);
      List<RunningSolve> jobs = Stream.of(first, second, third).map(StandInJobs::grow).toList();

      List<JobResult> results = jobs.stream().map(RunningSolve::result).toList();
      assertThat(results).allMatch(result -> result.summary().status() == SolveStatus.INTERRUPTED);
      assertThat(results)
          .extracting(JobResult::stoppedBy)
          .allMatch(reason -> reason.startsWith("the memory guard"))
          .anyMatch(reason -> reason.contains("MemHard"));
      assertThat(cgroup.kernelKills()).isZero();
      assertThat(daemon.program().output()).contains(choice);

      Program.eventually(
          "the memory's return", () -> memory(daemon).get("usedMegabytes").asInt() < 350);
      assertThat(memory(daemon).get("defense").asText()).isEqualTo("OK");
      Stream.of(idle, first, second, third).forEach(StandInJobs::assertStillSolves);
    }
  }

  @Test
  void withoutGuardAndCapTheKernelKills() throws IOException {
    try (TestCgroup cgroup = TestCgroup.create(LIMIT_MEGABYTES);
        TestDaemon daemon = start(cgroup, "auto", "MemGuard = false", "MemLimitAuto = false");
        ClusterSession first = daemon.open("Failovers=0");
        ClusterSession second = daemon.open("Failovers=0");
        ClusterSession third = daemon.open("Failovers=0")) {
      List<RunningSolve> jobs = Stream.of(first, second, third).map(StandInJobs::grow).toList();

      jobs.forEach(job -> StandInJobs.awaitSize(job, 1));
      assertThat(daemon.workers())
          .isNotEmpty()
          .allSatisfy(
              worker ->
                  assertThat(Path.of("/proc/" + worker.pid() + "/oom_score_adj"))
                      .hasContent("1000"));
      Program.eventually("a dead job", () -> jobs.stream().anyMatch(RunningSolve::hasEnded));
      assertThat(cgroup.kernelKills()).isPositive();
      assertThat(daemon.info("activeClients")).isEqualTo(3);
      RunningSolve dead = jobs.stream().filter(RunningSolve::hasEnded).findFirst().orElseThrow();
      Refusals.assertRefused(ErrorCode.ENGINE_CRASHED, dead::result)
          .hasMessageContaining("SIGKILL");
    }
  }

  @Test
  void aLargeFileTripsNoWatermarkAndARaisedLimitIsFollowed() throws IOException {
    assumeFalse(
        Files.getFileStore(folder).type().equals("tmpfs"), "needs a temporary folder on a disk");
    try (TestCgroup cgroup = TestCgroup.create(LIMIT_MEGABYTES);
        TestDaemon daemon = start(cgroup, "auto", WATERMARKS)) {
      ProcessBuilder write =
          new ProcessBuilder("dd", "if=/dev/zero", "of=large", "bs=1M", "count=600");
      assertThat(Program.run(cgroup.confine(write.directory(folder.toFile()))).code()).isZero();

      assertThat(cgroup.chargedMegabytes()).isGreaterThan(600);
      assertThat(memory(daemon).get("defense").asText()).isEqualTo("OK");
      assertThat(daemon.program().output()).doesNotContain("no new session");

      cgroup.limit(1200);
      assertThat(memory(daemon).get("totalMegabytes").asInt()).isEqualTo(1200);
    }
  }

  /** Any machine is above watermarks this low, so this needs no cgroup. */
  @Test
  void aVictimKeepsItsSessionAndSolutionWhileNewcomersWait() {
    try (TestDaemon daemon =
            TestDaemon.start(
                folder,
                "[Memory]",
                "MemGuard = off",
                "MemSoft = 0",
                "MemHard = 0",
                "MemFatal = 1");
        ClusterSession older = daemon.open();
        ClusterSession younger = daemon.open()) {
      RunningSolve spared = RunningSolve.endless(older);
      RunningSolve victim = RunningSolve.endless(younger);
      daemon.command("SetMemEvictPolicy", "Youngest");
      // It acts as it is switched on, and would take the other job after 5 s.
      daemon.command("setmemguard", "on");
      daemon.command("setmemguard", "off");
      assertThat(victim.result().summary().hasSolution()).isTrue();
      assertThat(victim.result().stoppedBy()).startsWith("the memory guard").contains("MemHard");
      assertThat(spared.interrupt().stoppedBy()).isEqualTo("client");
      RunningSolve.solveSmall(younger);

      assertThat(daemon.tool("setmemguard", "on").out())
          .contains("MemGuard was off and now set to on");
      CompletableFuture<ClusterSession> newcomer =
          CompletableFuture.supplyAsync(() -> daemon.open("WaitTime=60"));
      daemon.awaitInfo("queueSize", 1);
      assertThat(memory(daemon).get("defense").asText()).isEqualTo("HARD");
      daemon.command("setmemguard", "off");
      newcomer.join().close();
      assertThat(folder.resolve("cls.ini")).content().doesNotContainIgnoringCase("youngest");
      Refusals.assertRefused(ErrorCode.INVALID, () -> daemon.command("setmemguard", "maybe"))
          .hasMessageContaining("one of on, off");
    }
  }
}
