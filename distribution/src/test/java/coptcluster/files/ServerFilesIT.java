package coptcluster.files;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.engines.RealCoptIT;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.Names;
import coptcluster.model.Parameters;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.NamePacking;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobMonitor;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and checks on real libcopt, whose workers do both. */
class ServerFilesIT {
  @TempDir Path folder;

  @Test
  void aSessionOnCoptReadsChecksAndSolvesInAWorker() throws Exception {
    RealCoptIT.install(folder, CoptLibraries.newestReal());
    Path file = folder.resolve("small.mps.gz");
    ModelFiles.write(file, SampleProblems.smallMip(), Names.NONE);
    try (TestDaemon daemon = TestDaemon.start(folder);
        ClusterSession session = daemon.open("Engine=copt")) {
      JobResult read =
          run(
              session,
              Task.of(Action.READ, FilePayload.of(file), Parameters.NONE).withFile("mps.gz", ""));
      Task packed = Task.of(Action.SOLVE, read.arrays(), Parameters.NONE);
      assertThat(run(session, packed).summary().figures().objective()).isEqualTo(20);

      JobResult solved =
          run(
              session,
              Task.of(Action.SOLVE, FilePayload.of(file), Parameters.NONE).withFile("mps.gz", ""));
      assertThat(solved.summary().figures().objective()).isEqualTo(20);
      assertThat(NamePacking.unpack(solved.arrays()).columns()).startsWith("C0000000");

      List<ProcessHandle> before = daemon.workers();
      before.forEach(ProcessHandle::destroyForcibly);
      Program.eventually(
          "the workers' end", () -> before.stream().noneMatch(ProcessHandle::isAlive));
      assertThat(run(session, packed.withSolutionCheck()).summary().warnings()).isEmpty();
      assertThat(daemon.workers()).isNotEmpty();

      daemon.awaitLog("job " + solved.job() + " of .* ended OPTIMAL");
      assertThat(daemon.log()).doesNotContain("job " + read.job() + " ");
    }
  }

  private static JobResult run(ClusterSession session, Task task) {
    return new RemoteModel(session).run(task, false, JobMonitor.NONE, new StopSignal());
  }
}
