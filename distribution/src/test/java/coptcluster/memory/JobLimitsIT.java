package coptcluster.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.kit.Refusals;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cap and the thread budget, on real daemons. */
class JobLimitsIT {
  private static final int WIDE = 400_000;

  /** A budget of 60 MB, and so a cap of 30 MB. */
  private static final String SMALL_NODE =
      "[Memory]\nMemPhysicalMB = 90\n" + TestDaemon.LATE_WATERMARKS;

  @TempDir Path folder;

  private static JobResult solve(RemoteModel model, Problem problem, Parameters parameters) {
    return RunningSolve.start(model, RunningSolve.task(problem).withParameters(parameters))
        .result();
  }

  private static Parameters memLimit(double megabytes) {
    return Parameters.NONE.with(Parameters.MEM_LIMIT, megabytes);
  }

  @Test
  void aJobThatOutgrowsItsCapEndsAloneAndAnExemptClientRunsPastIt() {
    Problem wide = SampleProblems.wideLp(WIDE);
    try (TestDaemon daemon = TestDaemon.start(folder, SMALL_NODE);
        ClusterSession greedy = daemon.open();
        ClusterSession neighbour = daemon.open()) {
      RemoteModel model = new RemoteModel(greedy);
      RunningSolve growing = RunningSolve.start(model, RunningSolve.task(wide));
      do {
        RunningSolve.solveSmall(neighbour);
      } while (!growing.hasEnded());
      JobResult capped = growing.result();
      assertThat(capped.summary().status()).isEqualTo(SolveStatus.MEMLIMIT);
      assertThat(capped.stoppedBy()).isEqualTo("the server's memory cap of 30 MB");
      assertThat(capped.summary().warnings())
          .anyMatch(line -> line.matches(".*of 30 MB, at a peak of \\d+ MB.*"));

      daemon.command("addmemexempt", "127.0.*.*");
      assertThat(daemon.tool("getinfo").out()).contains("  Memory exempt clients: 127.0.*.*\n");
      Summary exempt = solve(model, wide, Parameters.NONE).summary();
      assertThat(exempt.figures().objective()).isEqualTo(WIDE);
      assertThat(exempt.attributes().get("MemPeak")).isGreaterThan(30);

      assertThat(solve(model, wide, memLimit(20)).stoppedBy()).isEqualTo("MemLimit of 20 MB");
      assertThat(solve(model, SampleProblems.smallLp(), memLimit(0)).summary().status())
          .isEqualTo(SolveStatus.MEMLIMIT);
      Refusals.assertRefused(
          ErrorCode.INVALID, () -> solve(model, SampleProblems.smallLp(), memLimit(-1)));
      RunningSolve.solveSmall(greedy);
    }
  }

  @Test
  void theToolShowsTheCapThatTheNextSolveGets() {
    try (TestDaemon daemon =
        TestDaemon.start(
            folder, "NumToken = 4", "[Memory]", "MemPhysicalMB = 16384", "MemGuard = false")) {
      assertThat(daemon.tool("getinfo").out())
          .containsPattern("\n  Physical Memory: \\d+\\.\\d% used, Defense Status: \\[OFF\\] ")
          .contains(
              "(soft 80% / hard 92% / fatal 97%)\n  Per-task Memory Cap: 5461 MB (by demand with N=1)\n");
      List<ClusterSession> sessions = Stream.generate(daemon::open).limit(4).toList();
      assertThat(daemon.command("getinfo").at("/memory/capMegabytes").asInt()).isEqualTo(4096);

      daemon.command("drain");
      RunningSolve capped = RunningSolve.endless(sessions.get(0));
      daemon.command("setmemlimitauto", "off");
      RunningSolve uncapped = RunningSolve.endless(sessions.get(1));
      assertThat(daemon.tool("getjobs").out())
          .containsPattern("\n1 +\\d+ +\\d+ +\\d+ +4096 ")
          .containsPattern("\n2 +\\d+ +\\d+ +\\d+ +- ")
          .containsPattern("\n3 +\\d+ +- +- +- ");
      capped.interrupt();
      uncapped.interrupt();

      daemon.command("setmemlimitauto", "on");
      daemon.command("settoken", "0");
      assertThat(daemon.command("getinfo").at("/memory/capMegabytes").isNull()).isTrue();
      sessions.forEach(ClusterSession::close);
    }
  }

  @Test
  void libcoptInTheDaemonIsCappedOnlyWhereItHasMemLimit() throws IOException {
    StandInJobs.install(folder, "8.0.4");
    StandInJobs.install(folder, "8.0.6", "COUNTS_MEMORY=1");
    try (TestDaemon daemon =
            TestDaemon.start(folder, "[Solver]", "Isolation = daemon", SMALL_NODE);
        ClusterSession older = daemon.open("Engine=copt:8.0.4");
        ClusterSession newer = daemon.open("Engine=copt:8.0.6")) {
      assertThat(daemon.tool("getinfo").out())
          .containsPattern("v8.0.6.*\n +its memory can be capped")
          .containsPattern("v8.0.4.*\n +its memory cannot be capped.*Isolation is daemon");
      RunningSolve unknown = StandInJobs.grow(older);
      JobResult capped = StandInJobs.grow(newer).result();
      assertThat(capped.summary().status()).isEqualTo(SolveStatus.MEMLIMIT);
      assertThat(capped.summary().attributes()).containsEntry("MemPeak", 30.0);

      // A file that only libcopt reads goes to a worker, where even the older one is capped.
      try (ClusterSession reader = daemon.open("Engine=copt:8.0.4")) {
        JobResult file = StandInJobs.growFromFile(reader).result();
        assertThat(file.summary().status()).isEqualTo(SolveStatus.MEMLIMIT);
        assertThat(file.stoppedBy()).isEqualTo("the server's memory cap of 30 MB");
      }

      // A worker reads any other file, under the cap.
      try (ClusterSession reader = daemon.open("Engine=copt:8.0.4")) {
        assertThat(StandInJobs.solveHugeText(reader).result().stoppedBy())
            .isEqualTo("the server's memory cap of 30 MB");
      }

      daemon.command("setmemlimitauto", "off");
      RunningSolve counted = StandInJobs.start(newer, CoptLibraries.GROW, memLimit(400));
      StandInJobs.awaitSize(counted, 31);
      StandInJobs.awaitSize(unknown, 31);
      assertThat(daemon.tool("getjobs").out())
          .containsPattern("\n1 +\\d+ +- +- +- ")
          .containsPattern("\n2 +\\d+ +- +- +400 ");
      assertThat(unknown.interrupt().stoppedBy()).isEqualTo("client");
      counted.interrupt();
    }
  }

  @Test
  void jobsObeyTheBudgetOrWhatTheirSessionReserved() throws IOException {
    StandInJobs.install(folder, "8.0.4");
    ProcessBuilder builder = TestDaemon.configure(folder, SMALL_NODE);
    builder.environment().put("COPT_JAVA_OPTS", "-XX:ActiveProcessorCount=12");
    try (TestDaemon daemon = TestDaemon.start(folder, builder);
        ClusterSession plain = daemon.open();
        ClusterSession reserving = daemon.open("Threads=3", "MemoryMB=45")) {
      int cores = daemon.info("cores");
      assertThreads(plain, -1, cores / 3, false);
      assertThreads(plain, 100, cores, true);
      assertThreads(reserving, -1, 3, false);
      assertThreads(reserving, 4, 3, true);

      assertThat(StandInJobs.grow(reserving).result().stoppedBy())
          .isEqualTo("the session's memory reservation of 45 MB");
      assertThatThrownBy(() -> daemon.open("MemoryMB=61")).hasMessageContaining("60 MB");
      CompletableFuture<ClusterSession> next =
          CompletableFuture.supplyAsync(() -> daemon.open("MemoryMB=20", "WaitTime=60"));
      daemon.awaitInfo("queueSize", 1);
      reserving.close();
      next.join().close();
    }
  }

  private static void assertThreads(ClusterSession session, int asked, int given, boolean told) {
    RunningSolve solve =
        StandInJobs.start(
            session, CoptLibraries.TELL_THREADS, Parameters.NONE.with(Parameters.THREADS, asked));
    assertThat(solve.result().summary().warnings())
        .filteredOn(line -> line.contains("was lowered"))
        .hasSize(told ? 1 : 0);
    assertThat(solve.logLines()).contains("Threads = " + given);
  }
}
