package coptcluster.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Parameters;
import coptcluster.model.run.Task;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HiGHS keeps one pool of threads for a whole process, which a worker's next job inherits. */
class NeighboursIT {
  @Test
  void aSessionChangesItsThreadsWhileOthersOpenAndClose(@TempDir Path folder) {
    AtomicBoolean done = new AtomicBoolean();
    Task mip = RunningSolve.task(SampleProblems.smallMip());
    try (TestDaemon daemon = TestDaemon.start(folder);
        ClusterSession session = daemon.open()) {
      CompletableFuture<Void> others =
          CompletableFuture.runAsync(
              () -> {
                do {
                  try (ClusterSession other = daemon.open()) {
                    RunningSolve.solveSmall(other);
                  }
                } while (!done.get());
              });
      try {
        for (int round = 0; round < 20; round++) {
          Task task = mip.withParameters(Parameters.NONE.with(Parameters.THREADS, 1 + round % 2));
          JobResult result = RunningSolve.start(new RemoteModel(session), task).result();
          assertThat(result.summary().figures().objective()).isCloseTo(20, within(1e-6));
        }
      } finally {
        done.set(true);
      }
      others.join();
    }
  }
}
